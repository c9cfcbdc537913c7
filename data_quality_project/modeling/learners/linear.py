"""Ridge or logistic regression, guarded against wild inputs."""

from typing import Self

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression, RidgeCV

from ..columns import Matrix, are_flags
from .learner import Learner

REACH = 0.5
"""A line is followed this share of a column's training range beyond either end of it, and no farther."""
LOGIT_VARIANCE = 10.0
"""The prior variance of the log odds, shared out among the columns: more columns, more shrinkage."""


class Linear(Learner):
    """Not a Pipeline, since no scikit-learn scaler clips beyond the training range and spares 0/1 columns."""

    def __init__(self, task: str) -> None:
        self.task = task

    def fit(self, X: pd.DataFrame, y: np.ndarray, sample_weight: Matrix | None = None) -> Self:
        values = X.to_numpy()
        low, high = values.min(axis=0), values.max(axis=0)
        self.low_, self.high_ = low - REACH * (high - low), high + REACH * (high - low)
        self.mean_, spread = values.mean(axis=0, dtype=np.float64), values.std(axis=0, dtype=np.float64)
        self.spread_ = np.where(are_flags(values) | (low == high), 1, spread)
        if self.task == "regression":
            self.estimator_ = RidgeCV(np.logspace(-2, 5, 15))
        else:
            variance = max(float(np.square(spread / self.spread_).sum()), 1)
            self.estimator_ = LogisticRegression(C=LOGIT_VARIANCE / variance, max_iter=200)
        self.estimator_.fit(self._inputs(X), y, sample_weight)
        return self

    def _inputs(self, X: pd.DataFrame) -> Matrix:
        values = X.to_numpy().clip(self.low_, self.high_)
        values -= self.mean_
        values /= self.spread_
        return values
