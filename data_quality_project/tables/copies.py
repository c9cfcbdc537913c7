"""Finding rows that are copies of one record, as opposed to rows that merely coincide.

Two rows match when at most one field differs, forgiving letter case, spacing and rounding, and
overlooking identifiers. A match is a copy when chance is a poor explanation for it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..study import Study
from .blocking import candidate_pairs, identical_rows
from .coincidence import beyond_chance
from .fingerprints import Hashes
from .matching import Field, Rows, extended
from .schema import Schema

CROWD = 2
"""A row with this many others just two edits away is in a crowd, where one edit away proves nothing."""
MOSTLY = 0.75
"""Where this share of the identical rows are copies, the rest get no benefit of the doubt."""


@dataclass(frozen=True)
class Copies:
    record: Rows
    """For each row, a number that it shares with its copies and with no other row."""
    identical: Rows
    """The same for rows that are equal in all but identifiers, case and spacing, if only by chance."""


def find_copies(frame: pd.DataFrame, schema: Schema, study: Study) -> Copies:
    """Which rows of a typed frame are copies. The answer does not depend on the order of the rows."""
    record = everyone = np.arange(len(frame))
    if len(frame) < 2:
        return Copies(record, everyone)
    labels = [n for n in sorted(frame) if n == study.id or schema.kind(n) == "identifier"]
    fields = [Field(frame[n]) for n in sorted(set(frame) - {*labels, *study.ignore} | {schema.target})]
    identical = identical_rows(fields, len(frame))
    repeats = np.bincount(identical) - 1
    repeated = np.flatnonzero(repeats > 0)
    alike, edits = _lookalikes(fields, np.flatnonzero(identical == everyone))
    crowded = np.bincount(alike[:, edits > 1].ravel(), minlength=len(frame)) >= CROWD
    in_crowd = (edits == 1) & crowded[alike].all(axis=0)
    near = alike[:, (edits <= 1) & ~in_crowd]
    one_apart = _unequal_fields(fields, alike[:, in_crowd]) == 1
    if 2 * repeats[repeated[crowded[repeated]]].sum() < one_apart.sum():  # no more than crowding would give
        repeated = repeated[~crowded[repeated]]
    if len(repeated) or near.size:
        keys = np.zeros(len(frame), np.uint64)
        for field in fields:
            keys = extended(keys, field.values)
        pairs = np.hstack([[repeated, repeated], near])
        matches = np.append(repeats[repeated], np.ones(near.shape[1], np.intp))
        copies = pairs[:, beyond_chance(fields, pairs, matches, keys)]
        copied = np.isin(identical, copies)
        if (copied & (identical != everyone)).sum() > MOSTLY * repeats.clip(0).sum():
            copied[:] = True
        record = np.where(copied, _hubs(copies, keys)[identical], everyone)
        for name in labels:
            record = _joined_by_name(record, identical, frame[name])
    return Copies(pd.factorize(record)[0], identical)


def _lookalikes(fields: Sequence[Field], rows: Rows) -> tuple[Rows, Rows]:
    """The pairs of `rows` that differ in two fields at most, of shape (2, pairs), and in how many."""
    pairs, span = np.hstack([np.empty((2, 0), np.intp), *candidate_pairs(fields, rows)]), rows.max() + 1
    pairs = np.array(np.divmod(pd.unique(pairs.min(axis=0) * span + pairs.max(axis=0)), span))
    edits = np.zeros(pairs.shape[1], np.intp)
    for field in fields:
        if not len(edits):
            break
        edits += ~field.agree(*field.values[pairs])
        pairs, edits = pairs[:, edits <= 2], edits[edits <= 2]
    return pairs, edits


def _unequal_fields(fields: Sequence[Field], pairs: Rows) -> Rows:
    """In how many fields each pair differs at all. Rows that are merely close do not explain equal ones."""
    return np.sum([np.not_equal(*field.values[pairs]) for field in fields if pairs.size], axis=0)


def _hubs(pairs: Rows, keys: Hashes) -> Rows:
    """For each row, the row that stands for its record: itself or a direct match, so no chain forms."""
    hub = np.arange(len(keys))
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
        hub[rows[settled]] = leads[settled]
        pairs = pairs[:, ~np.isin(pairs, rows[settled]).any(axis=0)]
    return hub


def _joined_by_name(record: Rows, identical: Rows, names: pd.Series) -> Rows:
    """Identical rows under one identifier are copies even in a coarse table, unless it names other rows too.

    Numbering that starts again in a second file names unlike rows, and so joins nothing.
    """
    tied = np.flatnonzero((np.bincount(identical)[identical] > 1) & names.notna())
    rows = pd.DataFrame({"name": names.iloc[tied].to_numpy(), "identical": identical[tied]})
    if not 2 * rows.duplicated().sum() > names.dropna().duplicated().sum():
        return record
    record = record.copy()
    record[tied] = pd.Series(record[tied]).groupby([rows["name"], rows["identical"]]).transform("min")
    return record
