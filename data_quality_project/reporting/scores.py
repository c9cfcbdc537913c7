"""Pictures and tables of a model's results, and of the study's history."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..evaluation.results import Evaluation
from . import axes, charts
from .axes import extent
from .charts import Estimate
from .grids import Grid, records
from .svg import Chart
from .text import figure, one_line, percent, score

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
        ("cross-validation", validated.get("score"), None, "train"),
        ("training rows", tested.get("train_score"), None, "train"),
        ("baseline", tested.get("baseline"), None, "muted"),
    ]
    rows = [
        Estimate(label, value, span, style) for label, value, span, style in candidates if value is not None
    ]
    if not rows:
        return None
    return charts.estimates(rows, score).chart((tested or validated)["metric"], "bands are 95% intervals")


def folds(validation: Json) -> Chart | None:
    """Each model tried, then the chosen one's score in each fold."""
    tried = {name: value for name, value in validation.get("candidates", {}).items() if value is not None}
    rows = [Estimate(name, value) for name, value in tried.items()]
    for number, value in enumerate(validation.get("fold_scores", []), 1):
        rows.append(Estimate(f"fold {number}", value, style="muted"))
    note = f"{validation.get('metric')} of each model, then the best in each fold"
    return charts.estimates(rows, score).chart("Cross-validation", note) if rows else None


def recall(evaluation: Evaluation) -> Chart | None:
    scored = [(row.recall, row) for row in evaluation.classes if row.recall is not None]
    weakest = sorted(scored, key=lambda pair: pair[0])[:SHOWN_CLASSES]
    rows = [Estimate(row.label, found, row.recall_interval, "test") for found, row in weakest]
    note = "the share of each class that the model found, weakest first"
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
    plot.dots(predicted, errors, "fine test")
    plot.line(x, (0, 0), "dashed muted")
    return plot.chart("Residuals", f"actual minus predicted, by predicted; {len(errors):,} rows")


def importance(evaluation: Evaluation) -> Chart | None:
    if not (rows := evaluation.importance[:SHOWN_IMPORTANCES]):
        return None
    plot = charts.bars(
        [row.column for row in rows], {"class0": [row.drop for row in rows]}, lambda v: score(round(v, 3))
    )
    return plot.chart("Importance", f"{evaluation.metric} lost when the column is shuffled")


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
    return records("Each class", rows) if rows else None


def confusion(evaluation: Evaluation) -> Grid | None:
    labels = [one_line(row.label, 24) for row in evaluation.classes]
    if not evaluation.confusion or len(labels) > SHOWN_CLASSES:
        return None
    counts = zip(labels, evaluation.confusion, strict=True)
    rows = [[label, *(f"{count:,}" for count in row)] for label, row in counts]
    return Grid("Confusion", ["true ↓ predicted →", *labels], rows)


def segments(evaluation: Evaluation) -> Grid | None:
    rows = [
        {
            "test rows where": f"{row.column} {row.where}",
            "rows": row.rows,
            "loss": figure(row.loss),
            "elsewhere": figure(row.loss_elsewhere),
            "baseline's loss": figure(row.baseline_loss),
        }
        for row in evaluation.segments
    ]
    return records("Where the model does worst", rows) if rows else None


def tables(evaluation: Evaluation) -> list[Grid]:
    return [grid for make in (classes, confusion, segments) if (grid := make(evaluation))]


def trends(history: Sequence[Json]) -> list[Chart]:
    """A chart for each measure that has two points or more."""
    points = history[-SHOWN_POINTS:]
    measures = {
        "score": ("Score", axes.numbers),
        "rows": ("Rows", axes.numbers),
        "missing_rate": ("Missing cells", axes.shares),
        "outlier_rate": ("Cells beyond the fences", axes.shares),
    }
    drawn = []
    for key, (title, ticks) in measures.items():
        if len(known := [point for point in points if point.get(key) is not None]) > 1:
            batch, ends = [p["kind"] == "batch" for p in known], [known[0]["at"][:10], known[-1]["at"][:10]]
            plot = charts.trend([point[key] for point in known], batch, ends, ticks)
            drawn.append(plot.chart(title, legend=(("train", "run"), ("test", "batch"))))
    return drawn


def latest(history: Sequence[Json], most: int = 10) -> Grid:
    rows = [
        {
            "when": point["at"][:16].replace("T", " "),
            "what": "run" if point["kind"] == "run" else f"batch {point['name']}",
            "rows": point["rows"],
            "missing": percent(point["missing_rate"]),
            "beyond the fences": percent(point["outlier_rate"]),
            "score": score(point["score"]),
        }
        for point in reversed(history)
    ]
    return records("Latest first", rows, most)
