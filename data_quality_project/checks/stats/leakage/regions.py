"""Pure regions: levels or a range of a column in which nearly every row has the same outcome.

An honest predictor also has a pure tail, but fades into it. A leak's region has a sharp edge.
Throughout, a miss is a row without the outcome.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import rel_entr
from scipy.stats import ks_2samp

from ....data.arrays import Positions
from .neighbours import COMMON_SHARE, SortedColumn
from .target import Mask

IMPURITY = 0.04
"""A pure region may miss at this fraction of the whole table's rate, since leaks have mistakes too."""
SHARPNESS = 0.6
"""An edge is sharp if the rows beside it miss at least at this fraction of the usual rate."""
EDGE_MISSES = 20
"""An edge is judged on enough rows to expect this many misses, so that noise does not decide."""
WIDEST_END = 0.55
"""One end of a numeric target is at most about half of its rows."""
FEWEST_OUTCOMES = 10
"""Rows with fewer distinct values of a numeric target may all be one subject's."""
ALPHA = 0.001
"""A leak marks any of the rows beyond its border. An honest kind of row has a distribution of its own."""


class Region(NamedTuple):
    event: str
    rows: Positions
    purity: float
    """The share of the region's rows that have the event."""
    coverage: float
    """The share of the event's rows that lie in the region."""
    base_rate: float
    """The share of all rows that have the event."""
    evidence: float
    """Roughly, minus the logarithm of the p-value, allowing for all the regions that were tried."""


def pure_regions(column: SortedColumn, by_target: SortedColumn) -> list[Region]:
    """The best attested first. `by_target` holds the target's own values."""
    target, found = column.target, list[Region]()
    if target.classes or (column.ordered and column.has_many_values):
        found += _regions_of_events(column)
    if not target.classes:
        found += _levels_at_one_end(column, by_target)
        fewest = min(FEWEST_OUTCOMES, target.distinct / 4)
        found = [region for region in found if len(np.unique(target.values[region.rows])) >= fewest]
    return sorted(found, key=lambda region: -region.evidence)


def _regions_of_events(column: SortedColumn) -> Iterator[Region]:
    for event, held in column.target.broad_events.items():
        find = _pure_range if column.ordered else _pure_levels
        chosen = find(column.sizes, _misses(column, held))
        if chosen.any():
            rows = column.order[np.repeat(chosen, column.sizes)]
            choices = 2 if column.ordered else chosen.sum()  # a range's two ends, or each level
            log_tries = choices * np.log(len(column.sizes))
            yield _region(event, held, rows, column, int(column.independent[chosen].sum()), log_tries)


def _levels_at_one_end(column: SortedColumn, by_target: SortedColumn) -> Iterator[Region]:
    """The same search with the roles swapped: a pure range of the target in which a level does not occur."""
    y, ends = by_target.values, column.sizes.cumsum()
    for level in np.flatnonzero(column.sizes >= max(EDGE_MISSES, COMMON_SHARE * len(y))):
        rows = column.order[ends[level] - column.sizes[level] : ends[level]]
        misses = _misses(by_target, column.values != column.values[rows[0]])
        for direction, words in ((1, "at least"), (-1, "at most")):
            absent = _pure_range(by_target.sizes[::direction], misses[::direction], from_start=True)
            end = by_target.order[::direction][by_target.sizes[::direction][absent].sum() :]
            if len(end) <= WIDEST_END * len(y):
                border, log_tries = y[end[0]], np.log(len(ends) * len(y))
                held = direction * y >= direction * border
                others = np.setdiff1d(np.flatnonzero(held), rows)
                if len(others) > len(rows) / 10 and ks_2samp(y[rows], y[others], method="asymp")[1] < ALPHA:
                    continue
                yield _region(f"is {words} {border:g}", held, rows, column, len(rows), log_tries)


def _region(
    event: str, held: Mask, rows: Positions, column: SortedColumn, independent: int, log_tries: float
) -> Region:
    """The p-value is Chernoff's bound for so pure a sample of independent rows."""
    purity, base_rate = held[rows].mean(), held.mean()
    independent = min(independent, len(np.unique(column.target.units[rows])))
    divergence = rel_entr([purity, 1 - purity], [base_rate, 1 - base_rate]).sum()
    coverage = held[rows].sum() / held.sum()
    return Region(event, rows, purity, coverage, base_rate, independent * divergence - log_tries)


def _misses(column: SortedColumn, held: Mask) -> Positions:
    """For each distinct value of the column."""
    return np.add.reduceat(~held[column.order], column.sizes.cumsum() - column.sizes, dtype=np.intp)


def _pure_range(sizes: Positions, misses: Positions, *, from_start: bool = False) -> Mask:
    """Which distinct values make up the best pure range, if that has sharp edges."""
    rows, missed = np.append(0, sizes.cumsum()), np.append(0, misses.cumsum())
    rate, chosen = missed[-1] / rows[-1], np.zeros(len(sizes), bool)
    # The maximum subarray, where a row gains 1 and a stretch of four times the allowed impurity nothing.
    gains = rows - missed / (4 * IMPURITY * rate)
    if from_start:
        start, end = 0, int(gains.argmax())
    else:
        end = int((gains - np.minimum.accumulate(gains)).argmax())
        start = int(gains[: end + 1].argmin())
    inside = rows[end] - rows[start]
    if not 0 < inside < rows[-1] or missed[end] - missed[start] > IMPURITY * rate * inside:
        return chosen
    rate_outside = missed[-1] / (rows[-1] - inside)
    edge = EDGE_MISSES / rate_outside
    before = max(rows.searchsorted(rows[start] - edge, "right") - 1, 0)
    after = min(rows.searchsorted(rows[end] + edge), len(rows) - 1)
    chosen[start:end] = all(
        missed[high] - missed[low] >= SHARPNESS * rate_outside * (rows[high] - rows[low])
        for low, high in ((before, start), (end, after))
    )
    return chosen


def _pure_levels(sizes: Positions, misses: Positions) -> Mask:
    """Which levels are pure, unless another is nearly so, as in a graded scale."""
    rate = misses.sum() / sizes.sum()
    large = (1 - rate) ** sizes * len(sizes) < 0.05  # A smaller level may be pure by luck.
    pure = large & (misses <= IMPURITY * rate * sizes)
    nearly = large & ~pure & (sizes * rate >= EDGE_MISSES) & (misses < SHARPNESS * rate * sizes)
    return np.zeros_like(pure) if nearly.any() else pure
