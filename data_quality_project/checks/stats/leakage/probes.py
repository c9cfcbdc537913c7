"""Ways in which one sequence of values can give the target away.

Each probe sorts the rows and compares neighbours, so it fits no model, needs no bins, and is
indifferent to how the values were scaled or coded. The rows must come shuffled.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....data.arrays import Positions, run_lengths
from ....data.duplicates.matching import Floats
from .target import Target

FEW_VALUES = 25
FEWEST_OUTCOMES, FEWEST_CONFINED = 10, 20
HEAP_SHARE, HEAP_ROWS = 0.02, 30
"""Among many values, one is a heap if it holds this share of the rows, or this many."""
IMPURITY = 0.04
"""A pure region may miss at this fraction of the rate at which all rows miss."""
SHARPNESS = 0.6
"""The rows beside a pure region must miss at least at this fraction of the rate elsewhere."""
MISSES_BESIDE = 20
"""So many rows beside a region are examined that this many misses are expected among them."""
STRAYS, EDGE, WIDEST_REACH = 0.025, 0.1, 0.55
"""A confined level keeps, but for strays, to one end of the target, and is about as dense at its edge."""
EDGE_ERRORS = 2
"""The edge of a small level may be thinner by this many standard errors."""


class Strength(NamedTuple):
    score: float
    """The share of variation explained: 0 by chance, 1 when exact."""
    nats: float
    """Roughly, minus the logarithm of the chance of scoring so well with no relation."""


class Region(NamedTuple):
    event: str
    rows: Positions
    purity: float
    coverage: float
    """The share of the event's rows that lie in the region."""
    nats: float


NOTHING = Strength(0.0, 0.0)


