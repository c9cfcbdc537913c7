"""How much of a target one column explains, by Chatterjee's coefficient.

Sort the rows by the column, and compare each row's target with the next row's. This fits no model, needs no
bins, and does not depend on how the column is scaled or coded. `scipy.stats.chatterjeexi` has neither
classes nor dependent rows. The rows must come shuffled, so that ties are in random order.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ....data.arrays import Positions, run_lengths
from ....data.duplicates.matching import Floats
from .target import Mask, Target

FEW_VALUES = 25
"""A column with at most this many distinct values is taken for a set of levels."""
COMMON_SHARE = 0.02
"""A value that this share of the rows hold is a level, and not a trait of one subject."""
COMMON_ROWS = 30
"""The same holds for a value in this many rows, however long the table."""


class Strength(NamedTuple):
    score: float
    """The share of the target that is explained: 0 with no relation, 1 when exact."""
    evidence: float
    """Roughly, minus the logarithm of the score's p-value."""


@dataclass(frozen=True, eq=False)
class SortedColumn:
    values: Floats
    """Without NaN. Levels are given as codes."""
    target: Target
    ordered: bool = True
    """Whether the order of the values means anything."""

    @cached_property
    def order(self) -> Positions:
        has_ties = len(self.sizes) < len(self.values)
        return self.values.argsort(kind="stable" if has_ties else None)  # The default sort is faster.

    @cached_property
    def sizes(self) -> Positions:
        """How many rows hold each distinct value, from the lowest up."""
        return run_lengths(np.sort(self.values))

    @property
    def has_many_values(self) -> bool:
        return len(self.sizes) > FEW_VALUES

    @cached_property
    def common(self) -> Mask:
        """Which values are levels. Rows that share any other value may all be one subject's."""
        if not self.has_many_values:
            return self.sizes > 1
        return self.sizes >= np.clip(COMMON_SHARE * len(self.values), 2, COMMON_ROWS)

    @cached_property
    def independent(self) -> Positions:
        """How many independent rows each value stands for."""
        return np.where(self.common, self.sizes, 1)

    def explains(self) -> Strength:
        """One minus how much neighbours differ in the target over how much random rows do."""
        a, b = self._neighbours()
        independent, y = min(len(a), int(self.independent.sum())), self.target.values
        if independent < 2 or self.target.distinct < 2:
            return Strength(0, 0)
        if not self.target.classes:
            score = max(0, *(1 - np.square(v[a] - v[b]).mean() / (2 * v.var()) for v in self.target.scales))
            return Strength(score, score * independent / 2 * -np.log(max(1 - score, 1e-9)))
        # Even classes that are perfectly separated are neighbours where one ends and the next begins.
        borders = self.target.distinct - 1 if self.ordered and not self.common.all() else 0
        shares = np.unique(y, return_counts=True)[1] / len(y)
        expected = (1 - shares @ shares) * len(a)
        if expected <= 2 * borders:
            return Strength(0, 0)
        score = np.clip(1 - ((y[a] != y[b]).sum() - borders) / (expected - borders), 0, 1)
        return Strength(score, score**2 * (independent - borders) * -(shares @ np.log(shares)))

    def follows_exactly(self) -> Strength:
        """The share of a numeric target's values that the column lists in their exact order.

        Under noise, the next row is as often one target value down as one up. Only an exact function of the
        target, even if just in some of the rows, keeps to one direction.
        """
        moves = np.diff(self.target.dense_ranks[self.order])
        up, down = int((moves == 1).sum()), int((moves == -1).sum())
        share = min(abs(up - down) / self.target.distinct, 1)
        return Strength(share, (up - down) ** 2 / (2 * max(up + down, 1)))

    def _neighbours(self) -> tuple[Positions, Positions]:
        """Pairs of independent rows: within a common value, and otherwise from one value to the next."""
        ends, common = np.repeat(self.sizes.cumsum(), self.sizes), np.repeat(self.common, self.sizes)
        here = np.arange(len(self.values))
        there = np.where(common, here + 1, ends)
        kept = there < np.where(common, ends, len(here))
        a, b = self.order[here[kept]], self.order[there[kept]]
        apart = self.target.units[a] != self.target.units[b]
        return a[apart], b[apart]
