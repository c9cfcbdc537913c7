"""Operations on a typed frame, which is either a DataFrame or a `LazyFrame`.

A DataFrame counts as a table of one part. A function that is passed to these may be pickled, so it must not
close over a frame.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .values.column import Census
from .values.words import Floats

if TYPE_CHECKING:
    from .engine import Engine


Dtypes = Mapping[str, str]
"""Each column's type, as pandas names it: `float64`, `datetime64[us]`, `category` or `str`."""
MissingValues = Mapping[str, Collection[str]]
"""For each column, the values that the study declares missing."""
Surveyed = tuple[Mapping[str, pd.Series], Mapping[str, Census]]
"""Cells of each column and, where they are only a sample, the counts of the whole column."""
Ordered = Callable[[], Floats]
"""Returns a column's sorted values. It may map them from a file, and is then cheap to pickle."""


class LazyFrame(ABC):
    """A typed table that is not in memory. It selects rows and columns as a DataFrame does, reading none."""

    engine: Engine
    dtypes: Dtypes

    def __len__(self) -> int:
        return len(self.index)

    def __iter__(self) -> Iterator[str]:
        return iter(self.dtypes)

    def __getitem__(self, key: Any) -> Any:
        """A list selects columns and a mask rows. One name fetches that column."""
        if isinstance(key, str):
            return self[[key]].to_pandas()[key]
        if isinstance(key, list):
            return self.with_dtypes({name: self.dtypes[name] for name in key})
        return self.take(np.asarray(key, bool))

    @property
    @abstractmethod
    def index(self) -> pd.Index: ...

    @abstractmethod
    def take(self, positions: Any) -> Self: ...

    @abstractmethod
    def with_dtypes(self, dtypes: Dtypes) -> Self:
        """Only these columns, with these types."""

    @abstractmethod
    def followed_by(self, other: Frame) -> Self: ...

    @abstractmethod
    def by_parts[T](self, work: Callable[[pd.DataFrame], T], needs: int = 0) -> Iterator[T]: ...

    @abstractmethod
    def by_rows(self, work: Callable[[pd.DataFrame], NDArray[Any]]) -> NDArray[Any]: ...

    @abstractmethod
    def transform[T](
        self, work: Callable[[pd.DataFrame], tuple[pd.DataFrame, T]], dtypes: Dtypes
    ) -> tuple[Self, list[T]]:
        """`work` returns a part's new rows and a summary. This returns all the rows and summaries."""

    @abstractmethod
    def survey(self, target: str, missing: MissingValues) -> Surveyed:
        """Enough cells of each column to learn its kind from."""

    @abstractmethod
    def sort_columns[T](
        self, as_floats: Callable[[pd.Series], Floats], describe: Callable[[str, Ordered], T]
    ) -> dict[str, T]:
        """What `describe` says of each column, once sorted and without NaN.

        No row may be selected twice. Each `Ordered` works for as long as this frame is kept.
        """

    @abstractmethod
    def to_pandas(self) -> pd.DataFrame: ...

    @abstractmethod
    def to_parquet(self, path: Path) -> None:
        """Write a whole table as a folder of Parquet files."""


type Frame = pd.DataFrame | LazyFrame


def by_rows(frame: Frame, work: Callable[[pd.DataFrame], NDArray[Any]]) -> NDArray[Any]:
    """One entry a row, in the frame's order. An entry must not depend on which other rows `work` is given."""
    return frame.by_rows(work) if isinstance(frame, LazyFrame) else work(frame)


def by_parts[T](frame: Frame, work: Callable[[pd.DataFrame], T], needs: int = 0) -> Iterator[T]:
    """One answer a part, for the caller to combine. `needs` is as in `Engine.map`."""
    return frame.by_parts(work, needs) if isinstance(frame, LazyFrame) else iter([work(frame)])


def gathered(frame: Frame) -> pd.DataFrame:
    """The frame in memory."""
    return frame.to_pandas() if isinstance(frame, LazyFrame) else frame


def surveyed(frame: Frame, target: str, missing: MissingValues) -> Surveyed:
    return frame.survey(target, missing) if isinstance(frame, LazyFrame) else (frame, {})


def is_missing(frame: Frame, name: str) -> NDArray[np.bool_]:
    return by_rows(frame[[name]], lambda part: part[name].isna().to_numpy())


def stacked(first: Frame, second: Frame) -> Frame:
    """The rows of one, then of the other. If both are of one table, the index still names its rows."""
    if isinstance(first, LazyFrame):
        return first.followed_by(second)
    return concatenated([first, second]).set_axis(first.index.append(second.index))


def write_frame(frame: Frame, path: Path) -> None:
    if isinstance(frame, LazyFrame):
        frame.to_parquet(path)
    else:
        frame.to_parquet(path, index=False)


def with_dtypes[F: Frame](frame: F, dtypes: Dtypes) -> F:
    """Only words change type: between categories and strings."""
    if isinstance(frame, LazyFrame):
        return frame.with_dtypes(dtypes)
    changed = {name: dtypes[name] for name, dtype in frame.dtypes.items() if dtype != dtypes[name]}
    return frame.astype(dict.fromkeys(changed, "str")).astype(changed) if changed else frame


def without_unused_levels(frame: Frame) -> Frame:
    if isinstance(frame, LazyFrame):
        return frame  # It drops them whenever it fetches rows.
    compact = frame.copy(deep=False)
    for name in compact.select_dtypes("category"):
        values = compact[name].array
        used = np.bincount(values.codes + 1, minlength=len(values.categories) + 1)[1:] > 0
        if not used.all():
            compact[name] = values.set_categories(values.categories[used])
    return compact


def concatenated(frames: list[pd.DataFrame]) -> pd.DataFrame:
    """One after another, numbered from 0. Each category has the levels of all, sorted."""
    frames = [frame.copy(deep=False) for frame in frames]
    for name in frames[0].select_dtypes("category"):
        each = [frame[name].cat.categories.astype("str") for frame in frames]
        levels = each[0].append(each[1:]).unique().sort_values()
        for frame in frames:
            frame[name] = frame[name].cat.set_categories(levels)
    return pd.concat(frames, ignore_index=True)


def plain(frame: pd.DataFrame) -> pd.DataFrame:
    """Typed columns as other people's code expects them: categories are strings."""
    return frame.astype(dict.fromkeys(frame.select_dtypes("category"), "str"))
