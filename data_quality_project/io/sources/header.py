"""Telling a table's header from the title above it and the data below."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ...config.errors import InputError
from ...config.reading import ReadOptions
from ..values.words import MISSING_WORDS, PLACEHOLDER

SAMPLE_ROWS = 100
"""The header is sought among this many rows."""
JUDGED_COLUMNS = 200
"""A wider table is judged by about this many columns, for speed."""
ORDERED_NAMES = 6
"""A row of data hardly ever has this many numbers in order."""
Row = Sequence[str]

_MISSING = set(MISSING_WORDS.to_pylist())
_PLAIN_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_UNIT = re.compile(r"[(\[].*[)\]]|[^\d\s]{1,7}[23]?")


def extent(row: Row) -> int:
    """How many cells a row has without its trailing blanks."""
    return next((n for n in range(len(row), 0, -1) if row[n - 1].strip()), 0)


def header_position(rows: Sequence[Row], options: ReadOptions) -> int:
    """The first row that is about as full as the table. The rows above it are a title."""
    known = [options.known_names(row) for row in rows]
    if any(known):
        return known.index(max(known))
    if options.header:
        for position, row in enumerate(rows):
            if options.header.casefold() in (cell.strip().casefold() for cell in row):
                return position
        if not options.is_later:
            raise InputError(f"read.header: none of the first {SAMPLE_ROWS} rows holds {options.header!r}.")
    counts = {n: count for n, row in enumerate(rows) if (count := sum(bool(c.strip()) for c in row))}
    if not counts:
        return 0
    width = np.quantile([extent(rows[n]) for n in counts], 0.75, method="lower")
    fill = np.median(list(counts.values()))
    full = (n for n in counts if extent(rows[n]) >= width and counts[n] > fill / 2)
    first = next(full, min(counts))
    above = first - 1
    if counts.get(above, 0) > fill / 2 and _has_number(rows[first]) and not _has_number(rows[above]):
        return above  # a header that is too short for its rows
    if not options.is_later and _is_data(rows[first], rows[first + 1 :]):
        shown = ", ".join(cell.strip()[:20] for cell in rows[first][:4])
        raise InputError(
            f"The table seems to have no header: its first row ({shown}) is like the others. Add a row of "
            "column names. If these are the names, give one of them in `read: {header: ...}`."
        )
    return first


def is_second_header(row: Row, below: Sequence[Row]) -> bool:
    """Whether a row holds further names or units: cells that are unlike their columns, and none that fit."""
    others = [other for other in below if other != row]  # Files that were joined repeat their headers.
    fits = _fits(row, others if len(others) > 0.9 * len(below) else below)
    cells, votes = [row[n].strip() for n in fits], list(fits.values())
    if len(cells) < 2 or True in votes or any(re.fullmatch(PLACEHOLDER, cell) for cell in cells):
        return False
    are_names = votes.count(False) > 1 and len(set(cells)) == len(cells)
    return are_names or (None not in votes and all(map(_UNIT.fullmatch, cells)))


def _is_data(row: Row, below: Sequence[Row]) -> bool:
    fits = _fits(row, [other for other in below if other != row])
    numbered = {n: float(row[n]) for n in fits if _PLAIN_NUMBER.fullmatch(row[n].strip())}
    steps = np.diff(list(numbered.values()))
    in_order = (steps > 0).all() or (steps < 0).all()
    named = any(not fit for n, fit in fits.items() if n not in numbered)
    if (in_order and (named or len(numbered) >= ORDERED_NAMES)) or (
        (steps == 1).all() and len(numbered) == len(fits)
    ):
        fits = {n: fit for n, fit in fits.items() if n not in numbered}  # Years, wavelengths or positions.
    votes = list(fits.values())
    return votes.count(True) > votes.count(False)


def _fits(row: Row, below: Sequence[Row]) -> dict[int, bool | None]:
    """For each filled cell, whether it is like those below it. None where they cannot tell."""
    step = max(1, len(row) // JUDGED_COLUMNS)
    filled = [n for n in range(len(row))[::-step][::-1] if row[n].strip().lower() not in _MISSING]
    return {n: _fit(row[n].strip(), [other[n].strip() for other in below if n < len(other)]) for n in filled}


def _fit(cell: str, column: list[str]) -> bool | None:
    column = [other for other in column if other.lower() not in _MISSING]
    if not column:
        return None
    if cell in column:
        return True
    shapes = Counter(map(_shape, column))
    if sum(count for shape, count in shapes.most_common(3) if "9" in shape) < 0.9 * len(column):
        return False if len(set(column)) <= len(column) / 5 else None
    numbers = [float(other) for other in column if _PLAIN_NUMBER.fullmatch(other)]
    if len(numbers) == len(column) and _PLAIN_NUMBER.fullmatch(cell):
        low, high = min(numbers), max(numbers)
        return 2 * low - high <= float(cell) <= 2 * high - low or None
    return shapes[_shape(cell)] >= len(column) / 10


def _shape(cell: str) -> str:
    """`9` for any number, `9-9-9` for a date, `a9` for a code."""
    return re.sub(r"[^\W\d]+", "a", re.sub(r"[.,]?\d[\d.,]*([eE][-+]?\d+)?", "9", cell.lstrip("-+")))


def _has_number(row: Row) -> bool:
    return any(re.fullmatch(r"\s*-?[\d.,]+\s*", cell) for cell in row)
