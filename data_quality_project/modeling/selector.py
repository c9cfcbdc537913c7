"""Keeping the columns that tell most about the target."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn import feature_selection
from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor

from ..config.errors import InputError
from ..config.estimators import label
from .columns import Matrix, are_flags, picked
from .rows import TrainingRows
from .treatment import SUMMARY_ROWS, Treatment, seeded

SAMPLED_ROWS = 10_000
"""Mutual information and the forest rank columns on at most this many rows."""


class Selector(Treatment):
    def fit(self, rows: TrainingRows) -> Self:
        options, names = rows.study.select, rows.X.columns.tolist()
        self.kept_: list[str] | None = None
        if options and options.k is None:
            self.kept_ = picked(names, seeded(options.method, rows.seed).fit(rows.X, rows.y).get_support())
            if not self.kept_:
                raise InputError(f"select: {label(options.method)} keeps no column. Loosen it.")
            self.scores_ = merits(rows.with_(X=rows.X[self.kept_]))
        elif options and options.k and options.k < len(names):
            scores = merits(rows.each_draw()[0], options.method)
            kept = np.isin(np.arange(len(names)), np.argsort(-scores, kind="stable")[: options.k])
            self.kept_, self.scores_ = picked(names, kept), scores[kept]
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        return X if self.kept_ is None else X[self.kept_]

    def summary(self, before: TrainingRows, after: TrainingRows) -> dict[str, Any]:
        if self.kept_ is None:
            return {}
        table = pd.DataFrame({"column": self.kept_, "score": self.scores_})
        return {"kept": table.nlargest(SUMMARY_ROWS, "score").to_dict("records")}


def merits(rows: TrainingRows, method: str = "f_test") -> Matrix:
    """A score for each column; higher is better, and a constant column comes last."""
    if method != "f_test" and len(rows) > SAMPLED_ROWS:
        rows = rows.take(np.random.default_rng(rows.seed).permutation(len(rows))[:SAMPLED_ROWS])
    X, y = rows.X.to_numpy(), rows.y
    if method == "model":
        forest = ExtraTreesClassifier if rows.classes else ExtraTreesRegressor
        scores = (
            forest(min_samples_leaf=3, max_features=0.3, random_state=rows.seed)
            .fit(X, y)
            .feature_importances_
        )
    elif method == "mutual_information":
        shared = (
            feature_selection.mutual_info_classif
            if rows.classes
            else feature_selection.mutual_info_regression
        )
        scores = shared(X, y, discrete_features=are_flags(X), random_state=rows.seed)
    else:
        scores = (feature_selection.f_classif if rows.classes else feature_selection.f_regression)(X, y)[0]
    return np.where(np.ptp(X, axis=0) > 0, np.nan_to_num(np.abs(scores)), -1)
