"""The training rows on their way through the chain."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..config.errors import InputError
from ..config.study import Study
from ..data.splitting.folds import holding_out
from ..data.splitting.sides import Positions, Train, require_train


@dataclass(frozen=True, eq=False)
class TrainingRows:
    train: Train
    X: pd.DataFrame
    origin: Positions
    """For each row, the position of the training row that it is, or was made from."""
    draw: Positions
    """Which of multiple imputation's completed tables each row belongs to; otherwise 0."""
    weight: NDArray[np.float64] | None = None
    """Set by the balancer, the last step before the model."""
    natural_counts: NDArray[np.intp] | None = None
    """The rows of each class before the balancer evened them out."""

    @classmethod
    def of(cls, train: Train) -> Self:
        train = require_train(train).fitted
        count = len(train)
        return cls(
            train,
            train.fetch(columns=train.features).reset_index(drop=True),
            np.arange(count),
            np.zeros(count, np.intp),
        )

    def __len__(self) -> int:
        return len(self.origin)

    @property
    def study(self) -> Study:
        return self.train.study

    @property
    def seed(self) -> int:
        return self.study.split.seed

    @property
    def classes(self) -> list[str]:
        """Empty for a regression."""
        return [] if self.train.schema.task == "regression" else self.train.y.cat.categories.tolist()

    @property
    def y(self) -> np.ndarray:
        """The target as numbers: positions in `classes`, or the values of a regression."""
        y = self.train.y
        return (y.cat.codes.to_numpy(np.intp) if self.classes else y.to_numpy())[self.origin]

    def with_(self, **changes: Any) -> Self:
        return replace(self, **changes)

    def take(self, positions: np.ndarray) -> Self:
        return self.with_(
            X=self.X.iloc[positions].reset_index(drop=True),
            origin=self.origin[positions],
            draw=self.draw[positions],
            weight=None if self.weight is None else self.weight[positions],
        )

    def without(self, dropped: NDArray[np.bool_], setting: str) -> Self:
        if dropped.all():
            raise InputError(f"`{setting}` leaves no training rows. Choose another method, or fewer columns.")
        return self.take(np.flatnonzero(~dropped)) if dropped.any() else self

    def each_draw(self) -> list[Self]:
        draws = range(self.draw.max() + 1)
        return [self] if len(draws) == 1 else [self.take(np.flatnonzero(self.draw == n)) for n in draws]

    def inner_folds(self, count: int) -> list[tuple[Positions, Positions]]:
        """Folds for a step's own use, in which a group, or a row with all its copies, stays whole."""
        units = pd.factorize(self.train.units[self.origin])[0]
        fold = np.random.default_rng(self.seed).permutation(units.max() + 1)[units] % count
        made = [holding_out(fold == n, self.train.records[self.origin]) for n in range(count)]
        return [(fit, held) for fit, held in made if len(fit) and len(held)]
