"""The rows of a split that repeat a record."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..arrays import Positions, connected, seen_before
from ..fingerprints import MISSING, column_hashes, repeated
from .sides import Split, Train

SCREENING_ROWS = 1000
"""Only a column that is unique in so many rows is read in full, to see whether it is a key."""


def repeats(split: Split) -> tuple[Positions, Positions]:
    """For the training rows followed by the test rows: `Copies.record` and `Copies.identical`.

    A given split is two tables, so there no number is shared between the sides.
    """
    record, identical = split.copies.record, split.copies.identical
    if split.method == "given":
        apart = len(record) * (np.arange(len(record)) >= len(split.train))
        record, identical = record + apart, identical + apart
    again = seen_before(identical)
    if (again & ~seen_before(record)).any() and _has_key(split.train, again):
        record = connected(record, identical)
    return record, identical


def exact_copies(split: Split) -> NDArray[np.bool_]:
    """Which rows repeat, exactly and not by chance, one that comes earlier in the source.

    Ignored columns are compared too, since a row is about to be dropped for it.
    """
    if split.study.ignore:
        study = split.study.with_(ignore=[])
        split = Split(replace(split.train, study=study), replace(split.test, study=study), split.method)
    record, identical = repeats(split)
    order = np.argsort(np.concatenate([split.train.frame.index, split.test.frame.index]), kind="stable")
    later = np.zeros(len(order), bool)
    later[order] = seen_before(identical[order]) & seen_before(record[order])
    return later


def _has_key(train: Train, again: NDArray[np.bool_]) -> bool:
    """Whether most rows are distinct, and some feature differs between all the distinct training rows."""
    if again.mean() > 0.5:
        return False
    rows = np.flatnonzero(~again[: len(train)])
    distinct, first = train.X.take(rows), train.fetch(rows[:SCREENING_ROWS], train.features)
    unique = (
        name
        for name, column in first.items()
        if column.count() > len(column) / 2 and column.dropna().is_unique
    )
    hashes = (column_hashes(distinct, name) for name in unique)
    return any(not len(repeated(each[each != MISSING])) for each in hashes)
