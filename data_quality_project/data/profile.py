"""What the checks share: each column's summary on each side, computed once."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial, wraps
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from ..config.reading import Kind
from ..config.study import Study
from ..io.frames import Floats, Frame, LazyFrame, Ordered, by_rows
from ..io.schema import Schema
from .column_profile import ColumnProfile
from .lazy_profile import lazy_columns
from .periods.past import Past
from .splitting.sides import Positions, Side, Split

Columns = dict[str, ColumnProfile]

SCAN_BYTES = 24
"""What a search of a sorted column takes for each value, copies included."""
_LAZY_COLUMNS: WeakKeyDictionary[Side, Columns] = WeakKeyDictionary()
"""Slow to make and small to keep, so they last as long as their side."""


@dataclass(frozen=True, eq=False)
class Profile:
    """What a table or split check is given."""

    split: Split
    history: Sequence[Mapping[str, tuple[int, int]]] = ()
    """Earlier runs and batches, oldest first: for each column, its missing cells and its rows."""
    masked: Collection[str] = ()
    """The columns in which codes for a missing value were made missing, for this check alone."""
    past: Past | None = None
    """For a batch, the periods before it."""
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

    def by_rows(self, names: list[str], work: Callable[[Columns], NDArray[Any]]) -> NDArray[Any]:
        """One entry a row, from the columns `names`: the training rows followed by the test rows."""
        kinds = {name: self.schema.kind(name) for name in names}
        frames = (side.frame[names] for side in (self.split.train, self.split.test))
        return np.concatenate([by_rows(frame, lambda part: work(_of_frame(part, kinds))) for frame in frames])

    def ordered(self, name: str) -> Floats:
        """A column's values on both sides, sorted."""
        return _merged(self.train[name].ordered_source, self.test[name].ordered_source)

    def of_ordered[T](self, ask: Callable[[Floats], T], names: list[str]) -> Iterator[T]:
        """What `ask` says of each column's `ordered`. Each column is a task."""
        sources = [(self.train[name].ordered_source, self.test[name].ordered_source) for name in names]
        needs = SCAN_BYTES * (len(self.split.train) + len(self.split.test))
        return self.split.train.map_tasks(partial(_asked, ask), sources, needs)

    def offending(self, marked: NDArray[np.bool_]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Marks over stacked rows, as positions within each side. Against a batch, only its own."""
        train, test = map(np.flatnonzero, np.split(marked, [len(self.split.train)]))
        return train[:0] if self.is_batch else train, test

    def features(self, *kinds: Kind) -> list[str]:
        """The feature columns, of the given kinds if any are given."""
        return [n for n in self.split.train.features if not kinds or self.schema.kind(n) in kinds]


def shared[T](compute: Callable[[Profile], T]) -> Callable[[Profile], T]:
    """Makes a function of a profile run once, however many checks call it."""

    @wraps(compute)
    def remembered(profile: Profile) -> T:
        if compute not in profile.memo:
            profile.memo[compute] = compute(profile)
        return profile.memo[compute]

    return remembered


def sampled_columns(side: Side, rows: Positions, names: list[str]) -> Columns:
    """A few rows, in memory. A category's codes are the sample's own."""
    return _of_frame(side.fetch(rows, names), {name: side.schema.kind(name) for name in names})


def _columns(side: Side) -> Columns:
    kinds = {name: side.schema.kind(name) for name in side.frame}
    if not isinstance(side.frame, LazyFrame):
        return _of_frame(side.frame, kinds)
    return _LAZY_COLUMNS.setdefault(side, lazy_columns(side.frame, kinds))


def _of_frame(frame: Frame, kinds: Mapping[str, Kind]) -> Columns:
    return {name: ColumnProfile(frame[name], kind) for name, kind in kinds.items()}


def _merged(*sides: Ordered) -> Floats:
    values = np.concatenate([side() for side in sides])
    values.sort(kind="stable")  # which merely merges the sorted runs
    return values


def _asked[T](ask: Callable[[Floats], T], sides: tuple[Ordered, Ordered]) -> T:
    return ask(_merged(*sides))
