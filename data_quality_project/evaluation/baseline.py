"""The score to beat: the best prediction that ignores every feature."""

from dataclasses import replace

import numpy as np
import pandas as pd

from .metrics import Metric
from .predictions import Floats, Predictions, positions_in


def baseline_for(
    train_y: pd.Series, like: Predictions, metric: Metric, weights: Floats | None = None
) -> Predictions:
    """`like` with one prediction for every row, made from the training targets alone."""
    if not like.classes:
        centre = np.average(train_y, weights=weights)
        if metric.name == "mae":
            centre = (
                train_y.median()
                if weights is None
                else np.quantile(train_y, 0.5, method="inverted_cdf", weights=weights)
            )
        return replace(like, predicted=np.full(len(like), centre))
    shares = class_shares(train_y, like.classes, weights)
    always_positive = metric.name == "f1" and like.positive is not None  # or else its F1 would be 0
    label = like.positive if always_positive else shares.argmax()
    return replace(like, predicted=np.full(len(like), label), proba=np.tile(shares, (len(like), 1)))


def class_shares(y: pd.Series, classes: tuple[str, ...], weights: Floats | None = None) -> np.ndarray:
    return np.bincount(positions_in(classes, y), weights, len(classes)) / len(y)
