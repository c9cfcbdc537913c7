"""Where a study's tables are held and its tasks run. By default that is this process.

Another engine may leave a table on disk and work through it a part at a time. It then returns a `LazyFrame`
in place of a DataFrame, and `LazyCells` in place of `Cells`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import pandas as pd

from ..config.reading import ReadOptions
from .conventions import Conventions
from .frames import Dtypes, Frame, MissingValues, Surveyed, concatenated, with_dtypes

type Source = pd.DataFrame | Path | str


class LazyCells(ABC):
    """A source that has been opened but not read. Each part's cells are indexed by position in the whole."""

    columns: list[str]
    how: dict[str, str]
    declared: Conventions

    @abstractmethod
    def survey(self, target: str, missing: MissingValues) -> Surveyed:
        """Enough cells of each column to learn its kind from."""

    @abstractmethod
    def transform[T](
        self, work: Callable[[pd.DataFrame], tuple[pd.DataFrame, T]], dtypes: Dtypes
    ) -> tuple[Frame, list[T]]:
        """`work` returns a part's typed rows and a summary. This returns all the rows and summaries."""

    @abstractmethod
    def write[T](
        self, work: Callable[[pd.DataFrame], tuple[pd.DataFrame, T]], out: Path, needs: int
    ) -> list[T]:
        """Like `transform`, but the rows go to the file `out`."""


class Engine:
    def map[Item, T](self, task: Callable[[Item], T], items: Iterable[Item], needs: int = 0) -> Iterator[T]:
        """`task` of each item, in order. Other engines pickle a task, and may run it twice.

        `needs` is the memory that a task takes, in bytes, where that is more than a part of a table does.
        """
        return map(task, items)

    def open_lazily(self, source: Source, options: ReadOptions, folder: Path) -> LazyCells | None:
        """None if the source is to be read whole."""
        return None

    def hold(self, frame: Frame) -> Frame:
        """A typed frame, moved to where this engine works on it."""
        return frame

    def read_frame(self, path: Path, dtypes: Dtypes) -> Frame:
        """The columns `dtypes` of what `frames.write_frame` wrote."""
        if not path.is_dir():
            return pd.read_parquet(path, columns=list(dtypes))
        parts = (pd.read_parquet(file, columns=list(dtypes)) for file in sorted(path.iterdir()))
        return concatenated([with_dtypes(part, dtypes) for part in parts])


IN_MEMORY = Engine()


def engine_of(frame: Frame) -> Engine:
    return IN_MEMORY if isinstance(frame, pd.DataFrame) else frame.engine
