"""One column's cells, with each way of reading them worked out at most once."""

from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..sources.limits import MAX_CELL_CHARACTERS, cell_too_long
from .dates import read_dates, read_serial_dates
from .numbers import plain_numbers, read_numbers
from .two_ways import TwoWays
from .words import MARKERS, Floats, Words, among, plain, sample, whole


class Census(NamedTuple):
    """How many values a whole column has, which a sample of it does not show."""

    words: int
    numbers: int
    """The cells that are no gap if the column holds words, and those that hold a number."""
    distinct: int
    drawn: int
    """So many of the sample's cells were drawn at random. The rest are values that those missed."""


class Values:
    def __init__(
        self, name: str, cells: pd.Series, missing: Collection[str] = (), census: Census | None = None
    ) -> None:
        """`missing` are the values that the user calls gaps. With a `census`, the cells are a sample."""
        self.name, self.cells, self.missing, self.census = name, plain(cells), missing, census
        self.markers: set[str] = set()
        """The gap markers that stand among `floats`."""
        self.floats: Floats | None = None
        """The cells, if they are numbers already or are spelled as a program would."""
        if self.cells.dtype.kind in "fiub":
            native = isinstance(self.cells.dtype, np.dtype)
            self.floats = (
                np.asarray(self.cells, "float64")
                if native
                else self.cells.to_numpy("float64", na_value=np.nan)
            )
        elif self.cells.dtype == "str" and (found := plain_numbers(self.cells)):
            self.floats, self.markers = found
        if self.floats is not None and missing:
            self.floats = np.where(np.isin(self.floats, _numbers_among(missing)), np.nan, self.floats)

    @cached_property
    def words(self) -> Words:
        words = Words.of(self.cells)
        lengths = pc.utf8_length(words.levels).to_numpy()
        if lengths.max(initial=0) > MAX_CELL_CHARACTERS:
            raise cell_too_long(f"in the column {self.name!r}")
        dropped = (lengths == 0) | (words.counts == 0) if self.cells.dtype == "category" else lengths == 0
        if self.missing:
            dropped |= among(words.levels, self.missing)
            dropped |= np.isin(read_numbers(words.levels).read(other=False), _numbers_among(self.missing))
        return words.without(dropped)

    @cached_property
    def filled(self) -> Words:
        """`words` without those that are gaps among numbers, booleans and dates."""
        return self.words.without(self.words.gaps)

    @cached_property
    def weights(self) -> np.ndarray:
        """The rows at each level of `filled`. What a sample missed weighs next to nothing."""
        if not self.census:
            return self.filled.counts
        return Words(self.filled.levels, self.filled.codes[: self.census.drawn]).counts + 1e-6

    @cached_property
    def numbers(self) -> TwoWays:
        """The levels of `filled` as numbers."""
        return read_numbers(self.filled.levels)

    @cached_property
    def dates(self) -> TwoWays:
        """The levels of `filled` as instants."""
        dates = read_dates(self.filled.levels)
        return dates if dates.readable.any() else read_serial_dates(self.filled.levels)

    def as_floats(self) -> Floats:
        """Each row's number, good enough to judge the kind by: a doubtful mark is read the usual way."""
        if self.floats is not None:
            return self.floats
        return self.filled.spread(self.numbers.read(other=False), np.nan)

    def shows_decimal_comma(self) -> bool | None:
        if self.floats is None:
            return self.numbers.shows_other
        has_points = self.cells.dtype.kind == "O" and not whole(np.nan_to_num(sample(self.floats)))
        return False if has_points else None

    def hints_at(self, read: Callable[[pa.Array], TwoWays]) -> bool:
        """Whether a sample suggests that reading every level is worth the time."""
        few = sample(self.filled.levels)
        return any(map(str.isdigit, "".join(few.to_pylist()))) and bool(read(few).readable.any())

    def markers_held(self) -> set[str]:
        if self.cells.dtype.kind != "O":
            return set()
        if self.floats is not None:
            return self.markers
        return set(self.words.levels.filter(self.words.gaps).to_pylist()) & set(MARKERS)


def _numbers_among(texts: Collection[str]) -> list[float]:
    numbers = []
    for text in texts:
        with suppress(ValueError):
            numbers.append(float(text))
    return numbers