@dataclass(frozen=True, eq=False)
class Probe:
    values: Floats
    """Without NaN. Levels are given as codes."""
    target: Target
    ordered: bool = True

    @cached_property
    def order(self) -> Positions:
        if len(self.values) and self.sizes.max() == 1:
            return self.values.argsort()
        return self.values.argsort(kind="stable")

    @cached_property
    def sizes(self) -> Positions:
        return run_lengths(np.sort(self.values))

    @cached_property
    def heaps(self) -> NDArray[np.bool_]:
        """Which values are common enough that the rows which share them are not one subject's."""
        common = self.sizes >= min(HEAP_ROWS, HEAP_SHARE * len(self.values))
        return (common | (len(self.sizes) <= FEW_VALUES)) & (self.sizes > 1)

    @cached_property
    def witnesses(self) -> Positions:
        """How many independent rows each value stands for."""
        return np.where(self.heaps, self.sizes, 1)

    def explains(self) -> Strength:
        """How well a row's neighbour predicts its target, after Chatterjee's coefficient.

        Rows that share one of many rare values may be one subject, so they meet the next value instead.
        """
        sizes, heaps, count = self.sizes, self.heaps, len(self.values)
        ends = np.repeat(sizes.cumsum(), sizes)
        here = np.arange(count)
        in_heap = np.repeat(heaps, sizes)
        there = np.where(in_heap, here + 1, ends)
        kept = np.where(in_heap, there < ends, there < count)
        a, b = self.order[here[kept]], self.order[there[kept]]
        apart = self.target.units[a] != self.target.units[b]
        independent = min(apart.sum(), self.witnesses.sum())
        if independent < 2 or self.target.distinct < 2:
            return NOTHING
        a, b, y = a[apart], b[apart], self.target.values
        if self.target.classes:
            # Classes that lie in separate stretches must still meet once.
            meetings = (self.target.distinct - 1) * (self.ordered and not heaps.all())
            return _agreement(y[a] != y[b], y, independent, meetings)
        score = max(1 - np.square(v[a] - v[b]).mean() / (2 * v.var()) for v in self.target.scales)
        return Strength(score, max(score, 0) * independent / 2 * -np.log(max(1 - score, 1e-9)))

    def is_binning(self) -> Strength:
        """How well neighbours in the target predict the value: 1 for bins of a numeric target."""
        if self.target.classes or not 1 < len(self.sizes) <= FEW_VALUES:
            return NOTHING
        levels = self.values[self.target.order]
        return _agreement(levels[1:] != levels[:-1], levels, len(levels) - 1, len(self.sizes) - 1)

    def in_step(self) -> Strength:
        """The share of the target's values that the next row follows with the very next value.

        Noise makes a step down as likely as a step up. Only an exact function of the target, if merely in
        some of the rows, keeps to one direction.
        """
        moves = np.diff(self.target.steps[self.order])
        up, down = int((moves == 1).sum()), int((moves == -1).sum())
        return Strength(abs(up - down) / self.target.distinct, (up - down) ** 2 / (2 * max(up + down, 1)))

    def pure_regions(self) -> list[Region]:
        """Levels or ranges whose rows nearly all have one outcome, while the rows beside them do not.

        An honest predictor also has a pure tail, but fades into it.
        """
        found = [] if self.target.classes else self._confined_levels()
        if self.target.classes or (self.ordered and len(self.sizes) > FEW_VALUES):
            found += self._regions_of_events()
        return sorted(found, key=lambda region: -region.nats)

    def _regions_of_events(self) -> list[Region]:
        starts, found = self.sizes.cumsum() - self.sizes, []
        for name, event in self.target.broad_events.items():
            misses, rate = np.add.reduceat(~event[self.order], starts, dtype=np.intp), 1 - event.mean()
            chosen = (self._pure_range if self.ordered else self._pure_levels)(misses, rate)
            if chosen is None:
                continue
            rows = self.order[np.repeat(chosen, self.sizes)]
            if self._is_one_subject(rows):
                continue
            hits = event[rows].sum()
            independent = min(len(np.unique(self.target.units[rows])), self.witnesses[chosen].sum())
            purity = hits / len(rows)
            searched = np.log(len(self.sizes)) * (2 if self.ordered else chosen.sum())
            nats = independent * (purity * -np.log1p(-rate) + (1 - purity) * -np.log(rate) - _entropy(purity))
            found.append(Region(name, rows, purity, hits / event.sum(), nats - searched))
        return found

    def _is_one_subject(self, rows: Positions) -> bool:
        """Whether rows share so few values of a numeric target that they may all be one subject's."""
        fewest = min(FEWEST_OUTCOMES, self.target.distinct / 4)
        return not self.target.classes and len(np.unique(self.target.values[rows])) < fewest

    def _confined_levels(self) -> list[Region]:
        """For a numeric target: a level that begins abruptly at one of its values and never occurs beyond."""
        y, ends, found = self.target.values, self.sizes.cumsum(), []
        for level in np.flatnonzero(self.sizes >= max(FEWEST_CONFINED, HEAP_SHARE * len(y))):
            rows = self.order[ends[level] - self.sizes[level] : ends[level]]
            if self._is_one_subject(rows):
                continue
            for words, depths in zip(("at least", "at most"), self.target.depths, strict=True):
                ordered = rows[depths[rows].argsort()][: len(rows) - int(STRAYS * len(rows))]
                reach, inner = depths[ordered[[-1, int(len(ordered) * (1 - EDGE))]]]
                slack = max(1 / SHARPNESS, 1 + EDGE_ERRORS / np.sqrt(EDGE * len(rows)))
                if reach <= WIDEST_REACH and reach - inner <= EDGE * reach * slack:
                    nats = len(np.unique(self.target.units[rows])) * -np.log(reach) - np.log(
                        len(ends) * len(y)
                    )
                    event, purity = f"is {words} {y[ordered[-1]]:g}", (depths[rows] <= reach).mean()
                    found.append(Region(event, rows, purity, purity * len(rows) / (reach * len(y)), nats))
        return found

    def _pure_range(self, misses: Positions, rate: float) -> NDArray[np.bool_] | None:
        gains = np.append(0, self.sizes - misses / (2 * IMPURITY * rate)).cumsum()
        end = int((gains - np.minimum.accumulate(gains)).argmax())
        start = int(gains[: end + 1].argmin())
        rows, missed = np.append(0, self.sizes.cumsum()), np.append(0, misses.cumsum())
        if start == end or missed[end] - missed[start] > IMPURITY * rate * (rows[end] - rows[start]):
            return None
        rate = missed[-1] / max(rows[-1] - rows[end] + rows[start], 1)  # among the other rows
        reach = MISSES_BESIDE / rate
        before = max(rows.searchsorted(rows[start] - reach, "right") - 1, 0)
        after = min(rows.searchsorted(rows[end] + reach), len(rows) - 1)
        for low, high in ((before, start), (end, after)):
            if missed[high] - missed[low] < SHARPNESS * rate * (rows[high] - rows[low]):
                return None
        return (np.arange(len(misses)) >= start) & (np.arange(len(misses)) < end)

    def _pure_levels(self, misses: Positions, rate: float) -> NDArray[np.bool_] | None:
        telling = self.sizes * -np.log1p(-rate) > np.log(len(misses)) + 3
        pure = telling & (misses <= IMPURITY * rate * self.sizes)
        beside = ~pure & telling & (self.sizes * rate >= MISSES_BESIDE)
        if not pure.any() or (misses[beside] < SHARPNESS * rate * self.sizes[beside]).any():
            return None
        return pure


def _agreement(differ: NDArray[np.bool_], levels: Floats, independent: int, forgiven: int) -> Strength:
    """One minus how often pairs differ over how often random pairs of `levels` would."""
    shares = np.unique(levels, return_counts=True)[1] / len(levels)
    expected = (1 - np.square(shares).sum()) * len(differ)
    if expected <= 2 * forgiven or not expected:
        return NOTHING
    score = 1 - max(differ.sum() - forgiven, 0) / (expected - forgiven)
    entropy = -(shares * np.log(shares)).sum()
    return Strength(score, max(score, 0) ** 2 * (independent - forgiven) * entropy)


def _entropy(share: float) -> float:
    return -sum(part * np.log(part) for part in (share, 1 - share) if part)
