"""One column's summary, with each figure computed when it is first asked for."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..config.reading import Kind
from ..io.frames import Ordered
from .fences import fences_around

BINS = 50
"""Each of the bins between `edges` holds about 2% of the rows."""


class ColumnProfile:
    def __init__(self, series: pd.Series, kind: Kind) -> None:
        self._series, self.kind = series, kind

    @property
    def series(self) -> pd.Series:
        return self._series

    def by_rows(self, work: Callable[[ColumnProfile], NDArray[Any]]) -> NDArray[Any]:
        """One entry a row. `work` may be given the column a part at a time."""
        return work(self)

    @cached_property
    def is_missing(self) -> NDArray[np.bool_]:
        return np.asarray(self.series.array.isna())

    @cached_property
    def missing(self) -> int:
        return int(np.count_nonzero(self.is_missing))

    @property
    def rows(self) -> int:
        return len(self.series)

    @property
    def present(self) -> int:
        return self.rows - self.missing

    @cached_property
    def values(self) -> NDArray[np.float64]:
        """The column as floats, NaN where missing. Dates are days since 1970; text is its length."""
        if self.kind == "text":
            return self.series.str.len().to_numpy(np.float64, na_value=np.nan)
        if self.kind == "date":
            return (self.series.to_numpy() - np.datetime64(0, "us")) / np.timedelta64(1, "D")
        return self.series.to_numpy()

    @cached_property
    def ordered(self) -> NDArray[np.float64]:
        """`values` sorted, without missing values."""
        return np.sort(self.values)[: self.present]

    @property
    def ordered_source(self) -> Ordered:
        """A function that returns `ordered`, for a task to call."""
        return lambda: self.ordered

    def quantile(self, share: float) -> float:
        """As `numpy.quantile` gives it, read straight from `ordered`."""
        if not self.present:
            return np.nan
        below, part = divmod(share * (self.present - 1), 1)
        low, high = self.ordered[int(below)], self.ordered[int(below) + (part > 0)]
        return float(low + part * (high - low))

    @cached_property
    def fences(self) -> tuple[float, float]:
        """Tukey's fences. Those of the training side are the ones that count."""
        return fences_around(self.quantile(0.25), self.quantile(0.75))

    def count_between(self, low: float, high: float) -> int:
        """How many values lie from `low` to `high`, both included."""
        return int(self.ordered.searchsorted(high, "right") - self.ordered.searchsorted(low))

    def count_outside(self, low: float, high: float) -> int:
        return 0 if np.isnan(low) else self.present - self.count_between(low, high)

    def outside(self, low: float, high: float) -> NDArray[np.bool_]:
        return self.by_rows(lambda part: (part.values < low) | (part.values > high))

    @cached_property
    def edges(self) -> NDArray[np.float64]:
        """The upper ends of bins that hold about equal shares. A frequent value gets a bin to itself."""
        if not self.present:
            return self.ordered
        cuts = self.ordered[np.arange(BINS + 1) * (self.present - 1) // BINS]
        return np.union1d(cuts, np.nextafter(cuts[1:][cuts[1:] == cuts[:-1]], -np.inf))

    @cached_property
    def codes(self) -> NDArray[np.integer]:
        """For a category, each row's position in `levels`; -1 where missing."""
        return self.series.array.codes

    @cached_property
    def levels(self) -> pd.Series:
        """For a category, how many rows hold each level."""
        names = self.series.array.categories
        return pd.Series(np.bincount(self.codes.astype(np.intp) + 1, minlength=len(names) + 1)[1:], names)

    def holds(self, levels: Any) -> NDArray[np.bool_]:
        """Which rows hold one of `levels`: of a category's, or of `values`."""
        if self.kind != "category":
            return self.by_rows(lambda part: np.isin(part.values, levels))
        return self.by_rows(lambda part: np.append(part.levels.index.isin(levels), False)[part.codes])

    def spell(self, value: float) -> str:
        """One of `values`, as a message shows it."""
        if self.kind == "date":
            return str(np.datetime64(int(np.floor(value)), "D"))
        return f"{value:,.0f}" if 1e4 <= abs(value) < 1e15 else f"{value + 0.0:.5g}"
