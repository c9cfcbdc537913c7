"""Applying the study file's expectations to each table that the study read."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from ...config.errors import InputError
from ...data.profile import Profile
from ...data.splitting.sides import Side, stack
from ...io.schema import Notes, Schema
from .by_parts import combined, verdict_on
from .forms import presented, type_verdict
from .rule import Rule, Trait, Verdict

MIN_SUMMARY_ROWS = 30
"""The mean of a smaller batch, or the like, is too noisy to stop a run on."""


@dataclass(frozen=True)
class Input:
    """One table as it was read. Its sides are put together again, so that `unique` means across both."""

    name: str
    sides: list[Side]
    notes: Notes
    is_source: bool = False


def _inputs(profile: Profile) -> list[Input]:
    split = profile.split
    source = split.notes.get("source") or Notes(rows=len(split.train))
    if split.method not in ("given", "batch"):
        return [Input("the table", [split.train, split.test], source, is_source=True)]
    name = "the batch" if profile.is_batch else "the test table"
    second = Input(name, [split.test], split.notes.get("test") or Notes(rows=len(split.test)))
    if profile.is_batch:
        return [second]
    return [Input("the training table", [split.train], source, is_source=True), second]


def judge(profile: Profile, rules: list[Rule]) -> Iterator[tuple[Rule, Input, Verdict]]:
    """Raises `InputError` if a rule cannot be applied."""
    for table in _inputs(profile):
        for rule in rules:
            if _applies(rule, table, profile):
                try:
                    verdict = _verdict(rule, table, profile)
                except ValueError as error:
                    verdict = Verdict(held=False, error=str(error))
                if verdict.error:
                    on = "" if rule.concerns_table else f" to {' and '.join(rule.columns)}"
                    raise InputError(
                        f"expectations: {rule} cannot be applied{on}: {verdict.error.rstrip('.')}."
                    )
                yield rule, table, verdict


def _optional(profile: Profile) -> set[str]:
    """The columns that a test table or a batch need not have."""
    study = profile.study
    return {*study.ignore, *study.unavailable, *([study.target] if profile.is_batch else [])}


def _applies(rule: Rule, table: Input, profile: Profile) -> bool:
    """Every rule applies to the source. A test table or a batch is smaller, and may lack columns."""
    if rule.only and rule.only != ("batches" if profile.is_batch else "source" if table.is_source else None):
        return False
    if table.is_source:
        return True
    if rule.has(Trait.DEPENDS_ON_SIZE) and not rule.only:
        return False
    if rule.concerns_table:
        return True
    optional = _optional(profile).intersection(rule.columns)
    rows = min(profile.test[name].present for name in rule.columns)
    if rule.has(Trait.ON_MISSING) and not optional:
        rows = len(profile.split.test)
    if not profile.is_batch:
        return rows > 0
    if rule.has(Trait.ON_MISSING) and optional:
        return False
    return rows >= (1 if rule.has(Trait.JUDGES_ONE_ROW) else MIN_SUMMARY_ROWS)


def _verdict(rule: Rule, table: Input, profile: Profile) -> Verdict:
    from . import library

    schema, notes = profile.schema, table.notes
    # A rule on the table's shape needs no cells, so a frame of that shape stands in.
    if rule.has(Trait.ON_ROW_COUNT):
        return library.validate(rule, pd.DataFrame(False, range(notes.rows), ["row"]))
    if rule.has(Trait.ON_HEADER):
        return library.validate(rule, pd.DataFrame(False, range(0), [*schema.columns, *notes.extra]))
    first = rule.columns[0]
    optional = list(_optional(profile).intersection(rule.columns)) if profile.is_batch else []
    rows = stack(table.sides, rule.columns)
    if rule.has(Trait.ON_TYPE):
        unreadable = list(notes.unreadable.get(first, {}))
        return verdict_on(rows, rule, lambda part: type_verdict(rule, part[first], schema, unreadable))
    if rule.has(Trait.ON_MISSING):
        return _verdict_on_missing(rule, rows, schema, notes)
    if (rows.missing_counts() == len(rows)).any():
        return Verdict(held=False, observed="no values at all")
    return verdict_on(rows, rule, lambda part: validated(rule, schema, part.dropna(subset=optional)))


def _verdict_on_missing(rule: Rule, rows: Side, schema: Schema, notes: Notes) -> Verdict:
    """Rows without a target or a time are on neither side, but they count, so stand-ins are judged."""
    from . import library

    [name] = rule.columns

    def on_stand_ins(count: int, missing: int) -> Verdict:
        cells = np.where(np.arange(count) < missing, np.nan, 0.0)
        return library.validate(rule, pd.DataFrame({name: cells}, range(-count, 0)))

    missing = notes.missing.get(name, 0)
    if not rule.has(Trait.ROW_BY_ROW):
        return on_stand_ins(notes.rows, missing)
    verdicts = [verdict_on(rows, rule, partial(validated, rule, schema))]
    if notes.rows > len(rows):
        verdicts.append(on_stand_ins(notes.rows - len(rows), missing - int(rows.missing_counts()[name])))
    return combined(rule, verdicts)


def validated(rule: Rule, schema: Schema, frame: pd.DataFrame) -> Verdict:
    from . import library

    return library.validate(rule, presented(rule, frame, schema))
