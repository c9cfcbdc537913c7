"""Finding rows that are copies of one record, as opposed to rows that merely coincide.

Two rows match when at most one field differs, forgiving letter case, spacing and rounding, and
overlooking identifiers and the group. A match is a copy when chance is a poor explanation for it.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...config import progress
from ...config.study import Study
from ...io.frames import Frame
from ...io.schema import Schema
from ..arrays import Positions, connected, numbered, run_lengths, seen_before
from ..fingerprints import MISSING, Hashes, column_hashes
from .blocking import candidate_pairs, identical_rows
from .coincidence import are_copies
from .fields import Fields, fields_of

DENSE_NEIGHBOURS = 2
"""A row with this many others two edits away lies in a dense region, where one edit proves nothing."""
MOSTLY_COPIES = 0.75
"""Where this share of the identical rows are copies, the rest are taken for copies too."""
MANY_FIELDS, MANY_COPIES = 30, 0.1
"""With so many fields, this share suffices: a sparse row has too few rare values to prove itself a copy."""
FEW_PAIRS = 10_000
"""More pairs are compared a field at a time, as each field rules most of them out."""
FIELDS_AT_ONCE = 16
"""Fewer are compared in this many, as every fetch from a lazy frame has a fixed cost."""


@dataclass(frozen=True)
class Copies:
    record: Positions
    """For each row, a number that it shares with its copies and with no other row. They count up from 0."""
    identical: Positions
    """The same for rows that are equal in all but identifiers, case and spacing, if only by chance."""

    def reordered(self, rows: Positions) -> Copies:
        return Copies(numbered(self.record[rows]), self.identical[rows])


def find_copies(frame: Frame, schema: Schema, study: Study) -> Copies:
    """Which rows of a typed frame are copies. The answer does not depend on the order of the rows."""
    if len(frame) < 2:
        return Copies(np.arange(len(frame)), np.arange(len(frame)))
    labels = [name for name in identifiers(schema, study) if name in frame]
    fields = set(frame) - {*labels, *study.ignore} | ({schema.target} & set(frame))
    with progress.doing("looking for copies"):
        copies = _search(frame, fields - {study.group}, labels)
        if study.group in fields and (seen_before(copies.identical) & ~seen_before(copies.record)).any():
            # Where rows coincide, sharing a group as well may be what tells a copy from a coincidence.
            return Copies(connected(copies.record, _search(frame, fields, labels).record), copies.identical)
        return copies


def identifiers(schema: Schema, study: Study) -> list[str]:
    """The columns that name a row and say nothing about it."""
    return [name for name in sorted(schema.columns) if name == study.id or schema.kind(name) == "identifier"]


def _search(frame: Frame, fields: set[str], labels: list[str]) -> Copies:
    table = fields_of(frame[sorted(fields)])
    identical = identical_rows(table, len(frame))
    repeats = identical != np.arange(len(frame))
    pairs, matches = _matches(table, identical, repeats)
    if not pairs.size:
        return Copies(np.arange(len(frame)), identical)
    keys = table.keys(table.all, np.arange(len(frame)))
    copies = pairs[:, are_copies(table, pairs, matches, keys)]
    copied = np.isin(identical, copies)
    if (copied & repeats).sum() > (
        MANY_COPIES if len(table.all) > MANY_FIELDS else MOSTLY_COPIES
    ) * repeats.sum():
        copied[:] = True
    record = np.arange(len(frame))
    record[copied] = _representatives(copies, keys)[identical[copied]]
    if repeats.any():
        for name in labels:
            record = _joined_by_name(record, identical, column_hashes(frame, name))
    return Copies(numbered(record), identical)


def _matches(table: Fields, identical: Positions, repeats: NDArray[np.bool_]) -> tuple[Positions, Positions]:
    """The pairs that may be copies, and how many rows each stands for. A repeated row is its own pair."""
    repeated, counts = np.unique(identical[repeats], return_counts=True)
    alike, edits = _lookalikes(table, np.flatnonzero(~repeats))
    dense = np.bincount(alike[:, edits > 1].ravel(), minlength=len(identical)) >= DENSE_NEIGHBOURS
    in_dense = (edits == 1) & dense[alike].all(axis=0)
    near = alike[:, (edits <= 1) & ~in_dense]
    one_apart = _unequal_fields(table, alike[:, in_dense]) == 1
    if 2 * counts[dense[repeated]].sum() < one_apart.sum():  # no more than the density would give
        repeated, counts = repeated[~dense[repeated]], counts[~dense[repeated]]
    return np.hstack([[repeated, repeated], near]), np.append(counts, np.ones(near.shape[1], np.intp))


def _lookalikes(table: Fields, rows: Positions) -> tuple[Positions, Positions]:
    """The pairs of `rows` that differ in two fields at most, of shape (2, pairs), and in how many."""
    span = rows.max() + 1
    named = [pairs.min(axis=0) * span + pairs.max(axis=0) for pairs in candidate_pairs(table, rows)]
    pairs = np.array(np.divmod(pd.unique(np.concatenate([rows[:0], *named])), span))
    edits, used = np.zeros(pairs.shape[1], np.intp), 0
    while len(edits) and used < len(table.all):
        more = table.all[used : used + (1 if pairs.size > FEW_PAIRS else FIELDS_AT_ONCE)]
        for field, (a, b) in table.each_at(more, pairs):
            edits += ~field.agree(a, b)
        pairs, edits, used = pairs[:, edits <= 2], edits[edits <= 2], used + len(more)
    return pairs, edits


def _unequal_fields(table: Fields, pairs: Positions) -> Positions:
    """In how many fields each pair differs at all. Rows that are merely close do not explain equal ones."""
    fields = table.all if pairs.size else []
    return sum((a != b for _, (a, b) in table.each_at(fields, pairs)), np.zeros(pairs.shape[1], np.intp))


def _representatives(pairs: Positions, keys: Hashes) -> Positions:
    """For each row, the row that stands for its record: itself or a direct match, so no chain forms."""
    representative = np.arange(len(keys))
    pairs = pairs[:, pairs[0] != pairs[1]]
    while pairs.size:
        rows, links = np.unique(pairs, return_counts=True)
        ranked = rows[np.lexsort((keys[rows], links))]
        rank = np.zeros(len(keys), np.intp)
        rank[ranked] = np.arange(len(rows))
        best = rank.copy()
        np.maximum.at(best, pairs.ravel(), rank[pairs[::-1].ravel()])
        leads = ranked[best[rows]]
        settled = best[leads] == rank[leads]
        representative[rows[settled]] = leads[settled]
        pairs = pairs[:, ~np.isin(pairs, rows[settled]).any(axis=0)]
    return representative


def _joined_by_name(record: Positions, identical: Positions, names: Hashes) -> Positions:
    """Identical rows under one identifier are copies even in a coarse table, unless it names other rows too.

    Numbering that starts again in a second file names unlike rows, and so joins nothing.
    """
    named = names != MISSING
    tied = np.flatnonzero((np.bincount(identical)[identical] > 1) & named)
    rows = pd.DataFrame({"name": names[tied], "identical": identical[tied]})
    if not 2 * rows.duplicated().sum() > (run_lengths(np.sort(names[named])) - 1).clip(0).sum():
        return record
    record = record.copy()
    record[tied] = pd.Series(record[tied]).groupby([rows["name"], rows["identical"]]).transform("min")
    return record
