"""Hashes of cells, rows and tables. Stored splits rest on them, so they must never change."""

import hashlib
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..io.frames import Frame, by_rows

Hashes = NDArray[np.uint64]

MISSING = np.uint64(0x9E3779B97F4A7C15)
_TRUTH = {"true": 1.0, "t": 1.0, "yes": 1.0, "y": 1.0, "false": 0.0, "f": 0.0, "no": 0.0, "n": 0.0}


def mix(values: Hashes) -> Hashes:
    """The SplitMix64 finaliser: every input bit affects every output bit."""
    values = values ^ (values >> np.uint64(30))
    values *= np.uint64(0xBF58476D1CE4E5B9)
    values ^= values >> np.uint64(27)
    values *= np.uint64(0x94D049BB133111EB)
    values ^= values >> np.uint64(31)
    return values


def cell_hashes(column: pd.Series, *, across_kinds: bool = False) -> Hashes:
    """One hash a cell of a typed column; all missing cells hash alike.

    With `across_kinds`, the text `7` hashes as the number and `yes` as the boolean, so that a cell
    keeps its hash when new rows change the kind of its column.
    """
    if column.dtype.kind in "fM":
        values = column.to_numpy()
        bits = values if column.dtype.kind == "M" else values + 0.0  # -0.0 becomes 0.0
        return np.where(pd.isna(values), MISSING, mix(bits.view(np.uint64)))
    codes, levels = pd.factorize(column)
    words = pd.Series(levels, dtype="str")
    hashes = pd.util.hash_array(words.to_numpy(object), categorize=False)
    if across_kinds:
        numbers = words.where(words.str.fullmatch(r"-?(0|[1-9]\d{0,14})(\.\d+)?")).astype("float64")
        numbers = numbers.fillna(words[words.str.len() <= 5].str.lower().map(_TRUTH).astype("float64"))
        hashes = np.where(numbers.isna(), hashes, cell_hashes(numbers))
    return np.append(hashes, MISSING)[codes]


def column_hashes(frame: Frame, name: str) -> Hashes:
    return by_rows(frame[[name]], lambda part: cell_hashes(part[name]))


def row_hashes(frame: Frame, *, across_kinds: bool = False) -> Hashes:
    """One hash a row, whatever the order of the columns."""
    return by_rows(frame, partial(_row_hashes, across_kinds=across_kinds))


def _row_hashes(frame: pd.DataFrame, across_kinds: bool) -> Hashes:
    total = np.zeros(len(frame), np.uint64)
    for name, salt in zip(frame, pd.util.hash_array(frame.columns.to_numpy(object)), strict=True):
        total += mix(cell_hashes(frame[name], across_kinds=across_kinds) ^ salt)
    return total


def repeated(hashes: Hashes) -> NDArray[np.intp]:
    """The positions of the hashes that occur more than once. Sorting takes less memory than a hash table."""
    ordered = np.sort(hashes)
    ordered = pd.unique(ordered[1:][ordered[1:] == ordered[:-1]])
    return np.flatnonzero(pd.Index(hashes, copy=False).isin(ordered))


def numbered_ties(hashes: Hashes) -> Hashes:
    """All different: the first of equal hashes stays as it is, and each later one is mixed with its rank."""
    hashes, tied = hashes.copy(), repeated(hashes)
    hashes[tied] += mix(pd.Series(tied).groupby(hashes[tied]).cumcount().to_numpy(np.uint64))
    return hashes


def held_in(values: pd.Series | pd.Index, others: pd.Series | pd.Index) -> NDArray[np.bool_]:
    """Which `values` are among `others`; a missing one never is. `isin` is far slower on strings."""
    return pd.Index(others.dropna().unique()).get_indexer(values) >= 0


def table_fingerprint(frame: Frame) -> str:
    """Names a set of rows, whatever their order."""
    return hashlib.sha256(np.sort(row_hashes(frame)).tobytes()).hexdigest()[:20]
