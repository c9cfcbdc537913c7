"""Applying the study file's expectations to each table that the study read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial, reduce

import pandas as pd

from ..cluster.frames import gap_counts, gathered, stacked
from ..errors import InputError
from ..splitting.sides import Side
from ..tables.profile import Profile
from ..tables.schema import Notes, Schema
from .by_parts import combined, verdict_on
from .forms import TYPE_RULES, presented, type_verdict
from .rule import Rule, Verdict

DEPENDS_ON_SIZE = re.compile("row_count|column_sum|unique_value|contain_set|equal_set")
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
    if not rules:
        return
    from . import library

    for subject in subjects(profile):
        for rule in rules:
            if _applies(rule, subject, profile, library.judges_each_row(rule.type)):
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


def _applies(rule: Rule, subject: Subject, profile: Profile, by_row: bool) -> bool:
    if subject.is_source:
        return True
    if DEPENDS_ON_SIZE.search(rule.type):
        return False
    if rule.concerns_table:
        return True
    optional = _optional(profile).intersection(rule.columns)
    rows = min(profile.test[name].present for name in rule.columns)
    if "null" in rule.type and not optional:
        rows = len(profile.split.test)
    if not profile.is_batch:
        return rows > 0
    if "null" in rule.type and optional:
        return False
    by_value = by_row or rule.type in (*TYPE_RULES, "expect_column_distinct_values_to_be_in_set")
    return rows >= (1 if by_value else FEWEST_FOR_A_SUMMARY)


def _verdict(rule: Rule, subject: Subject, profile: Profile) -> Verdict:
    from . import library

    schema, notes = profile.schema, subject.notes
    if rule.concerns_table:
        rows = notes.rows if "row_count" in rule.type else 0
        columns = [] if rows else [*schema.columns, *notes.extra]
        return library.validate(rule, pd.DataFrame(False, range(rows), columns or ["row"]))
    first, optional = (
        rule.columns[0],
        list(_optional(profile).intersection(rule.columns) if profile.is_batch else ()),
    )
    frame = reduce(stacked, (side.frame[rule.columns] for side in subject.sides))
    if rule.type in TYPE_RULES:
        unreadable = list(notes.unreadable.get(first, {}))
        return verdict_on(frame, rule, lambda part: type_verdict(rule, part[first], schema, unreadable))
    gaps = gap_counts(frame)
    if "null" not in rule.type:
        if (gaps == len(frame)).any():
            return Verdict(held=False, observed="no values at all")
        return verdict_on(frame, rule, lambda part: validated(rule, schema, part.dropna(subset=optional)))
    verdicts = [verdict_on(frame, rule, partial(validated, rule, schema))]
    # Rows without a target or a time are on neither side, but their gaps count.
    if (lost := notes.missing.get(first, 0) - int(gaps[first])) > 0:
        verdicts.append(validated(rule, schema, gathered(frame.take([0])).reindex(range(-lost, 0))))
    return combined(rule, verdicts)


def validated(rule: Rule, schema: Schema, frame: pd.DataFrame) -> Verdict:
    from . import library

    return library.validate(rule, presented(rule, frame, schema))
