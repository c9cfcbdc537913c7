"""From a study's typed tables to its two sides."""

from dataclasses import replace

import numpy as np

from ...config import progress
from ...config.errors import InputError
from ...config.study import Study
from ...io.frames import Frame, is_missing, stacked, without_unused_levels
from ...io.raw import Raw
from ...io.schema import Table
from ..cleaning import cleaned
from ..duplicates.copies import find_copies
from ..fingerprints import row_hashes
from ..relearning import learned_from, read_otherwise, under
from .at_random import split_at_random
from .by_time import boundary, gap_width, instants, is_credible
from .ledger import Earlier, Ledger
from .repeats import exact_copies
from .sides import Side, Split, Train, sides
from .structure import Structure
from .units import joined
from .usable import require_usable

COPIES = "copies"
"""Why `clean.drop_copies` leaves a row out."""


@progress.doing("choosing the test rows")
def make_split(
    raw: Raw, ledger: Ledger | None = None, earlier: Earlier = list, inferred: Structure | None = None
) -> tuple[Split, Ledger]:
    """The split, and `ledger` brought up to date with it."""
    raw = structured(raw, inferred)
    study, schema, ledger = raw.study, raw.schema, ledger or Ledger()
    left_out: dict[str, int] = {}

    def keep(frame: Frame, wanted: np.ndarray, reason: str) -> Frame:
        if wanted.all():
            return frame
        left_out[reason] = left_out.get(reason, 0) + int((~wanted).sum())
        return frame[wanted]

    def labelled(frame: Frame, name: str) -> Frame:
        if study.target:
            frame = keep(frame, ~is_missing(frame, study.target), "no target")
        if not len(frame):
            raise InputError(f"The target {study.target!r} is empty in every row of the {name}.")
        return frame

    frame, copies = labelled(raw.table.frame, "table"), None
    if not study.target:
        method = "none"
        train, test = _in_fixed_order(frame, study), frame.take(np.arange(0))
    elif raw.given_test:
        method = "given"
        train, test = frame, labelled(raw.given_test.frame, "test table")
        if study.time:
            instants(train, study)
    elif study.is_ordered:
        method = "time"
        frame = _in_fixed_order(keep(frame, ~np.isnan(instants(frame, study)), "no time"), study)
        times = instants(frame, study)
        start = boundary(times, study, ledger.boundary, earlier)
        if is_credible(start, times, study):
            ledger = Ledger(boundary=start)
        past = times < start
        train = keep(frame[past], times[past] < start - gap_width(schema, study), "in the gap")
        test = frame[~past]
    else:
        method = "group" if study.is_grouped else "random"
        frame = _in_fixed_order(frame, study)
        if not study.repeats_are_real:
            copies = find_copies(frame, schema, study)
        records = copies.record if copies else None
        if study.split.by == "runs":
            runs = Side(frame, schema, study).groups
            records = runs if records is None else joined(runs, records)
        in_test, ledger = split_at_random(frame, schema, study, ledger, records, earlier)
        train, test = frame[~in_test], frame[in_test]
        copies = copies and copies.reordered(np.argsort(in_test, kind="stable"))

    changed: list[str] = []
    if study.target and not raw.given_test:
        learned = learned_from(raw, train.index)
        changed = read_otherwise(raw, learned)
        raw = under(raw, learned, changed)
        if changed or learned.dtypes != schema.dtypes:
            again = (_in_fixed_order(raw.table.frame.take(side.index), study) for side in (train, test))
            train, test = (keep(side, ~is_missing(side, study.target), "no target") for side in again)
            copies = None
    split = assemble(raw, train, test, method, left_out)
    if study.clean.drop_copies and not study.repeats_are_real:
        kept = np.split(~exact_copies(split), [len(train)])
        train, test = (keep(side, rows, COPIES) for side, rows in zip((train, test), kept, strict=True))
        split = assemble(raw, train, test, method, left_out)
    split = replace(
        split,
        boundary=ledger.boundary,
        known_copies=None if study.clean else copies,
        read_otherwise=changed,
        inferred=inferred,
    )
    if study.target:
        require_usable(split)
    return split, ledger


def assemble(raw: Raw, train: Frame, test: Frame, method: str, left_out: dict[str, int]) -> Split:
    """The split of `raw` into these rows. They are cleaned only now, so that a new rule moves no row."""
    train, test = (cleaned(side, raw.study.clean) for side in (train, test))
    notes = {name: table.notes for name, table in tables_of(raw).items()}
    return Split(*sides(train, test, raw.schema, raw.study), method, notes, left_out)


def structured(raw: Raw, inferred: Structure | None) -> Raw:
    return replace(raw, study=inferred.applied_to(raw.study)) if inferred else raw


def whole_table(raw: Raw, split: Split) -> Side:
    """Every row, read and cleaned as the split's are: also those in the gap, or without a target."""
    frame = under(raw, split.schema, split.read_otherwise).table.frame
    if raw.given_test:
        frame = stacked(frame, raw.given_test.frame)
    frame = cleaned(frame, split.study.clean)
    if COPIES in split.left_out:
        whole = Split(*sides(frame, frame.take(np.arange(0)), split.schema, split.study), split.method)
        frame = frame[~exact_copies(whole)]
    return Side(frame, split.schema, split.study, engine=split.train.engine)


def all_rows(raw: Raw, split: Split) -> Train:
    """Both sides and the gap between them, for a model that will never be scored on any of these rows."""
    frame = whole_table(raw, split).frame
    y = frame[split.schema.target]
    known = y.isin(split.train.y.cat.categories) if y.dtype == "category" else y.notna()
    if split.method == "time":
        known &= ~np.isnan(instants(frame, split.study))
    frame = _in_fixed_order(frame[known.to_numpy()], split.study)
    return replace(split.train, frame=without_unused_levels(frame))


def tables_of(raw: Raw) -> dict[str, Table]:
    return {"source": raw.table} | ({"test": raw.given_test} if raw.given_test else {})


def _in_fixed_order(frame: Frame, study: Study) -> Frame:
    """An order that depends on the values alone, so that shuffling the file changes no result."""
    hashes = row_hashes(frame)
    return frame.take(
        np.lexsort((hashes, instants(frame, study))) if study.is_ordered else hashes.argsort(kind="stable")
    )
