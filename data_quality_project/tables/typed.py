"""Typing one table's columns. What a column leaves in doubt, the rest of its table may settle."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import BaseModel

from ..errors import InputError
from .options import Kind
from .values.column import Values
from .values.dates import NO_DATE, instants
from .values.numbers import read_numbers
from .values.two_ways import TwoWays
from .values.words import EXACT_INTEGERS, Floats, Words, among, matching, truths


class Column(BaseModel):
    """A column's kind, and what later files need in order to be read like the first."""

    kind: Kind
    missing: list[str] = []
    """The values that the study calls gaps."""
    markers: dict[str, bool] = {}
    """For each marker such as `NA` that stood among words: whether it is a gap."""
    other_way: bool | None = None
    """Whether numbers had a decimal comma, or dates had the day first."""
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


@dataclass(frozen=True, eq=False)
class Typist:
    values: Mapping[str, Values]
    kinds: Mapping[str, Kind]
    semicolons: bool = False
    """A file that is delimited by semicolons may well have decimal commas."""

    def shown(self, name: str) -> bool | None:
        """What the column's own cells show of `Column.other_way`."""
        values, kind = self.values[name], self.kinds[name]
        if kind == "date":
            return None if values.cells.dtype.kind == "M" else values.dates.shows_other
        if values.floats is None:
            return values.numbers.shows_other
        return False if values.cells.dtype.kind == "O" and (values.floats % 1 > 0).any() else None

    def shown_by_table(self, kind: Literal["number", "date"]) -> bool | None:
        if kind not in self._shown:
            shown = {self.shown(name) for name in self.values if self.kinds[name] == kind} - {None}
            self._shown[kind] = shown.pop() if len(shown) == 1 else None
        return self._shown[kind]

    @cached_property
    def _shown(self) -> dict[str, bool | None]:
        return {}

    @cached_property
    def _table_markers(self) -> set[str]:
        """How this table writes gaps where they cannot be words."""
        unworded = (v for name, v in self.values.items() if self.kinds[name] in ("number", "boolean", "date"))
        return set().union(*(values.markers_held() for values in unworded))

    def markers(self, name: str, *, is_target: bool = False) -> dict[str, bool]:
        """A marker among words is a gap if the table writes gaps so, unless it is one code among its like."""
        values = self.values[name]
        if not (held := values.markers_held()):
            return {}
        others, blanks = values.filled.levels, (values.words.codes < 0).any()
        codes = len(others) > 0 and matching(others, r"[A-Z]{2,5}").mean() > 0.5
        gaps = held if is_target or not len(others) else set() if blanks else self._table_markers
        return {marker: marker in gaps and not (marker == "NA" and codes) for marker in sorted(held)}

    def typed(self, name: str, column: Column, *, first: bool, needed: bool) -> Typed:
        """`first` is for the table that `column` was learned from. Doubt stops us only if it is `needed`."""
        values = self.values[name]
        if column.kind == "date" and values.cells.dtype.kind == "M":
            dates = instants(values.cells)
            return Typed(dates, int(np.isnat(dates).sum()))
        if column.kind == "date":
            other = self._other_way(name, "date", values.dates, column, first, needed)
            return _spread(values, values.dates.read(other), NO_DATE)
        if column.kind not in ("number", "boolean"):
            words = self.words(name, column)
            missing = int(np.count_nonzero(words.codes < 0))
            return Typed(words.categorical() if column.kind == "category" else words.strings(), missing)
        if values.floats is not None and (column.kind == "number" or _are_bits(values.floats)):
            return _finite(Typed(values.floats, 0))
        if column.kind == "boolean":
            read = _meanings(values.filled.levels, values.numbers)
            return _spread(values, np.where(np.isin(read, (0, 1)), read, np.nan), np.nan)
        read = values.numbers.read(self._other_way(name, "number", values.numbers, column, first, needed))
        return _finite(
            _spread(values, read if values.numbers.readable.any() else truths(values.filled.levels), np.nan)
        )

    def words(self, name: str, column: Column) -> Words:
        values = self.values[name]
        if column.coded:
            levels = pc.replace_substring_regex(values.filled.levels, r"^(-?\d+)[.,]0{1,2}$", r"\1")
            return Words(_as_labels(levels, column.labels) if column.labels else levels, values.filled.codes)
        words = values.words
        if gaps := [marker for marker, gap in (self.markers(name) | column.markers).items() if gap]:
            words = words.without(among(words.levels, gaps))
        if column.width and values.floats is not None:  # saved as numbers, which lost the zeros
            return Words(pc.utf8_lpad(words.levels, column.width, "0"), words.codes)
        return words

    def _other_way(
        self,
        name: str,
        kind: Literal["number", "date"],
        ways: TwoWays,
        column: Column,
        first: bool,
        needed: bool,
    ) -> bool:
        if not ways.doubtful.any():
            return False
        other = column.other_way if first else ways.shows_other
        if other is None and not any(ways.votes):
            other = self.shown_by_table(kind)
        other = column.other_way if other is None else other
        if other is None and needed and (kind == "date" or self.semicolons or all(ways.votes)):
            example = self.values[name].filled.levels[int(ways.doubtful.argmax())].as_py()
            raise InputError(f"{name!r} is ambiguous: {example!r} {_DOUBTS[kind]}.")
        return bool(other)


_DOUBTS = {
    "date": "may have the day or the month first. Set `read: {day_first: true}` or `false`",
    "number": "may have a decimal mark or a thousands separator. Set `read: {decimal: ','}` or `'.'`",
}


def _spread(values: Values, by_level: Any, empty: Any) -> Typed:
    filled = values.filled
    typed = filled.spread(by_level, empty)
    rows = np.flatnonzero(filled.spread(pd.isna(by_level), False))
    texts = filled.levels.take(filled.codes[rows]).to_pylist()
    return Typed(
        typed, int(pd.isna(typed).sum()), dict(zip(values.cells.index[rows].tolist(), texts, strict=True))
    )


def _finite(typed: Typed) -> Typed:
    """Count the infinities and make gaps of them."""
    finite = np.isfinite(typed.values)
    missing = len(finite) - int(np.count_nonzero(finite))
    infinite = int(np.count_nonzero(np.isinf(typed.values))) if missing else 0
    return Typed(
        np.where(finite, typed.values, np.nan) if infinite else typed.values,
        missing,
        typed.unreadable,
        infinite,
    )


def _are_bits(floats: Floats) -> bool:
    return bool(((floats == 0) | (floats == 1) | np.isnan(floats)).all())


def _meanings(levels: pa.Array, numbers: TwoWays) -> Floats:
    return np.where(numbers.readable, numbers.read(other=False), truths(levels))


def label_meanings(levels: pa.Array) -> list[float | str]:
    """What makes two spellings one class: `1`, `1.00` and `TRUE` all mean 1."""
    meanings = _meanings(levels, read_numbers(levels))
    return [
        m if abs(m) < EXACT_INTEGERS else text
        for m, text in zip(meanings.tolist(), levels.to_pylist(), strict=True)
    ]


def _as_labels(levels: pa.Array, labels: list[str]) -> pa.Array:
    known = dict(zip(label_meanings(pa.array(labels)), labels, strict=True))
    pairs = zip(label_meanings(levels), levels.to_pylist(), strict=True)
    return pa.array([known.get(meaning, text) for meaning, text in pairs], pa.large_string())
