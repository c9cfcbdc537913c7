"""Scoring a fitted chain on the test rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.metrics import confusion_matrix

from ..config.errors import InputError, LeakageError
from ..config.recipe import Costs
from ..data.fingerprints import held_in
from ..data.splitting.sampling import sample_rows
from ..data.splitting.sides import Holdout, Side, Split, Train
from ..data.splitting.usable import require_scorable
from ..modeling.chain import Chain, Provenance
from .baseline import baseline_for
from .classes import calibration_of, class_results
from .cross_validation import CrossValidation, random_split_score
from .error_bands import PredictionInterval
from .importance import permutation_importance
from .intervals import FEWEST_BACKTESTS, Backtest, blocks_of, intervals_of
from .metrics import Metric, metric_for, metrics_for
from .predicting import predict
from .predictions import Predictions
from .results import Evaluation, Interval, Residual, SubjectScore
from .segments import weakest_segments

# Only the test score needs every row. What is shown beside it is measured on at most this much.
TRAIN_ROWS_SCORED = 5000
SEGMENT_ROWS = 20_000
SEGMENT_COLUMNS = 60
RESIDUALS = 300


def evaluate(chain: Chain, split: Split, cross_validation: CrossValidation) -> Evaluation:
    """Score the test rows that copy no training row.

    Raises `LeakageError` if anything was fitted on other rows or settings than this split's, and `InputError`
    if the test rows can give no meaningful score.
    """
    _require_one_split(chain, split, cross_validation)
    metric, train, fresh = metric_for(split.study, split.schema.task), split.train, _fresh(split)
    require_scorable(split.test)
    everything = predict(chain, split.test)
    _required_score(metric, everything[split.fresh], split)
    importance, notes = permutation_importance(chain, train.fitted, fresh, metric)
    backtest = (
        Backtest(cross_validation.fold_scores, cross_validation.fold_rows) if split.study.is_ordered else None
    )
    result = evaluation_of(everything, split, backtest, [each.column for each in importance])
    bands = cross_validation.error_bands
    of_model = {
        "fitted_rows": len(train.fitted),
        "random_split_score": random_split_score(train, chain.model.name) if split.inferred else None,
        "train_score": _train_score(chain, train.fitted, fresh),
        "model": chain.model.name,
        "threshold": chain.threshold,
        "importance": importance,
        "prediction_interval": bands and PredictionInterval.tested(bands, everything[split.fresh]),
        "notes": [*notes, *result.notes],
    }
    return result.model_copy(update=of_model)


def evaluation_of(
    everything: Predictions, split: Split, backtest: Backtest | None = None, leading: Sequence[str] = ()
) -> Evaluation:
    """All that the predictions for the test rows show, whoever made them. `leading` columns come first."""
    metric, train, fresh = metric_for(split.study, split.schema.task), split.train, _fresh(split)
    rows = np.flatnonzero(split.fresh)
    score = _required_score(metric, predictions := everything[rows], split)
    baseline = baseline_for(train.y, predictions, metric, train.weights)
    interval, gain_interval, method = _intervals(metric, predictions, baseline, split, backtest)
    units, searched = split.test.units[rows], sample_rows(fresh.y, SEGMENT_ROWS)
    columns, notes = list(dict.fromkeys([*leading, *train.features]))[:SEGMENT_COLUMNS], []
    if len(searched) < len(rows) or len(columns) < len(train.features):
        notes.append(f"Weak segments were sought in {len(searched):,} test rows and {len(columns)} columns.")
    return Evaluation(
        metric=metric.name,
        score=score,
        interval=interval,
        baseline=metric.compute(baseline),
        higher_is_better=metric.sign > 0,
        interval_method=method,
        gain_interval=gain_interval,
        rows=len(rows),
        copied_rows=len(everything) - len(rows),
        inflated_score=metric(everything) if len(rows) < len(everything) else None,
        subjects=_by_subject(metric, predictions, fresh, train),
        other_metrics={
            name: value
            for name, other in metrics_for(split.schema.task).items()
            if other is not metric and (value := other(predictions)) is not None
        },
        positive=None if predictions.positive is None else predictions.classes[predictions.positive],
        segments=weakest_segments(
            fresh.fetch(searched, columns),
            predictions.losses[searched],
            baseline.losses[searched],
            units[searched],
        ),
        notes=notes,
        **(_by_class(predictions, split, units) if predictions.classes else _residuals(predictions, fresh)),
    )


def _fresh(split: Split) -> Holdout:
    return Holdout(split.test.frame.take(np.flatnonzero(split.fresh)), split.schema, split.study)


def score_rows(chain: Chain, holdout: Side) -> float | None:
    """The study's metric on the rows that have a target; None where they can give no score."""
    labelled = Side(holdout.frame[holdout.y.notna().to_numpy()], holdout.schema, holdout.study)
    return metric_for(holdout.study, holdout.schema.task)(predict(chain, labelled))


