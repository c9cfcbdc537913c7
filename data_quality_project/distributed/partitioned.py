"""A typed table that no process holds: Parquet files, and the positions of the selected rows.

Not `dask.dataframe`, which cannot select rows by position or keep their order, as splits and samples do.
"""

import os
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..io.frames import (
    Dtypes,
    Floats,
    Frame,
    LazyFrame,
    MissingValues,
    Ordered,
    Surveyed,
    concatenated,
    without_unused_levels,
)
from . import parts
from .parts import SelectedRows, StoredPart, batched
from .scratch import Scratch
from .sorting import sorted_columns
from .survey import Survey, sample_step

if TYPE_CHECKING:
    from .engine import PartitionedEngine


TASK_PARTS = 4
"""A task reads this many parts' worth of cells, so that narrow selections do not make many tiny tasks."""
TASK_ROWS = 500_000
"""No more rows than this, which bounds the size of a task's answer."""


@dataclass(frozen=True, eq=False)
class Selection:
    """Some of the rows in `parts`, in any order. Rows are numbered from 0 through all the parts."""

    parts: tuple[StoredPart, ...]
    rows: NDArray[np.integer]
    scratch: tuple[Scratch, ...] = ()
    """The folders that hold the parts. Each is removed once nothing refers to it."""

    @classmethod
    def whole(cls, parts: list[StoredPart], *scratch: Scratch) -> Self:
        count = sum(part.rows for part in parts)
        return cls(tuple(parts), np.arange(count, dtype=np.int32 if count < 2**30 else np.int64), scratch)

    @property
    def stored(self) -> int:
        return sum(part.rows for part in self.parts)

    @cached_property
    def by_part(self) -> list[SelectedRows]:
        wanted, start, found = self._wanted(), 0, []
        for part in self.parts:
            if (own := wanted[start : start + part.rows]).any():
                found.append(SelectedRows(part, start, np.packbits(own)))
            start += part.rows
        return found

    def places(self) -> NDArray[np.integer]:
        """Where each row comes when the parts are read in turn."""
        places = np.cumsum(self._wanted(), dtype=self.rows.dtype)[self.rows]
        places -= 1
        return places

    def _wanted(self) -> NDArray[np.bool_]:
        wanted = np.zeros(self.stored, bool)
        wanted[self.rows] = True
        return wanted


@dataclass(frozen=True, eq=False)
class Partitioned(LazyFrame):
    engine: PartitionedEngine
    selection: Selection
    dtypes: Dtypes
    _sorted_files: list[Scratch] = field(default_factory=list, init=False, repr=False)

    @classmethod
    def of(cls, frame: pd.DataFrame, engine: PartitionedEngine) -> Self:
        """A typed table that this process holds, written out for the workers."""
        scratch = engine.scratch()
        size = parts.rows_at_a_time(len(frame), frame.shape[1], frame.memory_usage().sum())
        written = [
            parts.write_part(frame.iloc[start : start + size], scratch.path / f"{start}.parquet")
            for start in range(0, len(frame), size)
        ]
        return cls(engine, Selection.whole(written, scratch), parts.dtypes_of(frame))

    @property
    def index(self) -> pd.Index:
        return pd.Index(self.selection.rows, copy=False)

    def take(self, positions: Any) -> Self:
        return replace(self, selection=replace(self.selection, rows=self.selection.rows[positions]))

    def with_dtypes(self, dtypes: Dtypes) -> Self:
        return replace(self, dtypes=dtypes)

    def followed_by(self, other: Frame) -> Self:
        if not isinstance(other, Partitioned):
            other = self.of(other, self.engine)
        ours, theirs = self.selection, other.selection
        if ours.parts == theirs.parts:
            return replace(self, selection=replace(ours, rows=np.concatenate([ours.rows, theirs.rows])))
        both = Selection.whole([*ours.parts, *theirs.parts], *ours.scratch, *theirs.scratch)
        rows = np.concatenate([both.rows[ours.rows], both.rows[ours.stored :][theirs.rows]])
        return replace(self, selection=replace(both, rows=rows))

    def by_parts[T](self, work: Callable[[pd.DataFrame], T], needs: int = 0) -> Iterator[T]:
        """`work` on each part, in the order in which they are stored."""
        if not len(self):
            yield work(pd.DataFrame({name: pd.Series(dtype=dtype) for name, dtype in self.dtypes.items()}))
            return
        most = min(TASK_ROWS, TASK_PARTS * parts.PART_CELLS // len(self.dtypes))
        tasks = batched(self.selection.by_part, lambda selected: selected.part.rows, most)
        for answers in self.engine.map(partial(_worked, work, self.dtypes), tasks, needs):
            yield from answers

    def by_rows(self, work: Callable[[pd.DataFrame], NDArray[Any]]) -> NDArray[Any]:
        """`work` gives one entry for each row that it is given. They come back in this frame's order."""
        stored, at = None, 0
        for entries in self.by_parts(work):
            stored = np.empty((len(self), *entries.shape[1:]), entries.dtype) if stored is None else stored
            stored[at : at + len(entries)] = entries
            at += len(entries)
        assert stored is not None
        return stored[self.selection.places()]

    def transform[T](
        self, work: Callable[[pd.DataFrame], tuple[pd.DataFrame, T]], dtypes: Dtypes
    ) -> tuple[Self, list[T]]:
        """Every stored row is worked on, so that the selected ones keep their numbers."""
        scratch = self.engine.scratch()
        whole = replace(self, selection=Selection.whole(list(self.selection.parts)))
        written, summaries = zip(*whole.by_parts(partial(parts.transformed, work, scratch.path)), strict=True)
        selection = Selection(written, self.selection.rows, (scratch,))
        return type(self)(self.engine, selection, dtypes), list(summaries)

    def survey(self, target: str, missing: MissingValues) -> Surveyed:
        step = sample_step(len(self), len(self.dtypes))
        survey = Survey.merged(self.by_parts(partial(Survey.of, step=step, target=target, missing=missing)))
        return survey.cells(), survey.census()

    def sort_columns[T](
        self, as_floats: Callable[[pd.Series], Floats], describe: Callable[[str, Ordered], T]
    ) -> dict[str, T]:
        scratch = self.engine.scratch()
        self._sorted_files.append(scratch)
        return sorted_columns(self, scratch.path, as_floats, describe)

    def to_parquet(self, path: Path) -> None:
        path.mkdir()
        for number, part in enumerate(self.selection.parts):
            stored = path / f"{number:08}.parquet"
            try:
                os.link(part.path, stored)
            except OSError:
                shutil.copyfile(part.path, stored)

    def to_pandas(self) -> pd.DataFrame:
        if not self.dtypes:
            return pd.DataFrame(index=self.index)
        stored = concatenated(list(self.by_parts(without_unused_levels)))
        return stored.take(self.selection.places()).set_axis(self.index)


def _worked[T](work: Callable[[pd.DataFrame], T], dtypes: Dtypes, task: list[SelectedRows]) -> list[T]:
    return [work(frame) for selected in task for frame in selected.frames(dtypes)]
