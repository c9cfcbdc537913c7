"""Choosing the probability from which a binary model predicts the rarer class."""

import numpy as np

from .metrics import METRICS, Metric
from .predictions import Predictions

CUTS_TRIED = 40
ERROR_SCALE = 0.25
"""Over the root of the number of positive rows, this is about one standard error of a score."""
CHANCE_ERRORS = 2
EVEN_ODDS = 0.5


def best_threshold(held_out: Predictions | None, metric: Metric, base_rate: float) -> float:
    """The cut that scores best on out-of-fold predictions: by `metric` if a cut changes it, or else by
    balanced accuracy.

    The very best cut is mostly luck. So this takes the cut that is right for truthful probabilities if it is
    within chance of the best, and otherwise the middle one of those near the best.
    """
    judge = metric if metric.judges_decisions else METRICS["balanced_accuracy"]
    expected = EVEN_ODDS if judge.name == "accuracy" else base_rate
    if held_out is None or judge(held_out) is None:
        return expected
    stated, positive = held_out.proba[:, held_out.positive], held_out.actual == held_out.positive
    steps = np.linspace(0, 1, CUTS_TRIED // 2 + 2)[1:-1]
    tried = np.unique([np.quantile(stated[positive], steps), np.quantile(stated, steps)])
    cuts = np.array([expected, *tried[(tried > 0) & (tried < 1)]])
    scores = np.array([judge.compute(held_out.cut_at(cut)) for cut in cuts])
    evidence = len(held_out) if judge.name == "accuracy" else positive.sum()
    errors_behind = (scores.max() - scores) * np.sqrt(evidence) / ERROR_SCALE
    if "accuracy" in judge.name and errors_behind[0] <= CHANCE_ERRORS:
        return expected
    return float(np.quantile(cuts[errors_behind <= 1], 0.5, method="lower"))
