"""One column's cells, with each way of reading them worked out at most once."""

from collections.abc import Collection
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..sources.limits import MAX_CELL_CHARACTERS, cell_too_long
from .dates import date_notation, read_dates
from .notation import Notation
from .numbers import plain_evidence, plain_numbers, read_numbers
from .two_ways import Evidence, TwoWays
from .units import NUMBER_START, bare_unit, main_unit
from .words import DECIMAL, MARKERS, Floats, Words, among, matching, plain, sample, with_points

JUDGED_LEVELS = 2000
"""So many of a column's spellings show its unit."""


class Census(NamedTuple):
    """How many values a whole column has, which a sample of it does not show."""

    words: int
    """The cells that are not missing if the column holds words."""
    numbers: int
    """The cells that hold a number."""
    distinct: int
    drawn: int
    """So many of the sample's cells were drawn at random. The rest are values that those missed."""


class Values:
    def __init__(
        self,
        name: str,
        cells: pd.Series,
        missing: Collection[str] = (),
        census: Census | None = None,
        notation: Notation | None = None,
    ) -> None:
        """`missing` are the values that the user calls missing. With a `census`, the cells are a sample.

        Without a `notation`, it is learned from the cells.
        """
        self.name, self.cells, self.missing, self.census = name, plain(cells, DECIMAL), missing, census
        self._notation = notation
        self.markers: set[str] = set()
        """The missing-value markers that stand among `floats`."""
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
            dropped |= among(with_points(words.levels), self.missing)
            dropped |= np.isin(read_numbers(words.levels).either(), _numbers_among(self.missing))
        return words.without(dropped)

    @cached_property
    def filled(self) -> Words:
        """`words` without those that mean a missing value among numbers, booleans and dates."""
        return self.words.without(self.words.mean_missing)

    @cached_property
    def weights(self) -> np.ndarray:
        """The rows at each level of `filled`. What a sample missed weighs next to nothing."""
        if not self.census:
            return self.filled.counts
        return Words(self.filled.levels, self.filled.codes[: self.census.drawn]).counts + 1e-6

    @property
    def is_text(self) -> bool:
        return self.cells.dtype.kind == "O"

    @cached_property
    def number_notation(self) -> Notation:
        if self._notation:
            return self._notation
        if self.floats is not None:
            return Notation(unit=bare_unit(self.floats))
        levels, weights = (sample(each, JUDGED_LEVELS) for each in (self.filled.levels, self.weights))
        if unit := main_unit(levels, weights):
            return Notation(unit=unit)
        bare = ~matching(levels, ".*%")
        rows = weights[bare].astype(int)
        return Notation(unit=bare_unit(np.repeat(read_numbers(levels, "").either()[bare], rows)))

    @cached_property
    def date_notation(self) -> Notation:
        return self._notation or (date_notation(self.filled.levels) if self.is_text else Notation())

    @cached_property
    def numbers(self) -> TwoWays:
        """The levels of `filled` as numbers."""
        return read_numbers(self.filled.levels, self.number_notation.unit)

    @cached_property
    def dates(self) -> TwoWays:
        """The levels of `filled` as instants."""
        return read_dates(self.filled.levels, self.date_notation)

    @cached_property
    def number_evidence(self) -> Evidence:
        return plain_evidence(self.cells) if self.floats is not None else self._evidence(self.numbers)

    @cached_property
    def date_evidence(self) -> Evidence:
        return self._evidence(self.dates)

    def as_floats(self) -> Floats:
        """Each row's number, good enough to judge the kind by."""
        if self.floats is not None:
            return self.floats
        return self.filled.spread(self.numbers.either(bool(self.number_evidence.shows)), np.nan)

    def as_text(self) -> pd.Series:
        """The cells in a form that can be stored, and read again to the same effect."""
        if self.is_text:
            return self.cells
        return pd.Series(Words.of(self.cells).categorical(), self.cells.index)

    def hints_at_numbers(self) -> bool:
        """Whether a sample suggests that reading every level is worth the time."""
        few = self._few_with_digits
        if not matching(few, NUMBER_START).any():
            return False
        readable = read_numbers(few, main_unit(few, np.ones(len(few)))).readable
        scattered = not self.census and 2 * len(self.filled.levels) > len(self.cells)
        # Where most rows have their own spelling, a few numbers among them cannot be the bulk.
        return bool(readable.mean() > (1 / 2 if scattered else 0))

    def hints_at_dates(self) -> bool:
        few = self._few_with_digits
        return bool(len(few) and read_dates(few, Notation()).readable.any())

    def markers_held(self) -> set[str]:
        if not self.is_text:
            return set()
        if self.floats is not None:
            return self.markers
        return set(self.words.levels.filter(self.words.mean_missing).to_pylist()) & set(MARKERS)

    @cached_property
    def _few_with_digits(self) -> pa.Array:
        few = sample(self.filled.levels)
        return few.filter(pc.match_substring_regex(few, r"\d"))

    def _evidence(self, ways: TwoWays) -> Evidence:
        rows = self.census.drawn if self.census else len(self.cells)
        return Evidence(self.filled.levels, ways, self.weights, rows)


def _numbers_among(texts: Collection[str]) -> list[float]:
    numbers = []
    for text in texts:
        with suppress(ValueError):
            numbers.append(float(text))
    return numbers
