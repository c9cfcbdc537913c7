"""When two cells say the same thing, and how often that happens by chance."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...io.frames import Ordered

Floats = NDArray[np.float64]
Positions = NDArray[np.intp]

RELATIVE_TOLERANCE = 5e-4
"""Numbers this close agree, as they would after printing with four digits."""
JITTER = 0.05
"""Fractions agree within this part of a cell, which is under a hundredth of their middle half."""
MOST_DECIMALS = 6
"""Rounding is looked for at this many places on either side of the point."""
CELLS_PER_SPREAD = 6
"""A number's middle half is cut into this many cells. Rounding coarser than a cell is an edit."""
MISSING_VALUE = -1e300
"""Stands for a missing cell, so that gaps sort first and equal each other."""
RUN_CHUNK = 2**20
"""Runs of equal values are counted in stretches of about this many, to bound memory."""


def comparable(series: pd.Series) -> Floats:
    """A typed column as floats. Text becomes a hash that ignores letter case and spacing."""
    if series.dtype.kind == "f":
        values = series.to_numpy() + 0.0  # -0.0 becomes 0.0
    elif series.dtype.kind == "M":
        values = (series.to_numpy() - np.datetime64(0, "s")) / np.timedelta64(1, "s")
    else:
        codes, levels = pd.factorize(series)
        words = pd.Series(levels, dtype="str").str.lower().str.replace(r"[\s_]+", "", regex=True)
        hashes = pd.util.hash_array(words.to_numpy(object), categorize=False) >> np.uint64(12)
        return np.append(hashes.astype(float), MISSING_VALUE)[codes]
    return np.fmax(values, MISSING_VALUE)


@dataclass(frozen=True, eq=False)
class Field:
    """What a column's `comparable` values, sorted, say about matching in it. Nothing is computed unasked."""

    name: str
    is_number: bool
    ordered: Ordered

    def worked_out(self) -> Self:
        """With every figure known, so that it can travel without its values."""
        _ = self._ties, self.cell_bits
        return self

    @cached_property
    def _ties(self) -> list[float]:
        """Summed over the distinct values: their share squared, their entropy, and the share of lone ones."""
        ordered, sums = self.ordered(), np.zeros(3)
        for chunk in np.split(ordered, np.unique(ordered.searchsorted(ordered[::RUN_CHUNK]))[1:]):
            counts = run_lengths(chunk)
            shares = counts / len(ordered)
            sums += np.square(shares).sum(), -shares @ np.log2(shares), (counts == 1).sum() / len(ordered)
        return sums.tolist()

    @property
    def bits(self) -> float:
        """How much it says that two rows are equal here."""
        return float(-np.log2(self._ties[0]))

    @property
    def entropy(self) -> float:
        return self._ties[1]

    @cached_property
    def cell_width(self) -> float:
        """The width within which numbers count as alike; 0 where only equal values do."""
        if not self.is_number:
            return 0.0
        ordered = self.ordered()
        if not len(present := ordered[ordered.searchsorted(MISSING_VALUE, "right") :]):
            return 0.0
        spread = _middle_half(present) or _middle_half(present[np.append(True, present[1:] != present[:-1])])
        return spread / CELLS_PER_SPREAD

    @cached_property
    def cell_bits(self) -> float:
        """How much it says that two rows share a cell."""
        ordered = self.ordered()
        counts = run_lengths(cells(ordered[:: 1 + len(ordered) // 10_000], self.cell_width, 0.5))
        return float(-np.log2(np.square(counts / counts.sum()).sum()))

    @np.errstate(over="ignore", invalid="ignore")  # Numbers near 1e308 overflow, and then do not agree.
    def agree(self, a: Floats, b: Floats) -> NDArray[np.bool_]:
        """Whether cells are equal, or differ by no more than printing or rounding would make them."""
        same = a == b
        if self.cell_width:
            near = np.flatnonzero(~same & (np.abs(a - b) <= self.cell_width))
            same[near] = np.abs(a[near] - b[near]) <= self._tolerance(a[near], b[near])
        return same

    @np.errstate(over="ignore", invalid="ignore")
    def chance(self, a: Floats, b: Floats) -> Floats:
        """For cells that agree, the chance that an unrelated row would agree as well."""
        width = np.zeros(len(a))
        width[a != b] = self._tolerance(a[a != b], b[a != b])
        middle, ordered = (a + b) / 2, self.ordered()
        within = ordered.searchsorted(middle + width, "right") - ordered.searchsorted(middle - width)
        # A value that only these two rows hold is as likely as any tie in the column.
        others = np.maximum(within - 2, 0) + np.where(a == b, 1 - self._ties[2], 1)
        return np.minimum(others / max(len(ordered) - 1, 1), 1)

    def _tolerance(self, a: Floats, b: Floats) -> Floats:
        """Half a unit in the last place of the rounder number, or slight noise if that is more."""
        rounding = np.zeros(len(a))
        for decimals in range(MOST_DECIMALS, -MOST_DECIMALS - 1, -1):
            if (half := 0.5000001 * 10.0**-decimals) <= self.cell_width:
                rounding[(a.round(decimals) == a) | (b.round(decimals) == b)] = half
        whole = (a.round() == a) & (b.round() == b)  # 2005 and 2006 are different years
        noise = np.maximum(RELATIVE_TOLERANCE * np.maximum(np.abs(a), np.abs(b)), JITTER * self.cell_width)
        return np.minimum(np.maximum(rounding, np.where(whole, 0, noise)), self.cell_width)


def cells(values: Floats, width: float, offset: float) -> Floats:
    """`values` on a grid so coarse that a number and its rounding seldom part."""
    with np.errstate(over="ignore"):
        return np.floor(values / width + offset) if width else values


def run_lengths(ordered: NDArray) -> Positions:
    starts = np.flatnonzero(ordered[1:] != ordered[:-1]) + 1
    return np.diff(starts, prepend=0, append=len(ordered))


def least(values: NDArray, units: Positions) -> NDArray:
    """The least value of each unit. Units are numbered from 0."""
    found = np.empty(units.max(initial=-1) + 1, values.dtype)
    found[units] = values
    np.minimum.at(found, units, values)
    return found


def connected(first: Positions, second: Positions) -> Positions:
    """Numbers from 0 that rows share if a chain of equal `first` or `second` numbers links them."""
    from scipy.sparse import coo_array, csgraph  # Slow to import, and few tables need it.

    offset = first.max() + 1
    size = offset + second.max() + 1
    links = coo_array((np.ones(len(first), bool), (first, offset + second)), shape=(size, size))
    return pd.factorize(csgraph.connected_components(links, directed=False)[1][first])[0]


def _middle_half(ordered: Floats) -> float:
    return float(ordered[len(ordered) * 3 // 4] - ordered[len(ordered) // 4])
