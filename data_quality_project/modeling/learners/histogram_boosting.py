"""Scikit-learn's boosted trees, sized by rule. The search for subjects and times fits them, they stand in
where LightGBM cannot be loaded, and stored releases may hold them."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from ..columns import Matrix
from .boosting import columns_and_ceiling
from .learner import Learner

MOST_LEAVES = 31
"""Scikit-learn's default. A short table gets smaller trees, which overfit less."""
MOST_TREES = 300
"""A round grows one tree for each class, so many classes get fewer rounds, with longer steps."""
MOST_CELL_VISITS = 1_500_000_000
"""Rows times columns times trees. It bounds the time on a huge table."""
CLEAR_SIGNAL = {"binary": 0.75, "multiclass": 0.6, "regression": 0.75}
"""If small trees explain this share of the target, there is little noise to overfit: larger ones follow."""


class HistogramBoosting(Learner):
    """It never stops early, so it memorises whatever a random split would reward."""

    def __init__(self, task: str, time: str | None = None, random_state: int = 0) -> None:
        self.task = task
        self.time = time
        self.random_state = random_state

    def fit(self, X: pd.DataFrame, y: np.ndarray, sample_weight: Matrix | None = None) -> Self:
        self.columns_, self.ceiling_ = columns_and_ceiling(X, y, self.time)
        self.estimator_ = trees = self._sized(y)
        trees.fit(self._inputs(X), y, sample_weight)
        if len(X) >= 400 and trees.max_leaf_nodes < MOST_LEAVES and self._is_clear(X, y):
            trees.set_params(warm_start=True, max_iter=trees.max_iter * 3 // 2, max_leaf_nodes=MOST_LEAVES)
            trees.fit(self._inputs(X), y, sample_weight)
        return self

    def _sized(self, y: np.ndarray) -> Any:
        rows, classify = len(y), self.task != "regression"
        classes = len(np.unique(y)) if classify else 0
        trees_a_round = classes if classes > 2 else 1
        affordable = min(MOST_TREES, MOST_CELL_VISITS // (rows * len(self.columns_)))
        rounds = int(np.clip(affordable // trees_a_round, 30, 100))
        return (HistGradientBoostingClassifier if classify else HistGradientBoostingRegressor)(
            max_iter=rounds,
            learning_rate=min(10 / rounds, 0.25),
            max_leaf_nodes=int(np.clip((rows / max(trees_a_round / 2, 1)) ** 0.5 / 4, 4, MOST_LEAVES)),
            min_samples_leaf=int(np.clip(rows // 20, 1, 10)),
            l2_regularization=min(rows / 100, 5),
            max_features=0.5,
            early_stopping=False,
            random_state=self.random_state,
        )

    def _is_clear(self, X: pd.DataFrame, y: np.ndarray) -> bool:
        if self.task == "regression":
            truth, output = y, self.predict(X)
        else:
            truth, output = y[:, None] == self.classes_, self.predict_proba(X)
        explained = 1 - np.square(truth - output).mean() / truth.var(axis=0).mean()
        return bool(explained > CLEAR_SIGNAL[self.task])

    def _inputs(self, X: pd.DataFrame) -> Matrix:
        values = X.to_numpy()[:, self.columns_].astype(np.float64, copy=False)
        return np.minimum(values, self.ceiling_[self.columns_], out=values)
