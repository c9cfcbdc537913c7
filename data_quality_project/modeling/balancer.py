"""Evening out the classes among the training rows."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import pairwise_distances_argmin
from sklearn.utils.class_weight import compute_sample_weight

from ..data.splitting.sides import Positions
from .columns import Matrix
from .target import coded
from .treatment import Sampler

SMOTE_NEIGHBOURS = 5
"""SMOTE's own default. A class with too few rows for it gets fewer."""


class Balancer(Sampler):
    """Imbalanced-learn's samplers, with each new row traced to a real one, which SMOTE does not do."""

    def __init__(self, method: str = "oversample", random_state: int = 0) -> None:
        self.method = method
        self.random_state = random_state

    def sample_weight(self, y: Any) -> Matrix | None:
        return compute_sample_weight("balanced", coded(y)[0]) if self.method == "weights" else None

    def resample(self, X: pd.DataFrame, y: Any) -> tuple[pd.DataFrame, Positions]:
        y, positions = coded(y)[0], np.arange(len(X))
        counts = np.unique(y, return_counts=True)[1]
        if self.method == "weights" or counts.min() == counts.max():
            return X, positions

        from imblearn.over_sampling import SMOTE, RandomOverSampler  # Slow to import, and seldom needed.
        from imblearn.under_sampling import RandomUnderSampler

        if self.method == "smote" and counts.min() > 1:
            smote = SMOTE(k_neighbors=min(SMOTE_NEIGHBOURS, counts.min() - 1), random_state=self.random_state)
            values, y = smote.fit_resample(X.to_numpy(), y)
            return pd.DataFrame(values, columns=X.columns), _nearest_real(values, y, len(X))
        sampler = RandomUnderSampler if self.method == "undersample" else RandomOverSampler
        positions = sampler(random_state=self.random_state).fit_resample(positions[:, None], y)[0].ravel()
        return X.iloc[positions].reset_index(drop=True), positions


def _nearest_real(X: Matrix, y: np.ndarray, real_rows: int) -> Positions:
    """For each row, the nearest real row of its class. SMOTE puts its own rows after the real ones."""
    nearest, real = np.arange(len(y)), np.arange(len(y)) < real_rows
    for code in np.unique(y[~real]):
        made, own = ~real & (y == code), np.flatnonzero(real & (y == code))
        nearest[made] = own[pairwise_distances_argmin(X[made], X[own])]
    return nearest
