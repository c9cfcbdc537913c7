"""From a study's typed tables to its two sides."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..errors import InputError
from ..study import Study
from ..tables.fingerprints import row_hashes
from ..tables.raw import Raw
from ..tables.schema import Schema, Table
from .by_chance import split_by_chance
from .by_time import boundary, gap_width, instants
from .ledger import Ledger
from .sides import Split, sides
from .usable import require_usable


def make_split(raw: Raw, ledger: Ledger | None = None) -> tuple[Split, Ledger]:
    """The split, and `ledger` brought up to date with it."""
    study, schema, ledger = raw.study, raw.schema, ledger or Ledger()
    left_out: dict[str, int] = {}

    def keep(frame: pd.DataFrame, wanted: pd.Series | np.ndarray, reason: str) -> pd.DataFrame:
        if wanted.all():
            return frame
        left_out[reason] = left_out.get(reason, 0) + int((~wanted).sum())
        return frame[wanted]

    def labelled(frame: pd.DataFrame, name: str) -> pd.DataFrame:
        frame = keep(frame, frame[study.target].notna(), "no target")
        if frame.empty:
            raise InputError(f"The target {study.target!r} is empty in every row of the {name}.")
        return frame

    frame = labelled(raw.table.frame, "table")
    if raw.given_test:
        method = "given"
        train, test = frame, labelled(raw.given_test.frame, "test table")
        if study.time:
            instants(train, study)
    elif study.time:
        method = "time"
        frame = _in_fixed_order(keep(frame, frame[study.time].notna(), "no time"), study)
        times = instants(frame, study)
        start = boundary(times, study, ledger.boundary)
        ledger, past = Ledger(boundary=start), times < start
        train = keep(frame[past], times[past] < start - gap_width(frame, study), "in the gap")
        test = frame[~past]
        if study.group:
            seen = test[study.group].isin(train[study.group].dropna())
            test = keep(test, ~seen, "group already in training")
    else:
        method = "group" if study.group else "random"
        frame = _in_fixed_order(frame, study)
        in_test, ledger = split_by_chance(frame, schema, study, ledger)
        train, test = frame[~in_test], frame[in_test]

    split = assemble(
        raw, schema if raw.given_test else schema.narrowed_to(train, study), train, test, method, left_out
    )
    require_usable(split)
    return replace(split, boundary=ledger.boundary), ledger


def assemble(
    raw: Raw, schema: Schema, train: pd.DataFrame, test: pd.DataFrame, method: str, left_out: dict[str, int]
) -> Split:
    """The split of `raw` into these rows, typed by `schema`."""
    if schema != raw.schema:
        train, test = (schema.apply(side).frame.set_axis(side.index) for side in (train, test))
    notes = {name: table.notes for name, table in tables_of(raw).items()}
    return Split(*sides(train, test, schema, raw.study), method, notes, left_out)


def tables_of(raw: Raw) -> dict[str, Table]:
    return {"source": raw.table} | ({"test": raw.given_test} if raw.given_test else {})


def _in_fixed_order(frame: pd.DataFrame, study: Study) -> pd.DataFrame:
    """An order that depends on the values alone, so that shuffling the file changes no result."""
    hashes = row_hashes(frame)
    return frame.iloc[
        np.lexsort((hashes, instants(frame, study))) if study.time else hashes.argsort(kind="stable")
    ]
