"""The metrics that a study can choose.

They are written out for speed: an interval takes 400 calls, and scikit-learn's took 6 to 176 times as long on
200 to 40,000 rows. The tests hold each one equal to scikit-learn's.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..config.errors import InputError, suggestion
from ..config.reading import Task
from ..config.study import Study
from .predictions import Floats, Predictions

SMALLEST_PROBABILITY = 1e-15
"""Keeps the log loss finite when the true class was given no probability."""


@dataclass(frozen=True)
class Metric:
    compute: Callable[[Predictions], float]
    tasks: tuple[Task, ...]
    best: float = 1.0
    worst: float = 0.0
    judges_decisions: bool = False
    """Whether it looks at predicted classes, which a threshold changes, and not at probabilities."""

    @property
    def name(self) -> str:
        return self.compute.__name__

    @property
    def sign(self) -> int:
        """Multiply by this to make higher better."""
        return 1 if self.best > self.worst else -1

    def __call__(self, predictions: Predictions) -> float | None:
        """The score, or None where it means nothing: on rows that all have one outcome."""
        if not len(predictions) or predictions.actual.min() == predictions.actual.max():
            return None
        score = float(self.compute(predictions))
        return score if math.isfinite(score) else None

    def skill(self, score: float, baseline: float) -> float:
        """How much of the way from `baseline` to a perfect score `score` has come."""
        return (score - baseline) / (self.best - baseline) if baseline != self.best else 0.0


def roc_auc(p: Predictions) -> float:
    """With many classes, the mean of each against the rest."""
    areas = []
    for wanted in np.unique(p.actual) if p.positive is None else [p.positive]:
        scores, has = p.proba[:, wanted], p.actual == wanted
        if not has.any():
            return math.nan
        (hits, counts), (others, weights) = _sorted(p, scores, has), _sorted(p, scores, ~has)
        up_to = np.append(0, weights.cumsum())
        below = up_to[others.searchsorted(hits, "left")] + up_to[others.searchsorted(hits, "right")]
        areas.append(np.average(below, weights=counts) / (2 * up_to[-1]))
    return sum(areas) / len(areas)


def average_precision(p: Predictions) -> float:
    scores, has = p.proba[:, p.positive], p.actual == p.positive
    if not has.any():
        return math.nan
    (hits, counts), (every, weights) = _sorted(p, scores, has), _sorted(p, scores, np.ones(len(p), bool))
    found, said = counts[::-1].cumsum()[::-1], weights[::-1].cumsum()[::-1]
    return np.average(found[hits.searchsorted(hits)] / said[every.searchsorted(hits)], weights=counts)


def _sorted(p: Predictions, scores: Floats, rows: np.ndarray) -> tuple[Floats, Floats]:
    """Some rows' scores in order, with their weights."""
    if p.weights is None:
        return np.sort(scores[rows]), np.ones(np.count_nonzero(rows))
    order = scores[rows].argsort()
    return scores[rows][order], p.weights[rows][order]


def accuracy(p: Predictions) -> float:
    return p.mean(p.actual == p.predicted)


def balanced_accuracy(p: Predictions) -> float:
    right, actual, _ = p.class_counts
    return (right[actual > 0] / actual[actual > 0]).mean()


def f1(p: Predictions) -> float:
    """With many classes, the mean over them."""
    right, actual, predicted = p.class_counts
    each = 2 * right / np.where(actual + predicted > 0, actual + predicted, 1)
    return each[actual + predicted > 0].mean() if p.positive is None else each[p.positive]


def mcc(p: Predictions) -> float:
    right, actual, predicted = p.class_counts
    pairs = actual.sum() ** 2
    spread = math.sqrt(max(0, (pairs - actual @ actual) * (pairs - predicted @ predicted)))
    return (right.sum() * actual.sum() - actual @ predicted) / spread if spread else 0.0


def log_loss(p: Predictions) -> float:
    return -p.mean(np.log(np.maximum(p.proba_of_actual, SMALLEST_PROBABILITY)))


def brier(p: Predictions) -> float:
    """From 0 to 1 with two classes, and from 0 to 2 with more."""
    return p.mean(p.losses) * (2 if len(p.classes) > 2 else 1)


def r2(p: Predictions) -> float:
    return 1 - p.mean(np.square(p.actual - p.predicted)) / p.mean(np.square(p.actual - p.mean(p.actual)))


def mae(p: Predictions) -> float:
    return p.mean(p.losses)


def rmse(p: Predictions) -> float:
    return math.sqrt(p.mean(np.square(p.actual - p.predicted)))


_CLASSES: tuple[Task, ...] = ("binary", "multiclass")
METRICS = {
    metric.name: metric
    for metric in (
        Metric(roc_auc, _CLASSES),
        Metric(average_precision, ("binary",)),
        Metric(balanced_accuracy, _CLASSES, judges_decisions=True),
        Metric(accuracy, _CLASSES, judges_decisions=True),
        Metric(f1, _CLASSES, judges_decisions=True),
        Metric(mcc, _CLASSES, worst=-1, judges_decisions=True),
        Metric(log_loss, _CLASSES, best=0, worst=math.inf),
        Metric(brier, _CLASSES, best=0, worst=1),
        Metric(r2, ("regression",), worst=-math.inf),
        Metric(mae, ("regression",), best=0, worst=math.inf),
        Metric(rmse, ("regression",), best=0, worst=math.inf),
    )
}
_MULTICLASS_METRICS = METRICS | {"brier": replace(METRICS["brier"], worst=2)}
DEFAULTS: dict[Task, str] = {"binary": "roc_auc", "multiclass": "balanced_accuracy", "regression": "r2"}


def metrics_for(task: Task) -> dict[str, Metric]:
    known = _MULTICLASS_METRICS if task == "multiclass" else METRICS
    return {name: metric for name, metric in known.items() if task in metric.tasks}


def metric_for(study: Study, task: Task) -> Metric:
    """The study's metric. Refuses one that is unknown or unsuitable, and a ceiling it could never reach."""
    name, suitable = study.metric or DEFAULTS[task], metrics_for(task)
    if name not in METRICS:
        raise InputError(f"metric: there is no metric {name!r}.{suggestion(name, suitable)}")
    if name not in suitable:
        raise InputError(f"metric: {name} does not suit a {task} task. Choose from: {', '.join(suitable)}.")
    low, high = sorted((suitable[name].best, suitable[name].worst))
    if study.score_ceiling is not None and not low <= study.score_ceiling <= high:
        raise InputError(f"score_ceiling: {name} runs from {low:g} to {high:g}, not {study.score_ceiling:g}.")
    return suitable[name]
