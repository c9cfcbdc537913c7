"""The columns in which rows are compared, wherever their values lie."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...io.frames import Frame, LazyFrame
from ..arrays import Positions
from ..fingerprints import Hashes, mix
from .matching import Field, Floats, bins, comparable

CELLS_AT_ONCE = 2_000_000
"""Bounds the memory of `each_at`."""

Work = Callable[[Iterable[Floats]], NDArray[Any]]
"""From some rows' values, field by field, to one entry a row."""


class Fields(ABC):
    all: list[Field]

    def at(self, fields: Sequence[Field], rows: Positions) -> Floats:
        """For each field, its values in the shape of `rows`."""
        values = self._by_rows(fields, rows.ravel(), lambda columns: np.array(list(columns)).T)
        return values.T.reshape(len(fields), *rows.shape)

    def each_at(self, fields: Sequence[Field], rows: Positions) -> Iterator[tuple[Field, Floats]]:
        """As `at`, but holding only a few fields' values at a time."""
        count = max(1, CELLS_AT_ONCE // max(rows.size, 1))
        for start in range(0, len(fields), count):
            some = fields[start : start + count]
            yield from zip(some, self.at(some, rows), strict=True)

    def keys(self, fields: Sequence[Field], rows: Positions, offset: float | None = None) -> Hashes:
        """Equal for rows that are equal in all `fields` or, with an `offset`, fall in the same bins."""
        if not fields:
            return np.zeros(len(rows), np.uint64)
        widths = [0.0 if offset is None else field.bin_width for field in fields]
        return self._by_rows(fields, rows, partial(_keys, widths, offset or 0))

    @abstractmethod
    def _by_rows(self, fields: Sequence[Field], rows: Positions, work: Work) -> NDArray[Any]: ...


def fields_of(frame: Frame) -> Fields:
    return _Lazy(frame) if isinstance(frame, LazyFrame) else _InMemory(frame)


class _InMemory(Fields):
    def __init__(self, frame: pd.DataFrame) -> None:
        self._values = values = cache(lambda name: comparable(frame[name]))
        ordered = cache(lambda name: np.sort(values(name)))
        self.all = [
            Field(name, dtype.kind == "f", partial(ordered, name)) for name, dtype in frame.dtypes.items()
        ]

    def _by_rows(self, fields: Sequence[Field], rows: Positions, work: Work) -> NDArray[Any]:
        return work(self._values(field.name)[rows] for field in fields)


class _Lazy(Fields):
    def __init__(self, frame: LazyFrame) -> None:
        self._frame, dtypes = frame, frame.dtypes
        found = frame.sort_columns(
            comparable,
            lambda name, ordered: Field(name, dtypes[name] == "float64", ordered).computed(),
        )
        self.all = list(found.values())

    def _by_rows(self, fields: Sequence[Field], rows: Positions, work: Work) -> NDArray[Any]:
        names = [field.name for field in fields]
        return self._frame[names].take(rows).by_rows(lambda part: work(comparable(part[n]) for n in names))


def _keys(widths: list[float], offset: float, columns: Iterable[Floats]) -> Hashes:
    keys: Any = np.uint64(0)
    for values, width in zip(columns, widths, strict=True):
        keys = mix(keys + bins(values, width, offset).view(np.uint64) + np.uint64(1))
    return keys
