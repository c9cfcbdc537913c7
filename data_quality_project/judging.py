"""Judging predictions that were made elsewhere, with the interval and the checks of our own."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .checks.catalog import checks_of, table_checks
from .checks.runner import run_check, run_checks
from .config.errors import InputError
from .config.settings import renamer
from .config.study import Study
from .data.profile import Profile
from .data.splitting.sides import Holdout, Split
from .data.splitting.split import assemble, make_split
from .evaluation.evaluate import evaluation_of
from .evaluation.scored import Scored
from .evaluation.stated import Stated
from .io.engine import Source
from .io.frames import gathered, plain
from .io.raw import Raw, read_raw
from .io.reading import read_cells
from .reporting.result import Result

UNKNOWN = (
    "The model was fitted elsewhere. Whether it, or a step or choice before it, saw these test rows cannot "
    "be known here, and would make the score too good."
)
NO_TRAINING_ROWS = (
    "Without its training rows, copies of them cannot be left out, and the baseline is of these rows."
)
NO_BACKTEST = (
    "The interval is for this period. It does not allow for how the score moves from one to the next."
)


def judge(study: Study, source: Source, test: Source | None, predictions: Any, pipeline: Any) -> Result:
    """`predictions` are for the rows of `test`, or of `source` if there is none; or they name its columns."""
    if not study.target or (predictions is not None and pipeline is not None):
        raise InputError("To judge a model, give its `target`, and either `predictions` or `pipeline`.")
    scored_table, names = source if test is None else test, _column_names(predictions)
    if names:
        predictions = _columns(scored_table, names, study)
    raw = _without(read_raw(study, source, test), list(predictions) if names else [])
    split = make_split(raw)[0] if raw.given_test else _one_side(raw)
    checks = [check for check in table_checks(study) if raw.given_test or check.stage == "table"]
    findings = run_checks(checks, Profile(split), split)
    if not raw.given_test:
        split = replace(split, test=Holdout(split.train.frame, split.schema, split.study))
    if any(finding.blocks for finding in findings):
        return Result(split, findings)

    table = (raw.given_test or raw.table).frame
    if pipeline is None:
        stated = Stated.of(predictions, split)
    else:
        is_file = isinstance(scored_table, str | Path)
        rows = plain(gathered(table)) if is_file else _as_given(scored_table, study)
        stated = Stated.by(pipeline, rows, split.schema)
    if len(stated) != len(table):
        raise InputError(
            f"predictions: there are {len(stated):,}, and the test table has {len(table):,} rows."
        )
    scored = _scored(stated, split)
    for check in checks_of(study):
        if check.stage == "score":
            findings.append(run_check(check, scored, split, earlier=findings))
    return Result(split, findings, scored.evaluation.model_dump(mode="json"))


def _scored(stated: Stated, split: Split) -> Scored:
    has_classes_only = split.schema.task != "regression" and stated.proba is None
    if has_classes_only and not split.study.metric:
        split = replace(
            split, train=replace(split.train, study=split.study.with_(metric="balanced_accuracy"))
        )
    predictions, threshold = stated.lined_up(split)
    result = evaluation_of(predictions.weighted(split.test.weights), split)
    notes = [
        UNKNOWN,
        split.method == "scored" and NO_TRAINING_ROWS,
        split.study.is_ordered and NO_BACKTEST,
        stated.reading,
    ]
    update = {"threshold": threshold, "notes": [*filter(None, notes), *result.notes]}
    return Scored(
        split,
        None,
        None,
        result.model_copy(update=update | ({"calibration": None} if has_classes_only else {})),
    )


def _as_given(table: Any, study: Study) -> pd.DataFrame:
    """The user's pipeline gets a pandas frame untouched, with the names and types that it was fitted on."""
    return table if isinstance(table, pd.DataFrame) else read_cells(table, study.read).frame


def _column_names(predictions: Any) -> list[str]:
    """One name, or a few that differ. A list of predicted classes has repeats."""
    if isinstance(predictions, str):
        return [predictions]
    is_words = isinstance(predictions, list | tuple) and all(isinstance(name, str) for name in predictions)
    return list(predictions) if is_words and len(set(predictions)) == len(predictions) else []


def _columns(table: Source, names: list[str], study: Study) -> pd.DataFrame:
    """Numbers are read as the file writes them. Classes stay as they are spelled."""
    cells = read_cells(table, study.read, study.folder).frame
    names = [renamer(list(cells))(name, "predictions") for name in names]
    typed = read_raw(Study.of(source="", read=study.read, folder=study.folder), table)
    return pd.DataFrame(
        {n: typed.table.frame[n] if typed.schema.kind(n) == "number" else cells[n] for n in names}
    )


def _without(raw: Raw, names: list[str]) -> Raw:
    """The columns of predictions are neither features nor a fault of the test table."""
    if test := raw.given_test:
        extra = [name for name in test.notes.extra if name not in names]
        test = test._replace(notes=test.notes.model_copy(update={"extra": extra}))
    ignored = [*raw.study.ignore, *(name for name in names if name in raw.schema.columns)]
    return replace(raw, given_test=test, study=raw.study.with_(ignore=ignored))


def _one_side(raw: Raw) -> Split:
    frame = raw.table.frame[raw.table.frame[raw.study.target].notna().to_numpy()]
    return assemble(raw, frame, frame.take(np.arange(0)), "scored", {})
