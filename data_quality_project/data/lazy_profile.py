"""The profile of columns that are not in memory: counted by part, and sorted by column.

What has an entry for each row is fetched when asked for, and not kept.
"""

from collections.abc import Callable
from functools import cached_property, reduce
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..config.reading import Kind
from ..io.frames import LazyFrame, Ordered
from .column_profile import ColumnProfile

Counts = tuple[pd.Series, dict[str, pd.Series]]
"""The missing values in each column, and the rows at each level of each category."""


class _Summaries:
    """Made for all columns at once."""

    def __init__(self, frame: LazyFrame, kinds: dict[str, Kind]) -> None:
        self.frame, self.kinds = frame, kinds

    @cached_property
    def counts(self) -> Counts:
        missing, levels = reduce(_added, self.frame.by_parts(_counted))
        return missing, {name: counts.sort_index() for name, counts in levels.items()}

    @cached_property
    def ordered(self) -> dict[str, Ordered]:
        kinds = self.kinds
        names = [name for name, kind in kinds.items() if kind not in ("category", "identifier")]
        self._sorted = self.frame[names]  # The sorted values last only as long as this frame.
        return self._sorted.sort_columns(
            lambda series: ColumnProfile(series, kinds[str(series.name)]).values,
            lambda _, ordered: ordered,
        )


class LazyColumn(ColumnProfile):
    def __init__(self, summaries: _Summaries, name: str) -> None:
        self._summaries, self._name, self.kind = summaries, name, summaries.kinds[name]

    def by_rows(self, work: Callable[[ColumnProfile], NDArray[Any]]) -> NDArray[Any]:
        name, kind = self._name, self.kind
        return self._summaries.frame[[name]].by_rows(lambda part: work(ColumnProfile(part[name], kind)))

    @property
    def series(self) -> pd.Series:
        return self._summaries.frame[self._name]

    @property
    def is_missing(self) -> NDArray[np.bool_]:
        return self.by_rows(lambda part: part.is_missing) if self.missing else np.zeros(self.rows, bool)

    @property
    def values(self) -> NDArray[np.float64]:
        return self.by_rows(lambda part: part.values)

    @property
    def codes(self) -> NDArray[np.integer]:
        return self.series.array.codes

    @property
    def rows(self) -> int:
        return len(self._summaries.frame)

    @property
    def missing(self) -> int:
        return int(self._summaries.counts[0][self._name])

    @property
    def levels(self) -> pd.Series:
        return self._summaries.counts[1][self._name]

    @property
    def ordered(self) -> NDArray[np.float64]:
        return self.ordered_source()

    @property
    def ordered_source(self) -> Ordered:
        return self._summaries.ordered[self._name]


def lazy_columns(frame: LazyFrame, kinds: dict[str, Kind]) -> dict[str, ColumnProfile]:
    summaries = _Summaries(frame, kinds)
    return {name: LazyColumn(summaries, name) for name in kinds}


def _counted(part: pd.DataFrame) -> Counts:
    levels = {}
    for name in part.select_dtypes("category"):
        counts = ColumnProfile(part[name], "category").levels
        levels[name] = counts.set_axis(counts.index.astype("str"))[counts.to_numpy() > 0]
    return part.isna().sum(), levels


def _added(first: Counts, second: Counts) -> Counts:
    levels = {
        name: pd.concat([n, second[1][name]]).groupby(level=0, sort=False).sum()
        for name, n in first[1].items()
    }
    return first[0] + second[0], levels