def _require_one_split(chain: Chain, split: Split, cross_validation: CrossValidation) -> None:
    for part in chain.parts:
        if reason := part.mismatch(split.train):
            raise LeakageError(f"{reason} Run the study again from the {part.step}.")
    expected = Provenance.of(split.train, "model")
    if (cross_validation.rows, cross_validation.settings) != (expected.rows, expected.settings):
        raise LeakageError(
            "The cross-validation was made on other rows or settings than this split's. Run the study again."
        )


def _required_score(metric: Metric, predictions: Predictions, split: Split) -> float:
    if not len(predictions):
        raise InputError(
            f"All {len(split.test):,} test rows copy a training row, so there is nothing to score. Give "
            "other `test` rows, or set `repeats_are_real: true` if equal rows are separate cases."
        )
    if (score := metric(predictions)) is not None:
        return score
    if len(np.unique(predictions.actual)) == 1:
        problem = f"all have the same value of {split.schema.target!r}"
    else:
        problem = f"lack the positive class of {split.schema.target!r}"
    raise InputError(
        f"The {len(predictions):,} test rows to score {problem}, so {metric.name} would mean nothing. "
        "Add rows, raise `split.test_size`, or give other `test` rows."
    )


def _intervals(
    metric: Metric, predictions: Predictions, baseline: Predictions, split: Split, backtest: Backtest | None
) -> tuple[Interval | None, Interval, str]:
    """Of the score and of its lead over the baseline; and the method, or why the score has none."""
    blocks = blocks_of(split.test, np.flatnonzero(split.fresh))
    if backtest and len(backtest.scores) < FEWEST_BACKTESTS:
        gain = intervals_of(metric, predictions, baseline, blocks)[1]
        return None, gain, "the training rows cover too few periods to show how the score moves in time"
    method = (
        f"{blocks.method}, and a backtest of {len(backtest.scores)} periods" if backtest else blocks.method
    )
    return *intervals_of(metric, predictions, baseline, blocks, backtest), method


def _by_subject(metric: Metric, predictions: Predictions, test: Side, train: Train) -> list[SubjectScore]:
    if not (train.study.time and (group := train.study.group)):
        return []
    returning = held_in(test.frame[group], train.frame[group])
    return [
        SubjectScore(kind=kind, rows=rows.sum(), score=metric(predictions[rows]))
        for kind, rows in (("returning", returning), ("new", ~returning))
        if rows.any()
    ]


def _train_score(chain: Chain, train: Train, test: Side) -> float | None:
    """On a sample of the classes that the test score covers, so that the two compare."""
    rows = sample_rows(train.y, TRAIN_ROWS_SCORED)
    if len(chain.classes_):
        rows = rows[train.y.iloc[rows].isin(test.y.unique())]
    return score_rows(chain, train.held_out(rows))


def _by_class(predictions: Predictions, split: Split, units: np.ndarray) -> dict[str, Any]:
    labels = np.arange(len(predictions.classes))
    return {
        "classes": class_results(predictions, split.train.y, units),
        "confusion": confusion_matrix(predictions.actual, predictions.predicted, labels=labels).tolist(),
        "calibration": calibration_of(predictions, units),
        "cost": _cost(predictions, split.study.costs) if split.study.costs else None,
    }


def _cost(predictions: Predictions, costs: Costs) -> float:
    said, true = (each == predictions.positive for each in (predictions.predicted, predictions.actual))
    return predictions.mean(costs.false_positive * (said & ~true) + costs.false_negative * (true & ~said))


def _residuals(predictions: Predictions, side: Side) -> dict[str, Any]:
    shown = predictions[sample_rows(side.y, RESIDUALS)]
    pairs = zip(shown.predicted, shown.actual, strict=True)
    return {"residuals": [Residual(predicted=predicted, actual=actual) for predicted, actual in pairs]}
