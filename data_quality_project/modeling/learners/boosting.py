"""Gradient-boosted trees by LightGBM, stopped early on folds that the caller gives."""

from functools import lru_cache
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.stats import skew
from sklearn.base import BaseEstimator

from ...data.splitting.folds import Fold
from ..columns import Matrix
from ..libraries import load_lightgbm
from ..selector import column_scores
from .blending import best_share
from .budget import Budget
from .growing import Grown, grow

MOST_COLUMNS = 300
"""Time grows with the columns, so a wider table gives only its best by F-test."""
RECENT = 0.2
"""Under a time split, the future is predicted like this latest share of training, not its last instant."""
SKEWED = 0.5
"""Amounts with more skewness than this, such as prices, tend to be products of their causes."""

GREEDY = {
    "num_leaves": 48,
    "max_depth": 6,
    "min_data_in_leaf": 10,
    "path_smooth": 10,
    "feature_fraction": 0.7,
    "feature_fraction_bynode": 0.6,
}
"""Each split is at the best threshold, which finds steps."""
RANDOMISED = {
    "num_leaves": 24,
    "min_data_in_leaf": 3,
    "lambda_l2": 1,
    "feature_fraction": 0.8,
    "extra_trees": True,
}
"""Each split is at a random threshold, which adds up to smooth curves."""


class Boosting(BaseEstimator):
    """A weighted mean of greedy and of randomised trees. A `quick` fit grows only the first, in long steps.

    Not LGBMClassifier, which stops early on one set of rows and then never learns from them.
    """

    def __init__(
        self, task: str, time: str | None = None, quick: bool = False, random_state: int = 0
    ) -> None:
        self.task = task
        self.time = time
        self.quick = quick
        self.random_state = random_state

    def fit(
        self, X: pd.DataFrame, y: np.ndarray, sample_weight: Matrix | None = None, cv: Any = None
    ) -> Self:
        """`cv` gives the folds to stop early on."""
        self.columns_, self.ceiling_ = columns_and_ceiling(X, y, self.time)
        values, (y, objective) = self._inputs(X), self._fit_target(y)
        budget = Budget.of(values.shape, objective.get("num_class", 1), quick=self.quick)
        folds = budget.folds(cv, y)
        kinds = [GREEDY | objective]
        if folds and not budget.hurried:
            # One kind always adds its causes up, in case they do not multiply after all.
            kinds.append(RANDOMISED | objective | ({"objective": "l2"} if self.task == "regression" else {}))
        grown = [grow(self._sized(kind, budget), values, y, sample_weight, folds, budget) for kind in kinds]
        shares = _shares(grown, y, sample_weight, folds)
        self.trees_ = [(each.trees, share) for each, share in zip(grown, shares, strict=True) if share]
        return self

    def _fit_target(self, y: np.ndarray) -> tuple[np.ndarray, dict[str, Any]]:
        """The target as LightGBM gets it, and its objective."""
        if self.task != "regression":
            self.classes_, codes = np.unique(y, return_inverse=True)
            if len(self.classes_) == 2:
                return codes, {"objective": "binary"}
            return codes, {"objective": "multiclass", "num_class": len(self.classes_)}
        multiplies = y.min() >= 0 and np.ptp(y) > 0 and skew(y) > SKEWED
        self.origin_, self.unit_ = (0.0, float(y.mean())) if multiplies else (float(y.mean()), float(y.std()))
        return (y - self.origin_) / (self.unit_ or 1), {
            "objective": "tweedie" if multiplies else "l2",
            "metric": "l2",
        }

    def _sized(self, kind: dict[str, Any], budget: Budget) -> dict[str, Any]:
        """A short table gets smaller trees, the more so under long steps, and may have smaller leaves."""
        rows = budget.rows
        if budget.hurried:  # Long steps would overshoot in the leaves of a rare class.
            kind = kind | {"lambda_l2": min(rows / 100, 10)}
        return kind | {
            "num_leaves": int(np.clip(rows**0.5 / (3 if budget.hurried else 1), 4, kind["num_leaves"])),
            "min_data_in_leaf": int(np.clip(rows // 20, 1, kind["min_data_in_leaf"])),
            "min_data_in_bin": 1,
            "bagging_fraction": 0.8,
            "bagging_freq": int(rows >= 20),
            "seed": self.random_state,
        }

    def predict(self, X: pd.DataFrame) -> Matrix:
        """A regression's numbers."""
        return self._output(X) * self.unit_ + self.origin_

    def predict_proba(self, X: pd.DataFrame) -> Matrix:
        output = self._output(X)
        return output if output.ndim > 1 else np.column_stack([1 - output, output])

    def _output(self, X: pd.DataFrame) -> Matrix:
        values = self._inputs(X)
        return np.sum(
            [share * np.asarray(_parsed(text).predict(values)) for text, share in self.trees_], axis=0
        )

    def _inputs(self, X: pd.DataFrame) -> Matrix:
        values = X.to_numpy()[:, self.columns_]
        return np.minimum(values, self.ceiling_[self.columns_], out=values)


def columns_and_ceiling(X: pd.DataFrame, y: np.ndarray, time: str | None) -> tuple[np.ndarray, Matrix]:
    """The positions of the columns that trees get, and the value at which each column of `X` is capped."""
    columns, ceiling = np.arange(X.shape[1]), np.full(X.shape[1], np.inf)
    if X.shape[1] > MOST_COLUMNS:
        columns = np.sort(np.argsort(-column_scores(X.to_numpy(), y), kind="stable")[:MOST_COLUMNS])
    if time in X:
        ceiling[X.columns.get_loc(time)] = X[time].quantile(1 - RECENT)
    return columns, ceiling


def _shares(grown: list[Grown], y: np.ndarray, weight: Matrix | None, folds: list[Fold]) -> list[float]:
    if len(grown) == 1:
        return [1.0]
    first, second = (each.held_out for each in grown)
    held = np.concatenate([rows for _, rows in folds])
    truth = y[held] if first.ndim == 1 else y[held, None] == np.arange(first.shape[1])
    share = best_share(first, second, truth, None if weight is None else weight[held])
    return [share, 1 - share]


@lru_cache(maxsize=16)
def _parsed(trees: str) -> Any:
    """Kept apart from the fitted state, which is then plain text to store, compare and send to a worker."""
    return load_lightgbm().Booster(model_str=trees)
