"""Each column's summary, computed once and shared by the checks."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..splitting.sides import Side, Split
from ..study import Study
from .fences import fences_around
from .options import Kind
from .schema import Schema

T = TypeVar("T")

BINS = 50


@dataclass(frozen=True, eq=False)
class ColumnProfile:
    series: pd.Series
    kind: Kind

    @cached_property
    def gaps(self) -> NDArray[np.bool_]:
        return np.asarray(self.series.array.isna())

    @cached_property
    def missing(self) -> int:
        return int(np.count_nonzero(self.gaps))

    @property
    def rows(self) -> int:
        return len(self.gaps)

    @property
    def present(self) -> int:
        return self.rows - self.missing

    @cached_property
    def values(self) -> NDArray[np.float64]:
        """The column as floats, NaN for gaps. Dates are days since 1970; text is its length."""
        if self.kind == "text":
            return self.series.str.len().to_numpy(np.float64, na_value=np.nan)
        if self.kind == "date":
            return (self.series.to_numpy() - np.datetime64(0, "us")) / np.timedelta64(1, "D")
        return self.series.to_numpy()

    @cached_property
    def ordered(self) -> NDArray[np.float64]:
        """`values` sorted, without the gaps."""
        return np.sort(self.values)[: self.present]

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
        return (self.values < low) | (self.values > high)

    @cached_property
    def edges(self) -> NDArray[np.float64]:
        """The upper ends of bins that hold about equal shares. A frequent value gets a bin to itself."""
        if not self.present:
            return self.ordered
        cuts = self.ordered[np.arange(BINS + 1) * (self.present - 1) // BINS]
        return np.union1d(cuts, np.nextafter(cuts[1:][cuts[1:] == cuts[:-1]], -np.inf))

    @cached_property
    def codes(self) -> NDArray[np.integer]:
        """For a category, each row's position in `levels`; -1 for a gap."""
        return self.series.array.codes

    @cached_property
    def levels(self) -> pd.Series:
        """For a category, how many rows hold each level."""
        names = self.series.array.categories
        return pd.Series(np.bincount(self.codes.astype(np.intp) + 1, minlength=len(names) + 1)[1:], names)

    def holds(self, levels: Any) -> NDArray[np.bool_]:
        """For a category, which rows hold one of `levels`."""
        return np.append(self.levels.index.isin(levels), False)[self.codes]

    def spell(self, value: float) -> str:
        """One of `values`, as a message shows it."""
        if self.kind == "date":
            return str(np.datetime64(int(np.floor(value)), "D"))
        return f"{value:,.0f}" if 1e4 <= abs(value) < 1e15 else f"{value + 0.0:.5g}"


@dataclass(frozen=True, eq=False)
class Profile:
    """What a table or split check is given."""

    split: Split
    history: Sequence[Mapping[str, tuple[int, int]]] = ()
    """Earlier runs and batches, oldest first: for each column, its missing cells and its rows."""
    memo: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)
    """What the functions marked `shared` have computed."""

    @property
    def is_batch(self) -> bool:
        """Whether the test side is a new batch, whose faults alone are reported."""
        return self.split.method == "batch"

    @property
    def test_name(self) -> str:
        return "batch" if self.is_batch else "test"

    @property
    def study(self) -> Study:
        return self.split.study

    @property
    def schema(self) -> Schema:
        return self.split.schema

    @cached_property
    def train(self) -> dict[str, ColumnProfile]:
        return _columns(self.split.train)

    @cached_property
    def test(self) -> dict[str, ColumnProfile]:
        return _columns(self.split.test)

    @property
    def judged_rows(self) -> int:
        """How many rows a table check reports on: those of both sides, or of a batch alone."""
        return len(self.split.test) + (0 if self.is_batch else len(self.split.train))

    def stacked(self, name: str) -> NDArray[np.float64]:
        """A column's `values`: the training rows followed by the test rows."""
        return np.concatenate([self.train[name].values, self.test[name].values])

    def ordered(self, name: str) -> NDArray[np.float64]:
        """A column's values on both sides, sorted. A stable sort merely merges the two sorted runs."""
        return np.sort(np.concatenate([self.train[name].ordered, self.test[name].ordered]), kind="stable")

    def offending(self, marked: NDArray[np.bool_]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Marks over stacked rows, as positions within each side. Against a batch, only its own."""
        train, test = map(np.flatnonzero, np.split(marked, [len(self.split.train)]))
        return train[:0] if self.is_batch else train, test

    def features(self, *kinds: Kind) -> list[str]:
        """The feature columns, of the given kinds if any are given."""
        return [n for n in self.split.train.features if not kinds or self.schema.kind(n) in kinds]


def shared(compute: Callable[[Profile], T]) -> Callable[[Profile], T]:
    """Makes a function of a profile run once, however many checks call it."""

    @wraps(compute)
    def remembered(profile: Profile) -> T:
        if compute not in profile.memo:
            profile.memo[compute] = compute(profile)
        return profile.memo[compute]

    return remembered


def _columns(side: Side) -> dict[str, ColumnProfile]:
    return {name: ColumnProfile(side.frame[name], side.schema.kind(name)) for name in side.frame}
