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
from .coincidence import beyond_chance, evidence
from .fingerprints import Hashes
from .matching import Field, Rows, extended
from .schema import Schema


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
    near = _near_matches(fields, np.flatnonzero(identical == everyone))
    if len(repeated) or near.size:
        keys = np.zeros(len(frame), np.uint64)
        for field in fields:
            keys = extended(keys, field.values)
        pairs = np.hstack([[repeated, repeated], near])
        matches = np.append(repeats[repeated], np.ones(near.shape[1], np.intp))
        copies = pairs[:, beyond_chance(evidence(fields, pairs, keys), matches, len(frame))]
        record = np.where(np.isin(identical, copies), _hubs(copies, keys)[identical], everyone)
        for name in labels:
            record = _joined_by_name(record, identical, frame[name])
    return Copies(pd.factorize(record)[0], identical)


def _near_matches(fields: Sequence[Field], rows: Rows) -> Rows:
    """The pairs of `rows` that differ in one field at most, as an array of shape (2, pairs)."""
    found = [np.empty((2, 0), np.intp)]
    if len(fields) > 1:
        found.extend(candidate_pairs(fields, rows))
    pairs = np.hstack(found)
    edits = np.zeros(pairs.shape[1], np.int8)
    for field in fields:
        if not len(edits):
            break
        edits += ~field.agree(*field.values[pairs])
        pairs, edits = pairs[:, edits <= 1], edits[edits <= 1]
    span = rows.max() + 1
    return np.array(np.divmod(np.unique(pairs.min(axis=0) * span + pairs.max(axis=0)), span))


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
