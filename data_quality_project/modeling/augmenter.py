"""Adding altered copies of the training rows. New rows pass through untouched."""

from math import isqrt

import numpy as np

from ..config.errors import InputError
from .columns import matrix, of_kind, picked, with_matrix
from .rows import TrainingRows
from .treatment import Treatment


class Augmenter(Treatment):
    def treat(self, rows: TrainingRows) -> TrainingRows:
        options = rows.study.augment
        assert options is not None
        if options.grid:
            rows = _turned(rows, options.grid)
        return _jittered(rows, options.jitter, options.copies) if options.jitter else rows


def _turned(rows: TrainingRows, grid: list[str]) -> TrainingRows:
    """Each row in every distinct orientation of its grid."""
    for name in set(grid) - set(of_kind(rows.X, "f")):
        raise InputError(f"augment: the grid needs numeric features with values, and {name!r} is not one.")
    square = np.arange(len(grid)).reshape(isqrt(len(grid)), -1)
    orders = [np.rot90(side, turns).ravel() for side in (square, square.T) for turns in range(4)]
    views = matrix(rows.X, grid)[:, orders].swapaxes(0, 1)
    distinct = np.array([(views[:n] != view).any(axis=2).all(axis=0) for n, view in enumerate(views)])
    copies = rows.take(np.nonzero(distinct)[1])
    return copies.with_(X=with_matrix(copies.X, grid, views[distinct]))


def _jittered(rows: TrainingRows, jitter: float, count: int) -> TrainingRows:
    """The rows, then `count` noisy copies. Two-valued columns and the time column get no noise."""
    names = [name for name in of_kind(rows.X, "f") if name != rows.study.time]
    values = matrix(rows.X, names)
    varied = ((values > values.min(axis=0)) & (values < values.max(axis=0))).any(axis=0)
    names, spread = picked(names, varied), values[:, varied].std(axis=0)
    copies = rows.take(np.tile(np.arange(len(rows)), count + 1))
    values = matrix(copies.X, names)
    values[len(rows) :] += np.random.default_rng(rows.seed).normal(
        0, jitter * spread, values[len(rows) :].shape
    )
    return copies.with_(X=with_matrix(copies.X, names, values))
