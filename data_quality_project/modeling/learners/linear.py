"""Ridge or logistic regression, guarded against wild inputs."""

from typing import Self

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression, RidgeCV

from ..columns import Matrix, are_flags
from ..rows import TrainingRows
from .learner import Learner

REACH = 0.5
"""A line is followed this share of a column's training range beyond either end of it, and no farther."""
PENALTIES = np.logspace(-2, 5, 15)
LOGIT_VARIANCE = 10.0
"""The prior variance of the log odds, shared out among the columns: more columns, more shrinkage."""


class Linear(Learner):
    def fit(self, rows: TrainingRows) -> Self:
        values = rows.X.to_numpy()
        low, high = values.min(axis=0), values.max(axis=0)
        self.low_, self.high_ = low - REACH * (high - low), high + REACH * (high - low)
        self.mean_, spread = values.mean(axis=0, dtype=np.float64), values.std(axis=0, dtype=np.float64)
        self.spread_ = np.where(are_flags(values) | (low == high), 1, spread)
        if rows.classes:
            variance = max(float(np.square(spread / self.spread_).sum()), 1)
            self.estimator = LogisticRegression(C=LOGIT_VARIANCE / variance, max_iter=200)
        else:
            self.estimator = RidgeCV(PENALTIES)
        return super().fit(rows)

    def _inputs(self, X: pd.DataFrame) -> Matrix:
        values = X.to_numpy().clip(self.low_, self.high_)
        values -= self.mean_
        values /= self.spread_
        return values
