from collections.abc import Iterator

import numpy as np

from ..data.profile import Profile
from ..data.splitting.split import COPIES
from ..io.schema import Notes
from .check import Fault, Outcome, check
from .finding import Status
from .wording import quoted

LONGEST_QUOTE = 30
"""In characters, since an unreadable cell may hold a whole paragraph."""
EXPECTED_REASONS = {"in the gap", COPIES}
"""Rows left out because the study asked for it."""
FEW_LEFT_OUT = 0.25
"""A smaller share of rows without a target or time is usual, and only a note."""


@check(
    "table",
    measure="share of rows",
    remedy="Mend the cells at their source, or waive the check if such rows are expected. A column's kind is "
    "set under `kinds`, and how numbers, dates and missing values are written under `read`.",
    on_batches=True,
)
def schema(profile: Profile, *, max_unreadable: float = 0.5) -> Outcome:
    """Guards against losing data unawares while it is read: cells that do not fit their column, infinities,
    columns that the training table lacks, and rows that could not be used.

    Column kinds are learned once and applied to every later table. A cell that does not fit, or is infinite,
    is counted here and then treated as missing. In a batch, a feature with more than `max_unreadable` of its
    rows unreadable fails, since predictions would rest on filled-in values.
    """
    split = profile.split
    read = {key: notes for key, notes in split.notes.items() if key == "test" or not profile.is_batch}
    faults = [
        fault for key, notes in read.items() for fault in _of_table(profile, key, notes, max_unreadable)
    ]
    total = sum(notes.rows for notes in read.values())
    for reason, count in split.left_out.items():
        if reason not in EXPECTED_REASONS and not profile.is_batch:
            named = {"no target": profile.schema.target, "no time": profile.study.time}.get(reason)
            message = f"{count:,} of {total:,} rows are left out of fitting and scoring: {reason}."
            share = count / max(total, 1)
            status: Status = "note" if share < FEW_LEFT_OUT else "warn"
            faults.append(Fault(message, [named] if named else [], share, FEW_LEFT_OUT, status, kind=reason))
    summary = (
        f"Every cell of {total:,} rows and {len(profile.schema.columns):,} columns fits its column's kind."
    )
    return Outcome(faults, summary, details={"left_out": dict(split.left_out)})


def _of_table(profile: Profile, key: str, notes: Notes, max_unreadable: float) -> Iterator[Fault]:
    split, study = profile.split, profile.study
    where = "" if key == "source" else f" of the {'batch' if profile.is_batch else 'test table'}"
    unused = {*study.ignore, *study.unavailable}
    in_train = key == "source"
    in_test = key == "test" or "test" not in split.notes
    for name, cells in notes.unreadable.items():
        if cells and name not in unused:
            share = len(cells) / notes.rows
            examples = quoted([text[:LONGEST_QUOTE] for text in dict.fromkeys(cells.values())])
            fatal = profile.is_batch and name in split.train.features and share > max_unreadable
            yield Fault(
                f"{name} cannot be read as a {profile.schema.kind(name)} in {len(cells):,} of the "
                f"{notes.rows:,} rows{where}, where it counts as missing: {examples}.",
                [name],
                share,
                max_unreadable if fatal else None,
                "fail" if fatal else "warn",
                kind="unreadable",
                train_rows=np.flatnonzero(split.train.frame.index.isin(list(cells))) if in_train else (),
                test_rows=np.flatnonzero(split.test.frame.index.isin(list(cells))) if in_test else (),
            )
    for name, count in notes.infinite.items():
        if count and name not in unused:
            message = f"{name} is infinite in {count:,} of the {notes.rows:,} rows{where}, read as missing."
            yield Fault(message, [name], count / notes.rows, kind="infinite")
    if skipped := notes.how.get("ragged lines (skip)"):
        yield Fault(f"Lines{where} with the wrong number of cells were skipped: {skipped}.", kind="ragged")
    for name in notes.extra:
        yield Fault(
            f"The column {name}{where} is not in the training table, and was left out.", [name], kind="extra"
        )
