"""Evening out the classes among the training rows. New rows pass through untouched."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.metrics import pairwise_distances_argmin
from sklearn.utils.class_weight import compute_sample_weight

from ..config.errors import InputError
from .rows import TrainingRows
from .treatment import SUMMARY_ROWS, Treatment

SMOTE_NEIGHBOURS = 5


class Balancer(Treatment):
    def fit(self, rows: TrainingRows) -> Self:
        if not rows.classes:
            raise InputError("balance: a regression has no classes. Remove `balance`, or set `task`.")
        return self

    def treat(self, rows: TrainingRows) -> TrainingRows:
        rows = rows.with_(natural_counts=np.bincount(rows.y, minlength=len(rows.classes)))
        if rows.study.balance == "weights":
            return rows.with_(weight=compute_sample_weight("balanced", rows.y))
        draws = [_resampled(draw) for draw in rows.each_draw()]
        return rows.with_(
            X=pd.concat([draw.X for draw in draws], ignore_index=True),
            origin=np.concatenate([draw.origin for draw in draws]),
            draw=np.concatenate([draw.draw for draw in draws]),
        )

    def summary(self, before: TrainingRows, after: TrainingRows) -> dict[str, Any]:
        size = len(before.classes)
        counts = np.bincount(after.y, minlength=size)
        table = {
            "class": before.classes,
            "rows before": np.bincount(before.y, minlength=size),
            "rows after": counts,
            "weight": np.bincount(after.y, after.weight, minlength=size) / counts.clip(1),
        }
        return {"classes": pd.DataFrame(table).head(SUMMARY_ROWS).to_dict("records")}


def _resampled(rows: TrainingRows) -> TrainingRows:
    from imblearn.over_sampling import SMOTE, RandomOverSampler  # Slow to import, and seldom needed.
    from imblearn.under_sampling import RandomUnderSampler

    y, method = rows.y, rows.study.balance
    counts = np.unique(y, return_counts=True)[1]
    if counts.min() == counts.max():
        return rows
    if method == "smote" and counts.min() > 1:
        smote = SMOTE(k_neighbors=min(SMOTE_NEIGHBOURS, counts.min() - 1), random_state=rows.seed)
        return _with_synthetic(rows, *smote.fit_resample(rows.X.to_numpy(), y))
    sampler = RandomUnderSampler if method == "undersample" else RandomOverSampler
    return rows.take(sampler(random_state=rows.seed).fit_resample(np.arange(len(y))[:, None], y)[0].ravel())


def _with_synthetic(rows: TrainingRows, X: np.ndarray, y: np.ndarray) -> TrainingRows:
    """SMOTE's rows follow the real ones. Each counts as a copy of the nearest real row of its class."""
    nearest, real = np.arange(len(y)), np.arange(len(y)) < len(rows)
    for code in np.unique(y[~real]):
        made, own = ~real & (y == code), np.flatnonzero(real & (y == code))
        nearest[made] = own[pairwise_distances_argmin(X[made], X[own])]
    return rows.take(nearest).with_(X=pd.DataFrame(X, columns=rows.X.columns))
