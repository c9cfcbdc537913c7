"""Choosing the probability from which a binary model predicts the rarer class.

scikit-learn's `TunedThresholdClassifierCV` would refit every fold, and it takes the very best threshold,
which on few rows is mostly noise.
"""

import numpy as np

from .metrics import METRICS, Metric
from .predictions import Predictions

QUANTILES = np.linspace(0, 1, 22)[1:-1]
"""The thresholds tried: these quantiles of the probabilities of all rows, and of the positive rows."""


def best_threshold(held_out: Predictions | None, metric: Metric, base_rate: float) -> float:
    """Tuned on out-of-fold predictions: by `metric` if a threshold changes it, or else by balanced accuracy.

    The threshold that is optimal for calibrated probabilities is kept if it scores within two standard errors
    of the best. Otherwise this takes the median of the thresholds within one.
    """
    if not metric.judges_decisions:
        metric = METRICS["balanced_accuracy"]
    default = 0.5 if metric.name == "accuracy" else base_rate
    if held_out is None or metric(held_out) is None:
        return default
    stated, positive = held_out.proba[:, held_out.positive], held_out.actual == held_out.positive
    tried = np.unique([np.quantile(stated[positive], QUANTILES), np.quantile(stated, QUANTILES)])
    thresholds = np.array([default, *tried[(tried > 0) & (tried < 1)]])
    scores = np.array([metric.compute(held_out.cut_at(threshold)) for threshold in thresholds])

    rows = len(held_out) if metric.name == "accuracy" else positive.sum()
    standard_error = 0.25 / np.sqrt(rows)  # Roughly, for a mean of two recalls.
    behind = (scores.max() - scores) / standard_error
    if metric.name in ("accuracy", "balanced_accuracy") and behind[0] <= 2:
        return default
    return float(np.quantile(thresholds[behind <= 1], 0.5, method="lower"))
