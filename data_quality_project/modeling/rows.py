"""The training rows on their way through the chain."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..config.errors import InputError
from ..data.splitting.folds import Fold, folds, holding_out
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
    def y(self) -> Any:
        """The target: a Categorical, or an array of floats for a regression."""
        if self.train.schema.task == "regression":
            return self.train.y.to_numpy(np.float64)[self.origin]
        return self.train.y.array[self.origin]

    @property
    def class_counts(self) -> NDArray[np.intp]:
        return np.bincount(self.y.codes, minlength=len(self.y.categories))

    @property
    def true_class_counts(self) -> NDArray[np.float64] | None:
        """How many rows each class would have without sampling or balancing. None for a regression."""
        if self.train.schema.task == "regression":
            return None
        counts = self.class_counts if self.natural_counts is None else self.natural_counts
        if (weights := self.train.weights) is not None:
            counts = (
                counts
                * pd.Series(weights).groupby(self.train.y.array, observed=False).mean().fillna(1).to_numpy()
            )
        return counts * self.train.class_weights

    @property
    def model_weight(self) -> NDArray[np.float64] | None:
        """The study's own weights, times the balancer's."""
        if (own := self.train.weights) is None:
            return self.weight
        return own[self.origin] * (1 if self.weight is None else self.weight)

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

    def inner_folds(self, count: int) -> list[Fold]:
        """Folds for a step's own use, in which a group, or a row with all its copies, stays whole.

        Not GroupKFold, since a fit must also leave out the held rows' copies in other groups.
        """
        units = pd.factorize(self.train.units[self.origin])[0]
        fold = np.random.default_rng(self.train.study.split.seed).permutation(units.max() + 1)[units] % count
        made = [holding_out(fold == n, self.train.records[self.origin]) for n in range(count)]
        return [(fit, held) for fit, held in made if len(fit) and len(held)]


@dataclass
class InnerFolds:
    """`inner_folds` as a scikit-learn splitter. They need a search for copies, so they are made on demand."""

    rows: TrainingRows

    @cached_property
    def _folds(self) -> list[Fold]:
        return self.rows.inner_folds(5)

    def split(self, X: Any = None, y: Any = None) -> list[Fold]:
        return self._folds


@dataclass
class StoppingFolds:
    """The study's own folds, which keep to its groups, copies and time, for a model to stop early on.

    A row that a step added goes with the row that it was made from. They too are made on demand.
    """

    rows: TrainingRows

    def split(self, X: Any = None, y: Any = None) -> list[Fold]:
        made = [(self._made_from(fit), self._made_from(held)) for fit, held in folds(self.rows.train)]
        return [(fit, held) for fit, held in made if len(fit) and len(held)]

    def _made_from(self, training_rows: Positions) -> Positions:
        return np.flatnonzero(np.isin(self.rows.origin, training_rows))
