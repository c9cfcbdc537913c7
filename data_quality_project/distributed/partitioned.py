"""A typed table that no process holds."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Self, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import parts
from .parts import Dtypes, Part, Share
from .scratch import Scratch
from .workers import Cluster

T = TypeVar("T")

TASK_PARTS = 4
TASK_ROWS = 500_000
"""A task goes through this many parts' worth of cells, but no more rows than this."""


@dataclass(frozen=True, eq=False)
class Selection:
    """Some of the rows in `parts`, in any order. Rows are numbered from 0 through all the parts."""

    parts: tuple[Part, ...]
    rows: NDArray[np.integer]
    scratch: tuple[Scratch, ...] = ()
    """The folders that must outlast it."""

    @classmethod
    def whole(cls, parts: list[Part], *scratch: Scratch) -> Self:
        count = sum(part.rows for part in parts)
        return cls(tuple(parts), np.arange(count, dtype=np.int32 if count < 2**30 else np.int64), scratch)

    @property
    def stored(self) -> int:
        return sum(part.rows for part in self.parts)

    @cached_property
    def shares(self) -> list[Share]:
        wanted, start, found = self._wanted(), 0, []
        for part in self.parts:
            if (own := wanted[start : start + part.rows]).any():
                found.append(Share(part, start, np.packbits(own)))
            start += part.rows
        return found

    def places(self) -> NDArray[np.integer]:
        """Where each row comes when the shares are read in turn."""
        places = np.cumsum(self._wanted(), dtype=self.rows.dtype)[self.rows]
        places -= 1
        return places

    def _wanted(self) -> NDArray[np.bool_]:
        wanted = np.zeros(self.stored, bool)
        wanted[self.rows] = True
        return wanted


@dataclass(frozen=True, eq=False)
class Partitioned:
    """It selects rows and columns as a DataFrame does, without reading any. `frames` has what reads them."""

    cluster: Cluster
    selection: Selection
    dtypes: Dtypes

    @classmethod
    def of(cls, frame: pd.DataFrame, cluster: Cluster) -> Self:
        """A typed table that this process holds, written out for the workers."""
        scratch = cluster.scratch()
        size = parts.rows_at_a_time(len(frame), frame.shape[1], frame.memory_usage().sum())
        written = [
            parts.write_part(frame.iloc[start : start + size], scratch.path / f"{start}.parquet")
            for start in range(0, len(frame), size)
        ]
        return cls(cluster, Selection.whole(written, scratch), parts.dtypes_of(frame))

    def __len__(self) -> int:
        return len(self.selection.rows)

    def __iter__(self) -> Iterator[str]:
        return iter(self.dtypes)

    def __contains__(self, name: object) -> bool:
        return name in self.dtypes

    def __getitem__(self, key: Any) -> Any:
        """A list selects columns and a mask rows. One name brings that column into this process."""
        if isinstance(key, str):
            return self[[key]].to_pandas()[key]
        if isinstance(key, list):
            return replace(self, dtypes={name: self.dtypes[name] for name in key})
        return self.take(np.asarray(key, bool))

    @property
    def index(self) -> pd.Index:
        return pd.Index(self.selection.rows, copy=False)

    def take(self, positions: Any) -> Self:
        return replace(self, selection=replace(self.selection, rows=self.selection.rows[positions]))

    def followed_by(self, other: Self) -> Self:
        ours, theirs = self.selection, other.selection
        if ours.parts == theirs.parts:
            return replace(self, selection=replace(ours, rows=np.concatenate([ours.rows, theirs.rows])))
        both = Selection.whole([*ours.parts, *theirs.parts], *ours.scratch, *theirs.scratch)
        rows = np.concatenate([both.rows[ours.rows], both.rows[ours.stored :][theirs.rows]])
        return replace(self, selection=replace(both, rows=rows))

    def by_parts(self, work: Callable[[pd.DataFrame], T], needs: int = 0) -> Iterator[T]:
        """`work` on each few rows, in the order in which they are stored."""
        if not len(self):
            yield work(pd.DataFrame({name: pd.Series(dtype=dtype) for name, dtype in self.dtypes.items()}))
            return
        most = min(TASK_ROWS, TASK_PARTS * parts.PART_CELLS // len(self.dtypes))
        tasks = batched(self.selection.shares, lambda share: share.part.rows, most)
        for answers in self.cluster.map(partial(_worked, work, self.dtypes), tasks, needs):
            yield from answers

    def by_rows(self, work: Callable[[pd.DataFrame], NDArray[Any]], needs: int = 0) -> NDArray[Any]:
        """`work` gives one entry for each row that it is given. They come back in this frame's order."""
        stored, at = None, 0
        for piece in self.by_parts(work, needs):
            stored = np.empty((len(self), *piece.shape[1:]), piece.dtype) if stored is None else stored
            stored[at : at + len(piece)] = piece
            at += len(piece)
        assert stored is not None
        return stored[self.selection.places()]

    def to_pandas(self) -> pd.DataFrame:
        if not self.dtypes:
            return pd.DataFrame(index=self.index)
        stored = parts.concatenated(list(self.by_parts(parts.without_unused_levels)))
        return stored.take(self.selection.places()).set_axis(self.index)


def batched(items: list[T], size: Callable[[T], int], most: int) -> list[list[T]]:
    """Runs of `items` whose sizes add up to `most` at most, or single items that are larger."""
    runs: list[list[T]] = []
    room = -1
    for item in items:
        if size(item) > room:
            runs.append([])
            room = most
        runs[-1].append(item)
        room -= size(item)
    return runs


def _worked(work: Callable[[pd.DataFrame], T], dtypes: Dtypes, shares: list[Share]) -> list[T]:
    return [work(frame) for share in shares for frame in share.frames(dtypes)]
