"""Whether a model that passed its checks may replace the one in use."""

from contextlib import suppress

import numpy as np

from ..checks.wording import figure
from ..config.errors import InputError
from ..data.splitting.recognition import sides_in
from ..data.splitting.sides import Holdout, Split
from ..data.splitting.strata import TRAIN
from ..evaluation.intervals import blocks_of, intervals_of
from ..evaluation.metrics import METRICS
from ..evaluation.predicting import predict
from ..evaluation.results import Evaluation
from ..modeling.chain import Chain
from .released import Released

LEAST_LOSS = 0.02
"""A smaller loss of skill, where the baseline is 0 and perfect is 1, is no reason to keep an old model."""
FEWEST_ROWS = 10
"""Two models cannot be compared on fewer."""


def objection(chain: Chain, split: Split, evaluation: Evaluation, current: Released) -> str | None:
    """Why `chain` must not replace `current`, if there is a reason."""
    if (split.schema.target, split.schema.task) != (current.schema.target, current.schema.task):
        return None
    name = f"release {current.release.number}"
    if _lead(evaluation) <= 0 < _lead(current.evaluation):
        return f"it does not beat the baseline, and {name} did"
    if _was_inflated(current, split):
        return None
    if _falls_short(evaluation, current.evaluation):
        figures = _figures(evaluation), _figures(current.evaluation)
        return f"its {evaluation.metric} of {figures[0]} falls short of the {figures[1]} of {name}"
    with suppress(InputError):  # The current model cannot be loaded here, or cannot read today's columns.
        if worse := _worse_on_unseen_rows(chain, split, evaluation, current):
            return f"{worse} for {name}"
    return None


def _lead(evaluation: Evaluation) -> float:
    return METRICS[evaluation.metric].sign * (evaluation.score - evaluation.baseline)


def _was_inflated(current: Released, split: Split) -> bool:
    """Whether the current score rests on what the study has since ruled out: a column, or an easier split."""
    now, then = split.study, current.study
    ruled_out = (now.withheld - set(now.ignore)) & set(current.inputs)
    ways = [(study.time, study.group, study.split.by, study.split.gap) for study in (now, then)]
    return bool(ruled_out) or ((now.is_ordered or now.is_grouped) and ways[0] != ways[1])


def _falls_short(new: Evaluation, old: Evaluation) -> bool:
    """Whether the new interval reaches far below the old one, and lies wholly below it or is far wider."""
    if new.metric != old.metric or not (new.interval and old.interval):
        return False
    metric = METRICS[new.metric]
    low, high = sorted(metric.skill(end, old.baseline) for end in old.interval)
    new_low, new_high = sorted(metric.skill(end, new.baseline) for end in new.interval)
    reaches_below = new_low < low - max(high - low, LEAST_LOSS)
    return reaches_below and (new_high < low or new_high - new_low > 2 * (high - low))


def _worse_on_unseen_rows(
    chain: Chain, split: Split, evaluation: Evaluation, current: Released
) -> str | None:
    """The current model is taken as it was scored: a refit has seen most of the rows to compare on."""
    earlier, metric = (
        current.split(split.train.engine, scheduler=split.study.scheduler),
        METRICS[evaluation.metric],
    )
    columns = split.schema.columns
    if not earlier or any(
        name not in columns or columns[name].kind != current.schema.kind(name) for name in current.inputs
    ):
        return None
    rows = np.flatnonzero(split.fresh & (sides_in(earlier, split.test.frame) != TRAIN))
    if len(rows) < FEWEST_ROWS:
        return None
    unseen = Holdout(split.test.frame.take(rows), split.schema, split.study)
    new, old = predict(chain, unseen), predict(current.scored_chain, unseen)
    ours, theirs = metric(new), metric(old)
    if ours is None or theirs is None:
        return None
    loss = metric.skill(theirs, evaluation.baseline) - metric.skill(ours, evaluation.baseline)
    if loss <= LEAST_LOSS or intervals_of(metric, new, old, blocks_of(split.test, rows))[1][1] >= 0:
        return None
    figures = f"its {metric.name} is {figure(ours)} against {figure(theirs)}"
    return f"on {len(rows):,} rows that neither was fitted on, {figures}"


def _figures(evaluation: Evaluation) -> str:
    low, high = evaluation.interval or (evaluation.score, evaluation.score)
    return f"{figure(evaluation.score)} ({figure(low)} to {figure(high)})"
