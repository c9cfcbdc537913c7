"""What the UI shows of the assets that hold rows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import dagster as dg
import numpy as np
import pandas as pd

from ...checks.finding import Finding
from ...config.study import Study
from ...data.splitting.sides import Side, Split
from ...io.frames import gathered
from ...io.schema import Schema
from ...reporting import grids, wording
from ...reporting.columns import Columns, ranked_columns
from ...reporting.result import Result
from ...reporting.target import Target
from ...reporting.text import one_line, percent
from ...storage import history
from ...storage.batches import BatchResult
from ...storage.run import Run
from ...storage.store import Store
from . import display
from .display import Metadata

PREVIEW_ROWS = 5
PLOTTED_COLUMNS = 20


def of_raw(run: Run, name: str) -> Metadata:
    raw = run.load(name)
    names = list(raw.schema.columns)[: 2 * grids.SHOWN_COLUMNS]
    first = raw.table.frame[names].take(np.arange(min(PREVIEW_ROWS, len(raw.table.frame))))
    rows = list(grids.written(gathered(first), raw.schema).values())
    return (
        {"dagster/row_count": len(raw.table.frame)}
        | display.schema(_roles(raw.schema, raw.study))
        | display.table("first rows", grids.Grid("", names, rows))
        | display.tables("how it was read", raw.table.notes.how)
    )


def of_split(run: Run, name: str) -> Metadata:
    split = run.load(name)
    return (
        {"split": wording.split_sentence(split)}
        | ({"why": wording.why_this_split(split)} if split.inferred else {})
        | of_point(run.store, "run", history.run_name(split))
        | _compared(split, run.findings(name))
        | _passed_on(split.schema, split.study, "raw")
    )


def of_side(run: Run, name: str) -> Metadata:
    """Training rows are drawn against the target. Test rows are only counted: looking would spend them."""
    split = run.load("split")
    side: Side = getattr(split, name)
    shown = {"dagster/row_count": len(side)} | display.schema(_roles(side.schema, side.study))
    if name == "train":
        shown |= display.plot(map(Target(Columns(split)).against, side.features))
    missing = side.missing_counts().sort_values(ascending=False, kind="stable")[: grids.SHOWN_RECORDS]
    rows = [
        {"column": n, "missing": int(count), "share": percent(count / len(side))}
        for n, count in missing.items()
    ]
    return (
        shown
        | display.table("missing values", grids.records("", rows))
        | _passed_on(side.schema, side.study, "split")
    )


def of_batch(split: Split | None, findings: list[Finding]) -> Metadata:
    return _compared(split, findings) if split else {}


def of_predictions(frame: pd.DataFrame) -> Metadata:
    """The added columns come last, so those are the ones previewed."""
    shown = frame.iloc[:PREVIEW_ROWS, -grids.SHOWN_COLUMNS :]
    preview = replace(grids.records("", shown.to_dict("records")), header=list(map(str, shown)))
    columns = ((str(name), str(dtype), "") for name, dtype in frame.dtypes.items())
    return display.table("first rows", preview) | display.schema(columns)


def of_served(result: BatchResult) -> Metadata:
    figures = result.model_dump(include={"metric", "score", "estimated_score", "labelled_rows"})
    release = result.release and str(result.release)  # As a number, Dagster would plot it.
    warned = ", ".join(finding.name for finding in result.checks if finding.alarms)
    return display.tidied(
        figures | {"warnings": warned, "release": release, "dagster/row_count": result.rows}
    )


def of_point(store: Store, kind: history.Kind, name: str) -> Metadata:
    """A run's or batch's figures. Dagster plots numeric metadata over time and over partitions."""
    point = history.point_of(store, kind, name)
    if point is None:
        return {}
    most_missing = Counter(point.missing).most_common(PLOTTED_COLUMNS)
    figures = {
        "dagster/row_count": point.rows,
        "missing_rate": point.missing_rate,
        "outlier_rate": point.outlier_rate,
        **{
            f"missing_rate of {one_line(column, 60)}": missing / point.rows
            for column, missing in most_missing
            if missing
        },
    }
    return display.tidied(figures)


def _compared(split: Split, findings: list[Finding]) -> Metadata:
    charts = map(Columns(split).compared, ranked_columns(Result(split, findings)))
    return display.plot(charts) | display.schema(_roles(split.schema, split.study))


def _passed_on(schema: Schema, study: Study, parent: str) -> Metadata:
    return display.lineage(dg.AssetKey([study.name, parent]), {name: [name] for name in schema.columns})


def _roles(schema: Schema, study: Study) -> Iterator[tuple[str, str, str]]:
    declared: dict[str, Sequence[str | None]] = {
        "Orders the split": [study.time],
        "Ignored": study.ignore,
        "Not known at prediction time: never a feature": study.unavailable,
        "Identifier: never a feature": [study.id],
        "Group: stays on one side of the split": [study.group],
        "Target": [study.target],
    }
    roles = {name: role for role, names in declared.items() for name in names}
    for name, column in schema.columns.items():
        usual = "Identifier: never a feature" if column.kind == "identifier" else "Feature"
        yield name, column.kind, roles.get(name, usual)
