"""Finding the rows of an earlier split in today's table, after an export has rewritten some columns.

A counter is renumbered, UUIDs are made afresh, a timestamp moves on. No column is taken to be stable for
its name or its role: the two tables show which ones are.
"""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import compress

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...io.frames import Frame, by_parts, gathered, stacked
from ..duplicates.copies import identifiers
from ..fingerprints import Hashes, cell_hashes, numbered_ties, repeated, row_hashes
from .sides import Positions, Split
from .strata import NEW, TEST, TRAIN, Marks

SAMPLE_ROWS = 100
"""Which columns changed is judged from this many rows, each compared with every unclaimed earlier row."""
CHUNK_ROWS = 4096
"""Earlier rows are compared this many at a time, which stays within the processor's cache."""
MOST_KEYS = 3
"""Each set of columns that is tried costs a pass over both tables."""
STANDARD_ERRORS = 3
"""How far the share of matching rows must lie above that of unrelated rows."""


def sides_in(earlier: Split, frame: Frame, changed: list[str] | None = None) -> Marks:
    """The side that each row of `frame` had in `earlier`, or `NEW`.

    Beside identifiers, only the `changed` columns may differ; by default, whichever are seen to.
    """
    shared = [name for name in frame if name in earlier.train.frame]
    labels = [name for name in identifiers(earlier.schema, earlier.study) if name in shared]
    content = [name for name in shared if name not in labels]
    if not content:
        return np.full(len(frame), NEW, np.int8)
    pairing = _Pairing(stacked(earlier.train.frame[shared], earlier.test.frame[shared]), frame[shared])
    pairing.pair_by(shared)
    for label in labels:
        if pairing.is_open and pairing.names_the_same_rows(label, content):
            pairing.pair_by([label])
    if labels:
        pairing.pair_by(content)
    if pairing.is_open:
        given = [[name for name in content if name not in changed]] if changed else None
        for columns in filter(None, given or pairing.stable_columns(content)):
            if pairing.is_open and pairing.match_significantly(columns):
                pairing.pair_by(columns)
    was = np.where(pairing.partner < len(earlier.train), TRAIN, TEST)
    return np.where(pairing.partner < 0, NEW, was).astype(np.int8)


class _Pairing:
    """Pairs rows one to one. Each method looks only at the rows that have no partner yet."""

    def __init__(self, before: Frame, now: Frame) -> None:
        self.before, self.now = before, now
        self.partner = np.full(len(now), -1)
        self.old, self.new = (np.asarray(frame.index).argsort(kind="stable") for frame in (before, now))

    @property
    def is_open(self) -> bool:
        return len(self.old) > 0 and len(self.new) > 0

    def pair_by(self, columns: list[str]) -> None:
        if self.is_open:
            found = _partners(*self._keys(columns))
            taken = found[found >= 0]
            self.partner[self.new[found >= 0]] = self.old[taken]
            self.old, self.new = np.delete(self.old, taken), self.new[found < 0]

    def names_the_same_rows(self, label: str, content: list[str]) -> bool:
        """Whether rows with the same `label` in both tables agree far more than adjacent rows do."""
        found = _partners(*self._keys([label]))
        rows = _sample(np.flatnonzero(found >= 0))
        if not len(rows):
            return False
        now = _cells(gathered(self.now[content].take(self.new[rows])))
        named, neighbour = (
            (_cells(gathered(self.before[content].take(self.old[found[rows] - shift]))) == now).mean()
            for shift in (0, 1)
        )
        return bool(named > (1 + neighbour) / 2)

    def stable_columns(self, content: list[str]) -> Iterator[list[str]]:
        """The commonest sets of columns in which a row equals its closest earlier row, the largest first."""
        sample = _cells(gathered(self.now[content].take(_sample(self.new))))
        closest = np.array(list(by_parts(self.before[content].take(self.old), partial(_closest, sample))))
        equal = closest[closest.sum(axis=2).argmax(axis=0), np.arange(len(sample))]
        counts = Counter(map(tuple, equal))
        commonest = sorted(counts, key=lambda same: -counts[same] * sum(same) ** 2)[:MOST_KEYS]
        return (list(compress(content, same)) for same in sorted(commonest, key=sum, reverse=True))

    def match_significantly(self, columns: list[str]) -> bool:
        """Whether more rows match in `columns` than unrelated ones would, judged by how often earlier rows
        match each other.

        In a coarse table all rows do, and the evidence is that the earlier table recurs row for row.
        """
        old, new = self._keys(columns)
        if 2 * len(old) > len(self.before) and (_partners(new, old) >= 0).all():
            return True
        base_rate, rows = len(repeated(old)) / len(old), min(len(old), len(new))
        error = np.sqrt(2 * (base_rate * (1 - base_rate) + 1 / rows) / len(new))
        return bool(pd.Index(new).isin(old).mean() > base_rate + STANDARD_ERRORS * error)

    def _keys(self, columns: list[str]) -> tuple[Hashes, Hashes]:
        return _keys(self.before[columns], self.old), _keys(self.now[columns], self.new)


def _keys(frame: Frame, rows: Positions) -> Hashes:
    if len(rows) == len(frame):  # Reordering the hashes is quicker than reordering the table.
        return row_hashes(frame, across_kinds=True)[rows]
    return row_hashes(frame.take(rows), across_kinds=True)


def _partners(old: Hashes, new: Hashes) -> Positions:
    """For each of `new`, the position of its equal in `old`, or -1. Equal keys pair off in turn."""
    return pd.Index(numbered_ties(old), copy=False).get_indexer(numbered_ties(new))


def _sample(rows: Positions) -> Positions:
    return rows[:: 1 + len(rows) // SAMPLE_ROWS]


def _cells(frame: pd.DataFrame) -> NDArray[np.uint32]:
    """A hash for each row and column."""
    return np.array([cell_hashes(frame[name], across_kinds=True).astype(np.uint32) for name in frame]).T


def _closest(sample: NDArray[np.uint32], part: pd.DataFrame) -> NDArray[np.bool_]:
    """For each row of `sample`, the columns in which it equals the row of `part` that it is most like."""
    cells, best = _cells(part), np.zeros(sample.shape, bool)
    for start in range(0, len(cells), CHUNK_ROWS):
        chunk = cells[start : start + CHUNK_ROWS]
        equal = np.zeros((len(sample), len(chunk)), np.min_scalar_type(sample.shape[1]))
        for ours, theirs in zip(sample.T, chunk.T, strict=True):
            equal += ours[:, None] == theirs
        found = sample == chunk[equal.argmax(axis=1)]
        closer = found.sum(axis=1) > best.sum(axis=1)
        best[closer] = found[closer]
    return best
