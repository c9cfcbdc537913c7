"""Typing one table's columns. What a column leaves in doubt, the rest of its table may settle."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import BaseModel

from ..errors import InputError
from .conventions import Conventions, first_known, unanimous
from .options import WORD_KINDS, Kind
from .values.column import Values
from .values.dates import NO_DATE, instants, read_dates
from .values.labels import as_labels, meanings
from .values.numbers import main_currency, read_numbers
from .values.two_ways import TwoWays
from .values.words import Floats, Words, among, matching, truths

_DOUBTS = {
    "date": "may have the day or the month first. Set `read: {day_first: true}` or `false`",
    "number": "may have a decimal mark or a thousands separator. Set `read: {decimal: ','}` or `'.'`",
}


class Column(BaseModel):
    """A column's kind, and what later files need in order to be read like the first."""

    kind: Kind
    missing: list[str] = []
    """The values that the study calls gaps."""
    markers: dict[str, bool] = {}
    """For each marker such as `NA` that stood among words: whether it is a gap."""
    coded: bool = False
    """Whether the words are numbers or booleans, so that `1.0` is `1` and `?` is a gap."""
    width: int | None = None
    """The one length of codes that are padded with zeros."""
    labels: list[str] = []
    """The classes of a coded target, as its first table spells them."""


@dataclass
class Typed:
    values: Any
    missing: int
    unreadable: dict[int, str] = field(default_factory=dict)
    infinite: int = 0


@dataclass(frozen=True)
class Decisions:
    """How a whole table settles what a few of its rows would leave in doubt."""

    other_way: set[str]
    """The columns with a decimal comma, or with the day first."""
    currencies: dict[str, str]
    markers: dict[str, dict[str, bool]]


