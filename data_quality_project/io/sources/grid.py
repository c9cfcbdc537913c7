"""Finding the table in a grid of cells: without its empty rows, further headers and totals."""

import re

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...config.reading import ReadOptions
from ..values.column import Values
from ..values.words import spell
from .cells import Cells, column_names
from .header import SAMPLE_ROWS, Row, is_second_header

MOST_HEADER_ROWS = 4
"""The header, and up to three rows of further names or units."""
FEWEST_BELOW = 10
"""A later table may be a few rows, which cannot show that the first is unlike them."""


def table_below(header: Row, body: pd.DataFrame, options: ReadOptions, how: dict[str, str]) -> Cells:
    """Name the columns of `body`, and set aside the rows and columns that are mere layout."""
    kept = [n for n, name in enumerate(header) if name.strip() or not _equal(body.iloc[:, n], "").all()]
    header = [header[n] for n in kept]
    data = body = body.iloc[:, kept].set_axis(column_names(header, options), axis="columns")
    left_out: list[pd.Index] = []

    def leave_out(what: str, rows: NDArray[np.intp]) -> None:
        nonlocal data, how
        if len(rows):
            key = f"{what} left out"
            how = how | {key: str(int(how.get(key, 0)) + len(rows))}
            left_out.append(data.index[rows])
            data = data.drop(left_out[-1])

    leave_out("empty rows", _rows_equal(data, [""] * len(header)))
    leave_out("repeated header rows", _rows_equal(data, header))
    if len(data) > 1 and _is_total(data):
        leave_out("total row", np.array([len(data) - 1]))
    for _ in range(MOST_HEADER_ROWS - 1):
        first, *below = _spelled(data.head(SAMPLE_ROWS)) or [[]]
        if (options.is_later and len(below) < FEWEST_BELOW) or not is_second_header(first, below):
            break
        leave_out("rows of further names or units", _rows_equal(data, first))
    layout = body.loc[np.sort(np.concatenate(left_out))] if left_out else pd.DataFrame()
    return Cells(data.reset_index(drop=True), how, layout=layout)


def _is_total(body: pd.DataFrame) -> bool:
    """Whether the last row is labelled `Total` and adds up some column."""
    [last] = _spelled(body.tail(1))
    (_, label), *rest = ((name, cell.strip()) for name, cell in zip(body, last, strict=True) if cell.strip())
    if not re.fullmatch(r"(?i)(grand )?(totals?|sum):?", label):
        return False
    for name, _ in rest:
        values = Values(name, body[name]).as_floats()
        if values[-1] and np.isclose(np.nansum(values[:-1]), values[-1], rtol=1e-3):
            return True
    return False


def _spelled(rows: pd.DataFrame) -> list[list[str]]:
    cells = rows.to_numpy(object, na_value="")
    return [[cell if isinstance(cell, str) else spell(cell) for cell in row] for row in cells]


def _rows_equal(body: pd.DataFrame, cells: Row) -> NDArray[np.intp]:
    rows = np.arange(len(body))
    for position, cell in enumerate(cells):
        rows = rows[_equal(body.iloc[:, position].iloc[rows], cell)]
        if not len(rows):
            break
    return rows


def _equal(column: pd.Series, cell: str) -> NDArray[np.bool_]:
    """Dashes alone, as in a rule below the header, count as empty."""
    texts = column.astype("str").fillna("").str.strip()
    return (texts == cell.strip() if cell.strip() else texts.str.strip("-") == "").to_numpy()
