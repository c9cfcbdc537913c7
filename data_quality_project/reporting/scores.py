"""Pictures and tables of a model's results, and of the study's history."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ..evaluation.results import Evaluation
from ..evaluation.trial import BLEND
from . import axes, charts
from .axes import extent
from .charts import Estimate
from .grids import Grid, records
from .svg import Chart
from .text import LONGEST_NAME, figure, one_line, percent, score, with_rows

SHOWN_CLASSES = 12
SHOWN_IMPORTANCES = 12
SHOWN_POINTS = 100
Json = Mapping[str, Any]


def comparison(evaluation: Json | None, validation: Json | None) -> Chart | None:
    """The test score beside the cross-validated score, the training score and the baseline."""
    tested, validated = evaluation or {}, validation or {}
    candidates = [
        ("test", tested.get("score"), tested.get("interval"), "test"),
        ("with copies", tested.get("inflated_score"), None, "alarm"),
        ("a random split", tested.get("random_split_score"), None, "alarm"),
        ("cross-validation", validated.get("score"), None, "train"),
        ("training rows", tested.get("train_score"), None, "train"),
        ("baseline", tested.get("baseline"), None, "muted"),
    ]
    rows = [
        Estimate(label, value, span, style) for label, value, span, style in candidates if value is not None
    ]
    if not rows:
        return None
    metric = (tested or validated)["metric"]
    return charts.estimates(rows, partial(score, metric=metric)).chart(metric, "bands are 95% intervals")


def folds(validation: Json) -> Chart | None:
    """Each model tried, then the chosen one's score in each fold."""
    tried = {name: value for name, value in validation.get("candidates", {}).items() if value is not None}
    chosen, metric = validation.get("choice", {}).get("model"), validation.get("metric", "")
    rows = [
        Estimate(f"{name} (chosen)", value) if name == chosen else Estimate(name, value, style="muted")
        for name, value in tried.items()
    ]
    for number, value in enumerate(validation.get("fold_scores", []), 1):
        rows.append(Estimate(f"{chosen}, fold {number}", value, style="train light"))
    if not rows:
        return None
    note = f"{metric} of each model tried, then of the chosen one in each fold"
    if chosen == BLEND:
        note += ". The blend averages the others, and is chosen unless one is clearly better"
    return charts.estimates(rows, partial(score, metric=metric)).chart("Cross-validation", note)


def recall(evaluation: Evaluation) -> Chart | None:
    scored = [(row.recall, row) for row in evaluation.classes if row.recall is not None]
    weakest = sorted(scored, key=lambda pair: pair[0])[:SHOWN_CLASSES]
    rows = [
        Estimate(with_rows(row.label, row.rows), found, row.recall_interval, "test", row.rows)
        for found, row in weakest
    ]
    note = "the share of each class that the model found, weakest first"
    if len(weakest) < len(scored):
        note += f"; {len(weakest)} of {len(scored):,} classes"
    return charts.estimates(rows, percent, 0, 1).chart("Recall", note) if rows else None


def calibration(evaluation: Evaluation) -> Chart | None:
    if not (found := evaluation.calibration):
        return None
    predicted, observed = [b.predicted for b in found.bins], [b.observed for b in found.bins]
    span = extent(predicted, observed, margin=0.06)
    plot = charts.plane(span, span, axes.shares, axes.shares, height=170)
    plot.line(span, span, "dashed muted")
    plot.line(predicted, observed, "test")
    plot.dots(predicted, observed, "test")
    return plot.chart("Calibration", "how often it came true, by predicted probability")


def residuals(evaluation: Evaluation) -> Chart | None:
    if not evaluation.residuals:
        return None
    predicted, actual = np.array([(row.predicted, row.actual) for row in evaluation.residuals]).T
    x, errors = extent(predicted, margin=0.04), actual - predicted
    plot = charts.plane(x, extent(errors, 0, margin=0.05), axes.numbers, axes.numbers, height=170)
    plot.dots(predicted, errors, "fine test", 3)
    plot.line(x, (0, 0), "dashed muted")
    return plot.chart("Residuals", f"actual minus predicted, by predicted; {len(errors):,} rows")


def importance(evaluation: Evaluation) -> Chart | None:
    if not (rows := evaluation.importance[:SHOWN_IMPORTANCES]):
        return None
    drops, written = [row.drop for row in rows], partial(score, metric=evaluation.metric)
    plot = charts.bars([row.column for row in rows], {"class0": drops}, written)
    return plot.chart("Importance", f"how much worse {evaluation.metric} gets when the column is shuffled")


def pictures(evaluation: Evaluation) -> list[Chart]:
    return [chart for draw in (importance, recall, calibration, residuals) if (chart := draw(evaluation))]


