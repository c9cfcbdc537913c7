"""Gradient-boosted trees, sized to the table."""

from typing import Self

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from ..columns import Matrix
from ..rows import TrainingRows
from ..selector import merits
from .learner import Learner

MOST_COLUMNS = 300
RECENT = 0.2
"""Under a time split, the future is predicted like this latest share of training, not its last instant."""
FEWEST_LEAVES, MOST_LEAVES = 4, 31
FEWEST_ROUNDS, MOST_ROUNDS = 30, 100
MOST_TREES = 300
MOST_CELL_VISITS = 1_500_000_000
"""A round grows one tree for each class. Many classes or a huge table get fewer rounds, with longer steps."""
TOTAL_STEP, LONGEST_STEP = 10.0, 0.25
LEAF_ROWS = 10
LARGE_TREE_ROWS = 400
CLEAR_SIGNAL = {"binary": 0.75, "multiclass": 0.6, "regression": 0.75}
"""If small trees explain this share of the target, there is little noise to overfit: larger ones follow."""


class Boosting(Learner):
    def fit(self, rows: TrainingRows) -> Self:
        self.columns_ = np.arange(rows.X.shape[1])
        if len(self.columns_) > MOST_COLUMNS:
            self.columns_ = np.sort(np.argsort(-merits(rows), kind="stable")[:MOST_COLUMNS])
        self.ceiling_ = np.full(rows.X.shape[1], np.inf)
        if (time := rows.study.time) in rows.X:
            self.ceiling_[rows.X.columns.get_loc(time)] = rows.X[time].quantile(1 - RECENT)
        trees = len(rows.classes) if len(rows.classes) > 2 else 1
        leaves = int(np.clip((len(rows) / max(trees / 2, 1)) ** 0.5 / 4, FEWEST_LEAVES, MOST_LEAVES))
        affordable = min(MOST_TREES, MOST_CELL_VISITS // (len(rows) * len(self.columns_)))
        rounds = int(np.clip(affordable // trees, FEWEST_ROUNDS, MOST_ROUNDS))
        self.estimator = (HistGradientBoostingClassifier if rows.classes else HistGradientBoostingRegressor)(
            max_iter=rounds,
            learning_rate=min(TOTAL_STEP / rounds, LONGEST_STEP),
            max_leaf_nodes=leaves,
            min_samples_leaf=int(np.clip(len(rows) // 20, 1, LEAF_ROWS)),
            l2_regularization=min(len(rows) / 100, 5),
            max_features=0.5,
            early_stopping=False,  # Its own validation rows would ignore groups, copies and time.
            random_state=rows.seed,
        )
        super().fit(rows)
        if len(rows) >= LARGE_TREE_ROWS and leaves < MOST_LEAVES and self._is_clear(rows):
            self.estimator.set_params(warm_start=True, max_iter=rounds * 3 // 2, max_leaf_nodes=MOST_LEAVES)
            super().fit(rows)
        return self

    def _is_clear(self, rows: TrainingRows) -> bool:
        truth = rows.y[:, None] == np.arange(len(rows.classes)) if rows.classes else rows.y
        explained = 1 - np.square(truth - self.output(rows.X)).mean() / truth.var(axis=0).mean()
        return bool(explained > CLEAR_SIGNAL[rows.train.schema.task])

    def _inputs(self, X: pd.DataFrame) -> Matrix:
        values = X.to_numpy()[:, self.columns_].astype(np.float64, copy=False)
        return np.minimum(values, self.ceiling_[self.columns_], out=values)
