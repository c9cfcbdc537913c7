"""Finding the table in a grid of cells: below any title, without its empty rows, units and totals."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..options import ReadOptions
from ..values.numbers import read_numbers
from ..values.words import GAPS, Words, spell
from .cells import Cells, column_names

SAMPLE_ROWS = 100
Row = Sequence[str]


def extent(row: Row) -> int:
    """How many cells a row has without its trailing blanks."""
    return next((n for n in range(len(row), 0, -1) if row[n - 1].strip()), 0)


def header_position(rows: Sequence[Row], options: ReadOptions) -> int:
    """The first row that is about as full as the table. The rows above it are a title."""
    if options.header:
        for position, row in enumerate(rows):
            if options.header.casefold() in (cell.strip().casefold() for cell in row):
                return position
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
    return first


def _has_number(row: Row) -> bool:
    return any(re.fullmatch(r"\s*-?[\d.,]+\s*", cell) for cell in row)


def table_below(header: Row, body: pd.DataFrame, options: ReadOptions, how: dict[str, str]) -> Cells:
    """Name the columns of `body`, and leave out the rows and columns that are mere layout."""
    kept = [n for n, name in enumerate(header) if name.strip() or not _equal(body.iloc[:, n], "").all()]
    header = [header[n] for n in kept]
    body = body.iloc[:, kept].set_axis(column_names(header, options), axis="columns")
    layout = {"empty rows": [""] * len(header), "repeated header rows": header}
    for what, cells in layout.items():
        if len(rows := _rows_equal(body, cells)):
            body = body.drop(body.index[rows])
            how = how | {f"{what} left out": str(len(rows))}
    if len(body) > 1 and _is_total(body):
        body, how = body.iloc[:-1], how | {"total row left out": "1"}
    if len(body) > 1 and _is_units(body):
        body, how = body.iloc[1:], how | {"units row left out": "1"}
    return Cells(body.reset_index(drop=True), how)


def _is_total(body: pd.DataFrame) -> bool:
    """Whether the last row is labelled `Total` and adds up some column."""
    (_, label), *rest = _filled_cells(body, -1)
    if not re.fullmatch(r"(?i)(grand )?(totals?|sum):?", label):
        return False
    for name, _ in rest:
        words = Words.of(body[name])
        numbers = read_numbers(words.levels)
        values = words.spread(numbers.read(bool(numbers.shows_other)), np.nan)
        if values[-1] and np.isclose(np.nansum(values[:-1]), values[-1], rtol=1e-3):
            return True
    return False


def _is_units(body: pd.DataFrame) -> bool:
    """Whether the first row has units such as `kg` above numbers, and no value of its own."""
    first, second = dict(_filled_cells(body, 0)), _filled_cells(body, 1)
    if any(not re.fullmatch(r"[(\[].*[)\]]|[^\d\s]{1,7}[23]?", cell) for cell in first.values()):
        return False
    numeric = {name for name, cell in second if _has_number([cell])}
    units = [cell for name, cell in first.items() if name in numeric and cell.lower() not in GAPS.to_pylist()]
    bare = [name for name, cell in first.items() if name not in numeric and cell[0] not in "([-"]
    return bool(units) and not bare and len(first) > 1


def _filled_cells(body: pd.DataFrame, row: int) -> list[tuple[str, str]]:
    return [(name, text) for name, cell in body.iloc[row].dropna().items() if (text := spell(cell).strip())]


def _rows_equal(body: pd.DataFrame, cells: Row) -> NDArray[np.intp]:
    rows = np.arange(len(body))
    for position, cell in enumerate(cells):
        rows = rows[_equal(body.iloc[:, position].iloc[rows], cell)]
        if not len(rows):
            break
    return rows


def _equal(column: pd.Series, cell: str) -> NDArray[np.bool_]:
    return (column.astype("str").fillna("").str.strip() == cell.strip()).to_numpy()
