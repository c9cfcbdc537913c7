"""Drawing in numbers that dwarf the rest of their column, such as a no-data value of -3.4e38.

Left as they are, they set the column's mean and scale, and its other values all round to one number.
"""

from typing import Self

import numpy as np
from numpy.typing import NDArray

from .columns import Matrix, sorted_quantiles

JUMP = 1000
"""Extremes lie this many times as far from the middle as all nearer values. A real tail has no such jump."""
MARGIN = 0.1
"""They end up within this share of the other values' range beyond it, where they barely move a scale."""
SAMPLE_ROWS = 1000
"""Enough to find a column's middle and its typical spread."""


class Extremes:
    """For each of `columns_`, the ordinary values lie from `low_` to `high_`."""

    def __init__(self, ranges: dict[int, tuple[float, float]]) -> None:
        self.columns_ = list(ranges)
        self.low_, self.high_ = np.array(list(ranges.values())).T.copy()

    @classmethod
    @np.errstate(over="ignore", invalid="ignore")
    def of(cls, ordered: Matrix) -> Self | None:
        """From sorted training columns. None if they hold no extreme."""
        least, lower, median, upper, most = sorted_quantiles(ordered, [0, 0.25, 0.5, 0.75, 1])
        suspects = np.flatnonzero((most - least) / JUMP > np.minimum(median - lower, upper - median))
        ranges = {int(n): found for n in suspects if (found := _ordinary_range(ordered[:, n]))}
        return cls(ranges) if ranges else None

    def ends(self, values: Matrix) -> NDArray[np.int8]:
        """For each cell: -1 if it is extremely low, 1 if extremely high, and otherwise 0."""
        cells, reach = values[:, self.columns_], JUMP**0.5 * (self.high_ - self.low_)
        ends = np.zeros(values.shape, np.int8)
        ends[:, self.columns_] = (cells > self.high_ + reach).astype(np.int8) - (cells < self.low_ - reach)
        return ends

    def draw_in(self, values: Matrix) -> None:
        """In place. The values keep their order, so trees lose nothing."""
        cells, margin = values[:, self.columns_], MARGIN * (self.high_ - self.low_)
        inside = cells.clip(self.low_, self.high_)
        excess = np.log(np.abs(cells - inside) + margin) - np.log(margin)
        values[:, self.columns_] = inside + np.sign(cells - inside) * margin * excess / (1 + excess)


def _ordinary_range(ordered: Matrix) -> tuple[float, float] | None:
    """The least and greatest value on the near side of a `JUMP`, if there is one.

    The middle is that of the rows or, since one no-data value can fill most rows, that of the distinct
    values.
    """
    ordered = ordered[: ordered.searchsorted(np.inf)]
    sample = ordered[:: 1 + len(ordered) // SAMPLE_ROWS]
    for values in (sample, np.unique(sample)):
        middle = values[len(values) // 2]
        distances = np.sort(np.abs(values[values != middle] - middle))
        radius, reached = distances[(len(distances) - 1) // 2] if len(distances) else 0.0, 0.0
        while radius > reached:
            low = ordered[ordered.searchsorted(middle - JUMP * radius)]
            high = ordered[ordered.searchsorted(middle + JUMP * radius, "right") - 1]
            radius, reached = max(middle - low, high - middle), radius
        if reached and (low > ordered[0] or high < ordered[-1]):
            return float(low), float(high)
    return None
