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

FEWEST_FOR_A_SUMMARY = 30
"""The mean of a smaller batch, or the like, is too noisy to stop a run on."""


@dataclass(frozen=True)
class Subject:
    """One table as it was read. Its sides are put together again, so that `unique` means across both."""

    name: str
    sides: list[Side]
    notes: Notes
    is_source: bool = False


def subjects(profile: Profile) -> list[Subject]:
    split = profile.split
    source = split.notes.get("source") or Notes(rows=len(split.train))
    if split.method not in ("given", "batch"):
        return [Subject("the table", [split.train, split.test], source, is_source=True)]
    name = "the batch" if profile.is_batch else "the test table"
    second = Subject(name, [split.test], split.notes.get("test") or Notes(rows=len(split.test)))
    return (
        [second] if profile.is_batch else [Subject("the training table", [split.train], source, True), second]
    )


def judge(profile: Profile, rules: list[Rule]) -> Iterator[tuple[Rule, Subject, Verdict]]:
    """Raises `InputError` if a rule cannot be applied."""
    for subject in subjects(profile):
        for rule in rules:
            if _applies(rule, subject, profile):
                try:
                    verdict = _verdict(rule, subject, profile)
                except ValueError as error:
                    verdict = Verdict(held=False, error=str(error))
                if verdict.error:
                    on = f" to {' and '.join(rule.columns)}" * (not rule.concerns_table)
                    raise InputError(
                        f"expectations: {rule} cannot be applied{on}: {verdict.error.rstrip('.')}."
                    )
                yield rule, subject, verdict


def _optional(profile: Profile) -> set[str]:
    """The columns that a test table or a batch need not have."""
    study = profile.study
    return {*study.ignore, *study.unavailable, *([study.target] if profile.is_batch else [])}


def _applies(rule: Rule, subject: Subject, profile: Profile) -> bool:
    if subject.is_source:
        return True
    if rule.has(Trait.DEPENDS_ON_SIZE):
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
    return rows >= (1 if rule.has(Trait.JUDGES_ONE_ROW) else FEWEST_FOR_A_SUMMARY)


def _verdict(rule: Rule, subject: Subject, profile: Profile) -> Verdict:
    from . import library

    schema, notes = profile.schema, subject.notes
    if rule.concerns_table:
        rows = notes.rows if rule.has(Trait.ON_ROW_COUNT) else 0
        columns = [] if rows else [*schema.columns, *notes.extra]
        return library.validate(rule, pd.DataFrame(False, range(rows), columns or ["row"]))
    first, optional = (
        rule.columns[0],
        list(_optional(profile).intersection(rule.columns) if profile.is_batch else ()),
    )
    table = stack(subject.sides, rule.columns)
    if rule.has(Trait.ON_TYPE):
        unreadable = list(notes.unreadable.get(first, {}))
        return verdict_on(table, rule, lambda part: type_verdict(rule, part[first], schema, unreadable))
    if rule.has(Trait.ON_MISSING):
        return _verdict_on_missing(rule, table, schema, notes)
    if (table.missing_counts() == len(table)).any():
        return Verdict(held=False, observed="no values at all")
    return verdict_on(table, rule, lambda part: validated(rule, schema, part.dropna(subset=optional)))


def _verdict_on_missing(rule: Rule, table: Side, schema: Schema, notes: Notes) -> Verdict:
    """Rows without a target or a time are on neither side, but they count, so blanks and zeros stand in."""
    from . import library

    [name] = rule.columns

    def on_stand_ins(rows: int, missing: int) -> Verdict:
        cells = np.where(np.arange(rows) < missing, np.nan, 0.0)
        return library.validate(rule, pd.DataFrame({name: cells}, range(-rows, 0)))

    missing = notes.missing.get(name, 0)
    if not rule.has(Trait.ROW_BY_ROW):
        return on_stand_ins(notes.rows, missing)
    verdicts = [verdict_on(table, rule, partial(validated, rule, schema))]
    if notes.rows > len(table):
        verdicts.append(on_stand_ins(notes.rows - len(table), missing - int(table.missing_counts()[name])))
    return combined(rule, verdicts)


def validated(rule: Rule, schema: Schema, frame: pd.DataFrame) -> Verdict:
    from . import library

    return library.validate(rule, presented(rule, frame, schema))