@dataclass(frozen=True, eq=False)
class Typist:
    values: Mapping[str, Values]
    kinds: Mapping[str, Kind]
    target: str
    expected: Conventions
    is_source: bool
    """Settings describe the source. In a later table, what its other columns show comes before them."""
    decided: Decisions | None = None
    """Given if `values` are a few rows of a table."""

    def decisions(self, columns: Mapping[str, Column], unused: Collection[str]) -> Decisions:
        spelled = [
            name
            for name, values in self.values.items()
            if (columns[name].kind == "number" and values.floats is None)
            or (columns[name].kind == "date" and values.cells.dtype.kind != "M")
        ]
        return Decisions(
            {n for n in spelled if self._is_other_way(self.values[n], columns[n].kind, n not in unused)},
            {n: main_currency(self.values[n].filled.levels) for n in spelled if columns[n].kind == "number"},
            {n: self.markers(n) for n, c in columns.items() if c.kind in WORD_KINDS and not c.coded},
        )

    def typed(self, name: str, column: Column, *, needed: bool) -> Typed:
        """An ambiguous column is refused only if it is `needed`."""
        values = self.values[name]
        if column.kind == "date":
            return self._dates(values, needed)
        if column.kind == "number":
            commas = self.decided and name in self.decided.other_way and values.cells.dtype.kind == "O"
            if values.floats is not None and not commas:
                return _finite(Typed(values.floats, 0))
            if not values.numbers.readable.any():  # `yes` and `no`, where the first table had 1 and 0
                return _spread(values, truths(values.filled.levels), np.nan)
            return _finite(_spread(values, self._settled(values, "number", needed), np.nan))
        if column.kind == "boolean":
            if values.floats is not None and _are_bits(values.floats).all():
                return _finite(Typed(values.floats, 0))
            read = meanings(values.filled.levels)
            return _spread(values, np.where(_are_bits(read), read, np.nan), np.nan)
        words = self.words(name, column)
        missing = int(np.count_nonzero(words.codes < 0))
        return Typed(words.categorical() if column.kind == "category" else words.strings(), missing)

    def words(self, name: str, column: Column) -> Words:
        values = self.values[name]
        if column.coded:
            levels = pc.replace_substring_regex(values.filled.levels, r"^(-?\d+)[.,]0{1,2}$", r"\1")
            return Words(as_labels(levels, column.labels) if column.labels else levels, values.filled.codes)
        words = values.words
        if gaps := [marker for marker, gap in (self.markers(name) | column.markers).items() if gap]:
            words = words.without(among(words.levels, gaps))
        if column.width and values.floats is not None:  # saved as numbers, which lost the zeros
            return Words(pc.utf8_lpad(words.levels, column.width, "0"), words.codes)
        return words

    def markers(self, name: str) -> dict[str, bool]:
        """A marker among words is a gap if the table writes gaps so, unless it is a code among its like."""
        if self.decided:
            return self.decided.markers[name]
        values = self.values[name]
        if not (held := values.markers_held()):
            return {}
        others = values.filled.levels
        if not len(others) or (name == self.target and len(others) > 1):
            gaps = held
        else:
            gaps = set() if (values.words.codes < 0).any() else self._table_markers
        if len(others) and matching(others, r"[A-Z]{2}|APAC|EMEA|LATAM").mean() >= 0.5:
            gaps = gaps - {"NA"}  # Namibia, or North America
        return {marker: marker in gaps for marker in sorted(held)}

    @cached_property
    def shown(self) -> Conventions:
        """What the table's unambiguous columns agree on."""
        numbers, dates = (
            [v for n, v in self.values.items() if self.kinds[n] == k] for k in ("number", "date")
        )
        return Conventions(
            decimal_comma=unanimous(values.shows_decimal_comma() for values in numbers),
            day_first=unanimous(v.dates.shows_other for v in dates if v.cells.dtype.kind != "M"),
            semicolons=self.expected.semicolons,
        )

    @cached_property
    def _table_markers(self) -> set[str]:
        """How this table writes gaps where they cannot be words."""
        unworded = (v for name, v in self.values.items() if self.kinds[name] in ("number", "boolean", "date"))
        return set().union(*(values.markers_held() for values in unworded))

    def _dates(self, values: Values, needed: bool) -> Typed:
        if values.cells.dtype.kind == "M":
            dates, unreadable = instants(values.cells), {}
        else:
            typed = _spread(values, self._settled(values, "date", needed), NO_DATE)
            dates, unreadable = typed.values, typed.unreadable
        if values.missing:
            gaps = read_dates(pa.array(list(values.missing))).read(bool(self.expected.day_first))
            dates = np.where(np.isin(dates, gaps), NO_DATE, dates)
        return Typed(dates, int(np.isnat(dates).sum()), unreadable)

    def _settled(self, values: Values, kind: Kind, needed: bool) -> Any:
        currency = self.decided and self.decided.currencies.get(values.name)
        ways = read_numbers(values.filled.levels, currency) if currency else _ways(values, kind)
        return ways.read(self._is_other_way(values, kind, needed))

    def _is_other_way(self, values: Values, kind: Kind, needed: bool) -> bool:
        if self.decided:
            return values.name in self.decided.other_way
        ways, convention = _ways(values, kind), "day_first" if kind == "date" else "decimal_comma"
        other = ways.shows_other
        if other is None and ways.doubtful.any():
            mixed = all(ways.votes)
            expected, shown = (
                getattr(self.expected, convention),
                None if mixed else getattr(self.shown, convention),
            )
            other = first_known(expected, shown) if self.is_source else first_known(shown, expected)
            if other is None and needed and (kind == "date" or mixed or self.expected.semicolons):
                example = values.filled.levels[int(ways.doubtful.argmax())].as_py()
                raise InputError(f"The column {values.name!r} is ambiguous: {example!r} {_DOUBTS[kind]}.")
        return bool(other)


def _ways(values: Values, kind: Kind) -> TwoWays:
    return values.dates if kind == "date" else values.numbers


def _spread(values: Values, by_level: Any, empty: Any) -> Typed:
    filled = values.filled
    typed = filled.spread(by_level, empty)
    rows = np.flatnonzero(filled.spread(pd.isna(by_level), False))
    texts = filled.levels.take(filled.codes[rows]).to_pylist()
    unreadable = dict(zip(values.cells.index[rows].tolist(), texts, strict=True))
    return Typed(typed, int(pd.isna(typed).sum()), unreadable)


def _finite(typed: Typed) -> Typed:
    """Count the infinities and make gaps of them."""
    finite = np.isfinite(typed.values)
    missing = len(finite) - int(np.count_nonzero(finite))
    infinite = int(np.count_nonzero(np.isinf(typed.values))) if missing else 0
    values = np.where(finite, typed.values, np.nan) if infinite else typed.values
    return Typed(values, missing, typed.unreadable, infinite)


def _are_bits(floats: Floats) -> Any:
    return (floats == 0) | (floats == 1) | np.isnan(floats)
