import math
from dataclasses import dataclass

import numpy as np

from ..evaluation.intervals import Blocks, replicates, score_interval
from ..evaluation.metrics import METRICS, Metric
from ..evaluation.predictions import Predictions
from ..evaluation.results import Evaluation
from .check import Fault, NotApplicable, Outcome, check

FEWEST_ROWS = 20
BLOCKS = 50
"""Enough for the jackknife to measure the noise."""


@dataclass(frozen=True)
class Labelled:
    """What a labels check is given: predictions as they were served, and the score that was promised."""

    predictions: Predictions
    promised: Evaluation


@check(
    "labels",
    measure="score of the served predictions",
    remedy="Check that the labels belong to these rows and mean what they did. If so, the world has changed: "
    "add the new rows to the source and run the study again.",
)
def score_drop(labelled: Labelled) -> Outcome:
    """Guards against a model that has stopped working while its inputs look the same. Only labels show that.

    The predictions that were served are scored on the labels in the batch or in `labels/`. The check warns if
    the whole 95% interval of that score lies below the interval that the release was given. Under `r2` the
    errors must have grown too, since a batch whose outcomes hardly vary has a low r2 with small errors.
    """
    predictions, promised = labelled.predictions, labelled.promised
    metric = METRICS[promised.metric]
    if len(predictions) < FEWEST_ROWS or (score := metric(predictions)) is None:
        raise NotApplicable(f"A score needs {FEWEST_ROWS} new rows with labels, which must differ.")
    least = (promised.interval or (promised.score, promised.score))[metric.sign < 0]
    dropped = _is_surely_worse(metric, predictions, least)
    if dropped and metric.name == "r2" and promised.score < 1:
        error = promised.other_metrics["rmse"] * math.sqrt((1 - least) / (1 - promised.score))
        dropped = _is_surely_worse(METRICS["rmse"], predictions, error)
    message = (
        f"{metric.name} is {score:.3g} on {len(predictions):,} served rows; "
        f"the release scored {promised.score:.3g}, and {least:.3g} at worst."
    )
    return Outcome([Fault(message, observed=score, limit=least)] if dropped else [], message, score, least)


def _is_surely_worse(metric: Metric, predictions: Predictions, limit: float) -> bool:
    blocks = Blocks(np.arange(len(predictions)) % BLOCKS, "")
    ends = score_interval(metric, predictions, replicates(metric, predictions, blocks))
    return all(metric.sign * (end - limit) < 0 for end in ends)
