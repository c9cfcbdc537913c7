"""Weighing two models by their out-of-fold predictions."""

import numpy as np

from ..columns import Matrix

PRIOR_VARIANCE = 1 / 12
"""That of a share which could be anything from 0 to 1."""


def best_share(first: Matrix, second: Matrix, truth: np.ndarray, weight: Matrix | None = None) -> float:
    """The share of `first` in the mean of the two that has the least squared error, or Brier score.

    It is shrunk toward a half as far as the rows leave it uncertain. It is rounded to a tenth, so that a
    model that adds next to nothing gets none.
    """
    apart, missed = ((each - second).reshape(len(second), -1) for each in (first, truth))
    weight = np.ones(len(apart)) if weight is None else weight
    spread, agreement = (weight * (apart * each).sum(axis=1) for each in (apart, missed))
    if not 0 < spread.sum() < np.inf:
        return 0.5
    best = agreement.sum() / spread.sum()
    variance = np.square((agreement - best * spread) / spread.sum()).sum()
    shrunk = 0.5 + (best - 0.5) * PRIOR_VARIANCE / (PRIOR_VARIANCE + variance)
    return round(float(np.clip(shrunk, 0, 1)), 1)
