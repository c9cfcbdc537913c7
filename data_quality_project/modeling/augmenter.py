"""Adding altered copies of the training rows."""

from collections.abc import Sequence
from math import isqrt
from typing import Any

import numpy as np
import pandas as pd

from ..config.errors import InputError
from ..data.splitting.sides import Positions
from .columns import matrix, numeric, picked, with_matrix
from .treatment import Sampler


class Augmenter(Sampler):
    """Adds the rotations and mirrors of a `grid`, then noisy copies. Imbalanced-learn adds rows only to
    balance classes."""

    def __init__(
        self,
        jitter: float = 0.0,
        copies: int = 1,
        grid: Sequence[str] = (),
        time: str | None = None,
        random_state: int = 0,
    ) -> None:
        self.jitter = jitter
        self.copies = copies
        self.grid = grid
        self.time = time
        self.random_state = random_state

    def resample(self, X: pd.DataFrame, y: Any) -> tuple[pd.DataFrame, Positions]:
        positions = np.arange(len(X))
        if self.grid:
            X, positions = self._turned(X)
        if self.jitter:
            X, positions = self._jittered(X), np.tile(positions, self.copies + 1)
        return X, positions

    def _turned(self, X: pd.DataFrame) -> tuple[pd.DataFrame, Positions]:
        """Each row in every distinct orientation of its grid."""
        grid = list(self.grid)
        for name in set(grid) - set(numeric(X)):
            raise InputError(
                f"augment: the grid needs numeric features with values, and {name!r} is not one."
            )
        square = np.arange(len(grid)).reshape(isqrt(len(grid)), -1)
        orders = [np.rot90(side, turns).ravel() for side in (square, square.T) for turns in range(4)]
        views = matrix(X, grid)[:, orders].swapaxes(0, 1)
        distinct = np.array([(views[:n] != view).any(axis=2).all(axis=0) for n, view in enumerate(views)])
        positions = np.nonzero(distinct)[1]
        return with_matrix(X.iloc[positions].reset_index(drop=True), grid, views[distinct]), positions

    def _jittered(self, X: pd.DataFrame) -> pd.DataFrame:
        """The rows, then their noisy copies. Two-valued columns and the time column get no noise."""
        names = [name for name in numeric(X) if name != self.time]
        values = matrix(X, names)
        varied = ((values > values.min(axis=0)) & (values < values.max(axis=0))).any(axis=0)
        names, spread = picked(names, varied), values[:, varied].std(axis=0)
        repeated = pd.concat([X] * (self.copies + 1), ignore_index=True)
        values, rng = matrix(repeated, names), np.random.default_rng(self.random_state)
        values[len(X) :] += rng.normal(0, self.jitter * spread, values[len(X) :].shape)
        return with_matrix(repeated, names, values)
