"""Gradient-boosted trees, sized to the table."""

from typing import Self

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from ..columns import Matrix
from ..rows import Rows
from ..selector import merits
from .learner import Learner

MOST_COLUMNS = 300
RECENT = 0.2
"""Under a time split, the future is predicted like this latest share of training, not like its last instant."""


class Boosting(Learner):
    def fit(self, rows: Rows) -> Self:
        self.columns_ = np.arange(rows.X.shape[1])
        if len(self.columns_) > MOST_COLUMNS:
            self.columns_ = np.sort(np.argsort(-merits(rows), kind="stable")[:MOST_COLUMNS])
        self.ceiling_ = np.full(rows.X.shape[1], np.inf)
        if (time := rows.study.time) in rows.X:
            self.ceiling_[rows.X.columns.get_loc(time)] = rows.X[time].quantile(1 - RECENT)
        trees = HistGradientBoostingClassifier if rows.classes else HistGradientBoostingRegressor
        self.estimator = trees(
            max_leaf_nodes=int(np.clip(len(rows) ** 0.5 / 4, 4, 31)),
            min_samples_leaf=int(np.clip(len(rows) // 20, 1, 20)),
            l2_regularization=1.0,
            max_features=0.5,
            early_stopping=False,
            random_state=rows.seed,
        )
        return super().fit(rows)

    def _inputs(self, X: pd.DataFrame) -> Matrix:
        return np.minimum(X.to_numpy()[:, self.columns_], self.ceiling_[self.columns_])
