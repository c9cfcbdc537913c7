"""Keeping the columns that tell most about the target."""

from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn import feature_selection
from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor

from ..config.errors import InputError
from ..config.estimators import is_estimator, label
from .columns import Matrix, are_flags, picked
from .target import coded
from .treatment import Treatment, seeded

SAMPLED_ROWS = 10_000
"""Mutual information and the forest are slow, and rank columns well enough on this many rows."""


class Selector(Treatment):
    """Keeps the `k` best columns by SelectKBest, or those that `method` picks if it is a selector.

    Only their names are kept, so that the stored model holds no scoring function.
    """

    def __init__(self, k: int | None = None, method: Any = "f_test", random_state: int = 0) -> None:
        self.k = k
        self.method = method
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        X = self._table(X, reset=True)
        self.kept_: list[str] | None = None
        if is_estimator(self.method):
            selector = seeded(self.method, self.random_state).fit(X, coded(y)[0])
            self.kept_ = picked(self._inputs(), selector.get_support())
            if not self.kept_:
                raise InputError(f"select: {label(self.method)} keeps no column. Loosen it.")
            self.scores_ = column_scores(X[self.kept_].to_numpy(), coded(y)[0])
        elif self.k and self.k < X.shape[1]:
            score = partial(column_scores, method=self.method, seed=self.random_state)
            selector = feature_selection.SelectKBest(score, k=self.k).fit(X.to_numpy(), coded(y)[0])
            self.kept_ = picked(self._inputs(), selector.get_support())
            self.scores_ = selector.scores_[selector.get_support()]
        return self

    def transform(self, X: Any) -> pd.DataFrame:
        X = self._table(X)
        return X if self.kept_ is None else X[self.kept_]

    def _outputs(self) -> list[str]:
        return self.kept_ or self._inputs()


def column_scores(X: Matrix, y: np.ndarray, method: str = "f_test", seed: int = 0) -> Matrix:
    """Higher is better, and a constant column comes last."""
    classify = y.dtype.kind != "f"
    if method != "f_test" and len(X) > SAMPLED_ROWS:
        sample = np.random.default_rng(seed).permutation(len(X))[:SAMPLED_ROWS]
        X, y = X[sample], y[sample]
    if method == "model":
        forest = ExtraTreesClassifier if classify else ExtraTreesRegressor
        scores = (
            forest(min_samples_leaf=3, max_features=0.3, random_state=seed).fit(X, y).feature_importances_
        )
    elif method == "mutual_information":
        score = (
            feature_selection.mutual_info_classif if classify else feature_selection.mutual_info_regression
        )
        scores = score(X, y, discrete_features=are_flags(X), random_state=seed)
    else:
        scores = (feature_selection.f_classif if classify else feature_selection.f_regression)(X, y)[0]
    return np.where(np.ptp(X, axis=0) > 0, np.nan_to_num(np.abs(scores)), -1)
