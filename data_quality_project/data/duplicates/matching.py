"""When two cells agree, and how often that happens by chance."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...io.frames import Floats, Ordered
from ..arrays import run_lengths

RELATIVE_TOLERANCE = 5e-4
"""Numbers this close agree, as they would after printing with four digits."""
JITTER = 0.05
"""Fractions agree within this part of a bin, which is under a hundredth of their interquartile range."""
MOST_DECIMALS = 6
"""Rounding is looked for at this many places on either side of the point."""
BINS_PER_SPREAD = 6
"""A column's interquartile range spans this many bins. Rounding coarser than a bin is an edit."""
MISSING_VALUE = -1e300
"""Stands for a missing cell, so that missing cells sort first and equal each other."""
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
    """How rows match in one column, worked out on demand from its sorted `comparable` values."""

    name: str
    is_number: bool
    ordered: Ordered

    def computed(self) -> Self:
        """With every figure cached, so that a task can return it without its values."""
        _ = self._ties, self.bin_bits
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
        """The evidence, in bits, of two rows being equal here."""
        return float(-np.log2(self._ties[0]))

    @property
    def entropy(self) -> float:
        return self._ties[1]

    @cached_property
    def bin_width(self) -> float:
        """The width within which numbers count as alike; 0 where only equal values do."""
        if not self.is_number:
            return 0.0
        ordered = self.ordered()
        if not len(present := ordered[ordered.searchsorted(MISSING_VALUE, "right") :]):
            return 0.0
        spread = _iqr(present) or _iqr(present[np.append(True, present[1:] != present[:-1])])
        return spread / BINS_PER_SPREAD

    @cached_property
    def bin_bits(self) -> float:
        """The evidence, in bits, of two rows falling in one bin."""
        ordered = self.ordered()
        counts = run_lengths(bins(ordered[:: 1 + len(ordered) // 10_000], self.bin_width, 0.5))
        return float(-np.log2(np.square(counts / counts.sum()).sum()))

    @np.errstate(over="ignore", invalid="ignore")  # Numbers near 1e308 overflow, and then do not agree.
    def agree(self, a: Floats, b: Floats) -> NDArray[np.bool_]:
        """Whether cells are equal, or differ by no more than printing or rounding would make them."""
        same = a == b
        if self.bin_width:
            near = np.flatnonzero(~same & (np.abs(a - b) <= self.bin_width))
            same[near] = np.abs(a[near] - b[near]) <= self._tolerance(a[near], b[near])
        return same

    @np.errstate(over="ignore", invalid="ignore")
    def p_value(self, a: Floats, b: Floats) -> Floats:
        """For cells that agree, the probability that an unrelated row would agree as well."""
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
            if (half := 0.5000001 * 10.0**-decimals) <= self.bin_width:
                rounding[(a.round(decimals) == a) | (b.round(decimals) == b)] = half
        whole = (a.round() == a) & (b.round() == b)  # 2005 and 2006 are different years
        noise = np.maximum(RELATIVE_TOLERANCE * np.maximum(np.abs(a), np.abs(b)), JITTER * self.bin_width)
        return np.minimum(np.maximum(rounding, np.where(whole, 0, noise)), self.bin_width)


def bins(values: Floats, width: float, offset: float) -> Floats:
    """`values` on a grid so coarse that a number and its rounded form seldom fall in different bins."""
    with np.errstate(over="ignore"):
        return np.floor(values / width + offset) if width else values


def _iqr(ordered: Floats) -> float:
    return float(ordered[len(ordered) * 3 // 4] - ordered[len(ordered) // 4])