def classes(evaluation: Evaluation) -> Grid | None:
    rows = [
        {
            "class": row.label,
            "test rows": row.rows,
            "share of training": percent(row.train_share),
            "recall": percent(row.recall),
            "precision": percent(row.precision),
        }
        for row in evaluation.classes
    ]
    note = "Recall: the share of the class that the model found. Precision: how often it was right to say so."
    return replace(records("Each class", rows), note=note) if rows else None


def confusion(evaluation: Evaluation) -> Grid | None:
    labels = [one_line(row.label, LONGEST_NAME) for row in evaluation.classes]
    if not evaluation.confusion:
        return None
    if len(labels) > SHOWN_CLASSES:
        return _commonest_mistakes(labels, np.array(evaluation.confusion))
    counts = zip(labels, evaluation.confusion, strict=True)
    rows = [[label, *(f"{count:,}" for count in row)] for label, row in counts]
    return Grid("Confusion", ["true ↓ predicted →", *labels], rows)


def _commonest_mistakes(labels: list[str], confusion: np.ndarray) -> Grid:
    wrong = confusion * (1 - np.eye(len(labels), dtype=int))
    pairs = sorted(np.argwhere(wrong).tolist(), key=lambda pair: -wrong[*pair])[:SHOWN_CLASSES]
    rows = [[labels[true], labels[said], f"{wrong[true, said]:,}"] for true, said in pairs]
    note = f"{len(labels):,} classes are too many to show every pair, so these are the commonest mistakes."
    return Grid("Confusion", ["true", "predicted", "rows"], rows or [["no mistakes", "", "0"]], note=note)


def segments(evaluation: Evaluation) -> Grid | None:
    rows = [
        {
            "test rows where": f"{row.column} {row.where}",
            "rows": row.rows,
            "error here": figure(row.loss),
            "elsewhere": figure(row.loss_elsewhere),
            "baseline here": figure(row.baseline_loss),
        }
        for row in evaluation.segments
    ]
    error = (
        "the squared miss of the predicted probabilities, from 0 (sure and right) to 1 (sure and wrong)"
        if evaluation.classes
        else "how far a prediction lies from the truth on average, in the target's units"
    )
    note = f"The error is {error}. The worst, relative to the other rows, come first."
    return replace(records("Where the model does worst", rows), note=note) if rows else None


def directions(evaluation: Evaluation) -> Grid | None:
    shown = [row for row in evaluation.importance[:SHOWN_IMPORTANCES] if row.direction and row.drop > 0]
    what = f"the probability of {evaluation.positive}" if evaluation.positive else "the prediction"
    rows = [{"column": row.column, "effect": row.direction} for row in shown]
    note = "This is what the model does, which need not be cause and effect."
    return replace(records(f"How each column moves {what}", rows), note=note) if rows else None


def tables(evaluation: Evaluation) -> list[Grid]:
    return [grid for make in (directions, classes, confusion, segments) if (grid := make(evaluation))]


def trends(history: Sequence[Json]) -> list[Chart]:
    """A chart for each measure that has two points or more. Each metric is a measure of its own."""
    points = history[-SHOWN_POINTS:]
    metrics = dict.fromkeys(point["metric"] for point in points if point.get("metric"))
    drawn = [
        *(_trend(f"Score: {m}", [p for p in points if p.get("metric") == m], "score") for m in metrics),
        _trend("Rows", points, "rows"),
        _trend("Missing cells", points, "missing_rate", axes.shares),
        _trend("Cells outside the usual range", points, "outlier_rate", axes.shares),
    ]
    return [chart for chart in drawn if chart]


def _trend(title: str, points: Sequence[Json], key: str, ticks: axes.Ticker = axes.numbers) -> Chart | None:
    if len(known := [point for point in points if point.get(key) is not None]) < 2:
        return None
    batch, ends = [p["kind"] == "batch" for p in known], [known[0]["at"][:10], known[-1]["at"][:10]]
    plot = charts.trend([point[key] for point in known], batch, ends, ticks)
    return plot.chart(title, legend=(("train", "run"), ("test", "batch")))


def latest(history: Sequence[Json], most: int = 10) -> Grid:
    rows = [
        {
            "when": point["at"][:16].replace("T", " "),
            "what": "run" if point["kind"] == "run" else f"batch {point['name']}",
            "rows": point["rows"],
            "missing": percent(point["missing_rate"]),
            "outside the usual range": percent(point["outlier_rate"]),
            "score": score(point["score"], point.get("metric") or ""),
            "metric": point.get("metric") or "",
        }
        for point in reversed(history)
    ]
    return records("Latest first", rows, most)
