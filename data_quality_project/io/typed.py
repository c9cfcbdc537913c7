"""Typing a column's cells. Each is read by its `Column` alone, whatever the other rows hold."""

import unicodedata
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..config.errors import InputError
from .column import Column
from .values.column import Values
from .values.dates import NO_DATE, instants, read_dates, read_serial_dates
from .values.labels import as_codes, as_labels, codes_by_value, meanings
from .values.numbers import shifted
from .values.units import BITS, DURATIONS, WORKBOOK_PERCENT
from .values.words import DECIMAL, MARKERS, Floats, Mask, Words, among, matching, truths, with_points


@dataclass
class Typed:
    values: Any
    missing: int
    unreadable: dict[int, str] = field(default_factory=dict)
    infinite: int = 0


def typed_column(values: Values, column: Column) -> Typed:
    if column.kind == "number":
        return _finite(_numbers(values, column))
    if column.kind == "date":
        return _dates(values, column)
    if column.kind == "boolean":
        if values.floats is not None and _are_bits(values.floats).all():
            return _finite(Typed(values.floats, 0))
        read = meanings(values.filled.levels)
        return _spread(values, np.where(_are_bits(read), read, np.nan), np.nan)
    words, unreadable = words_of(values, column), {}
    if column.rare_labels:
        rare = among(words.levels, column.rare_labels)
        words, unreadable = words.without(rare), _cells_at(values, words, rare)
    missing = int(np.count_nonzero(words.codes < 0))
    return Typed(words.categorical() if column.kind == "category" else words.strings(), missing, unreadable)


def words_of(values: Values, column: Column) -> Words:
    if column.coded:
        words = values.filled
        levels = pc.replace_substring_regex(words.levels, rf"^(-?\d+)[.,{DECIMAL}]0{{1,2}}$", r"\1")
    else:
        markers = [marker for marker in MARKERS if column.markers.get(marker, True)]
        words = values.words.without(among(values.words.levels, markers))
        levels = words.levels
    levels = with_points(levels)
    if column.normalized and not pc.all(pc.string_is_ascii(levels), min_count=0).as_py():
        # Not Arrow's own utf8_normalize, which up to version 24 at least decomposes when asked to compose.
        composed = pa.array(
            [unicodedata.normalize("NFC", level) for level in levels.to_pylist()], levels.type
        )
        levels = pc.replace_substring_regex(composed, r"\p{Zs}", " ")
    if column.width:  # The codes may have been saved as numbers, which lost the zeros.
        digits = pc.replace_substring_regex(levels, r"\.0$", "")
        levels = pc.if_else(matching(digits, r"\d+"), pc.utf8_lpad(digits, column.width, "0"), levels)
    if column.codes:
        if not values.is_text:
            _require_one_code_each(values.name, levels, column.codes)
        levels = as_codes(levels, column.codes)
    return Words(as_labels(levels, column.labels, column.coded) if column.labels else levels, words.codes)


def _require_one_code_each(name: str, numbers: pa.Array, codes: list[str]) -> None:
    by_value = codes_by_value(codes)
    for number in numbers.to_pylist():
        if len(same := by_value.get(number, [])) > 1:
            raise InputError(
                f"The column {name!r} holds codes that were read as numbers, and {number} may be "
                f"{' or '.join(map(repr, same))}. Read it as text, in pandas with `dtype={{{name!r}: str}}`."
            )


def _numbers(values: Values, column: Column) -> Typed:
    notation, floats = column.notation, values.floats
    is_bare = floats is not None and not (values.is_text and _points_may_group(values, notation.other_way))
    if floats is not None and is_bare and notation.unit not in DURATIONS:
        return Typed(shifted(floats, 2) if notation.unit == WORKBOOK_PERCENT else floats, 0)
    numbers = values.numbers.read(notation.other_way)
    if notation.unit in (None, BITS):
        numbers = np.where(np.isnan(numbers), truths(values.filled.levels), numbers)
    return _spread(values, numbers, np.nan)


def _points_may_group(values: Values, decimal_comma: bool | None) -> bool:
    return decimal_comma is not False and len(values.number_evidence.texts) > 0


def _dates(values: Values, column: Column) -> Typed:
    if values.cells.dtype.kind == "M":
        dates, unreadable = instants(values.cells), {}
    else:
        by_level = values.dates.read(column.notation.other_way).copy()
        if (unread := ~values.dates.readable).any():
            by_level[unread] = read_serial_dates(values.filled.levels.filter(unread))
        typed = _spread(values, by_level, NO_DATE)
        dates, unreadable = typed.values, typed.unreadable
    if values.missing:
        declared = read_dates(pa.array(list(values.missing)), column.notation)
        dates = np.where(np.isin(dates, declared.either(bool(column.notation.other_way))), NO_DATE, dates)
    return Typed(dates, int(np.isnat(dates).sum()), unreadable)


def _spread(values: Values, by_level: Any, empty: Any) -> Typed:
    typed = values.filled.spread(by_level, empty)
    return Typed(typed, int(pd.isna(typed).sum()), _cells_at(values, values.filled, pd.isna(by_level)))


def _cells_at(values: Values, words: Words, levels: Mask) -> dict[int, str]:
    """The text of each row that holds one of these `levels`."""
    rows = np.flatnonzero(words.spread(levels, False))
    texts = with_points(words.levels.take(words.codes[rows])).to_pylist()
    return dict(zip(values.cells.index[rows].tolist(), texts, strict=True))


def _finite(typed: Typed) -> Typed:
    """Count the infinities and make them missing."""
    finite = np.isfinite(typed.values)
    missing = len(finite) - int(np.count_nonzero(finite))
    infinite = int(np.count_nonzero(np.isinf(typed.values))) if missing else 0
    values = np.where(finite, typed.values, np.nan) if infinite else typed.values
    return Typed(values, missing, typed.unreadable, infinite)


def _are_bits(floats: Floats) -> Any:
    return (floats == 0) | (floats == 1) | np.isnan(floats)
