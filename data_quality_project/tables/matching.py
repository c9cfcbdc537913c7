"""When two cells say the same thing, and how often that happens by chance."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .fingerprints import Hashes, mix

Floats = NDArray[np.float64]
Rows = NDArray[np.intp]

RELATIVE_TOLERANCE = 5e-4
"""Numbers this close agree, as they would after printing with four digits."""
JITTER = 0.05
"""Fractions agree within this part of a cell, which is under a hundredth of their middle half."""
MOST_DECIMALS = 6
"""Rounding is looked for at this many places on either side of the point."""
CELLS_PER_SPREAD = 6
"""A number's middle half is cut into this many cells. Rounding coarser than a cell is an edit."""
GAP = -1e300
"""Stands for a missing cell, so that gaps sort first and equal each other."""


@dataclass(frozen=True, eq=False)
class Field:
    """One typed column, ready for comparing rows. Nothing is computed until it is asked for."""

    series: pd.Series

    @cached_property
    def values(self) -> Floats:
        """The cells as floats. Text becomes a hash that ignores letter case and spacing."""
        if self.series.dtype.kind == "f":
            values = self.series.to_numpy() + 0.0  # -0.0 becomes 0.0
        elif self.series.dtype.kind == "M":
            values = (self.series.to_numpy() - np.datetime64(0, "s")) / np.timedelta64(1, "s")
        else:
            codes, levels = pd.factorize(self.series)
            words = pd.Series(levels, dtype="str").str.lower().str.replace(r"[\s_]+", "", regex=True)
            hashes = pd.util.hash_array(words.to_numpy(object), categorize=False) >> np.uint64(12)
            return np.append(hashes.astype(float), GAP)[codes]
        return np.fmax(values, GAP)

    @cached_property
    def ordered(self) -> Floats:
        return np.sort(self.values)

    @cached_property
    def counts(self) -> Rows:
        """How often each distinct value occurs."""
        return run_lengths(self.ordered)

    @cached_property
    def bits(self) -> float:
        """How much it says that two rows are equal here."""
        return _surprise(self.counts)

    @cached_property
    def entropy(self) -> float:
        shares = self.counts / len(self.values)
        return float(-shares @ np.log2(shares))

    @cached_property
    def cell_width(self) -> float:
        """The width within which numbers count as alike; 0 where only equal values do."""
        present = self.ordered[np.searchsorted(self.ordered, GAP, "right") :]
        if self.series.dtype.kind != "f" or not len(present):
            return 0.0
        distinct = present[np.append(True, present[1:] != present[:-1])]
        spreads = [v[len(v) * 3 // 4] - v[len(v) // 4] for v in (present, distinct)]
        return float(spreads[0] or spreads[1]) / CELLS_PER_SPREAD

    @cached_property
    def cell_bits(self) -> float:
        """How much it says that two rows share a cell."""
        some = self.ordered[:: 1 + len(self.ordered) // 10_000]
        return _surprise(run_lengths(self.cells(some, 0.5)))

    def cells(self, values: Floats, offset: float) -> Floats:
        """`values` on a grid so coarse that a number and its rounding seldom part."""
        if not self.cell_width:
            return values
        with np.errstate(over="ignore"):
            return np.floor(values / self.cell_width + offset)

    def agree(self, a: Floats, b: Floats) -> NDArray[np.bool_]:
        """Whether cells are equal, or differ by no more than printing or rounding would make them."""
        same = a == b
        if self.cell_width:
            near = np.flatnonzero(~same & (np.abs(a - b) <= self.cell_width))
            same[near] = np.abs(a[near] - b[near]) <= self._tolerance(a[near], b[near])
        return same

    def chance(self, a: Floats, b: Floats) -> Floats:
        """For cells that agree, the chance that an unrelated row would agree as well."""
        width = np.zeros(len(a))
        width[a != b] = self._tolerance(a[a != b], b[a != b])
        middle = (a + b) / 2
        within = self.ordered.searchsorted(middle + width, "right") - self.ordered.searchsorted(
            middle - width
        )
        # A value that only these two rows hold is as likely as any tie in the column.
        tied_share = 1 - (self.counts == 1).sum() / len(self.values)
        others = np.maximum(within - 2, 0) + np.where(a == b, tied_share, 1)
        return np.minimum(others / max(len(self.values) - 1, 1), 1)

    def _tolerance(self, a: Floats, b: Floats) -> Floats:
        """Half a unit in the last place of the rounder number, or slight noise if that is more."""
        rounding = np.zeros(len(a))
        for decimals in range(MOST_DECIMALS, -MOST_DECIMALS - 1, -1):
            if (half := 0.5000001 * 10.0**-decimals) <= self.cell_width:
                rounding[(a.round(decimals) == a) | (b.round(decimals) == b)] = half
        whole = (a.round() == a) & (b.round() == b)  # 2005 and 2006 are different years
        noise = np.maximum(RELATIVE_TOLERANCE * np.maximum(np.abs(a), np.abs(b)), JITTER * self.cell_width)
        return np.minimum(np.maximum(rounding, np.where(whole, 0, noise)), self.cell_width)


def extended(keys: Hashes, values: Floats) -> Hashes:
    """Keys that are equal where both `keys` and `values` are."""
    return mix(keys + values.view(np.uint64) + np.uint64(1))


def run_lengths(ordered: NDArray) -> Rows:
    starts = np.flatnonzero(ordered[1:] != ordered[:-1]) + 1
    return np.diff(starts, prepend=0, append=len(ordered))


def _surprise(counts: Rows) -> float:
    return float(-np.log2(np.square(counts / counts.sum()).sum()))
