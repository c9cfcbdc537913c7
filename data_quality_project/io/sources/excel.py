"""One sheet of a workbook."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import pandas as pd
from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from ...config.errors import InputError, suggestion
from ...config.reading import ReadOptions
from ..values.words import Percent, spell
from .cells import Cells
from .grid import table_below
from .header import SAMPLE_ROWS, header_position
from .limits import require_room

BYTES_PER_CELL = 64
"""The reader holds every cell between a sheet's corners, filled or not."""
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>/]*>')
_PERCENT_STYLE = re.compile(rb"""numFmtId=["'](9|10)["']|formatCode=["'][^>]*%""")
_LITERAL = re.compile(r'"[^"]*"|\\.|_.')
"""In a number format, what is shown as it stands. A percent sign there multiplies nothing."""

Grid = list[list[Any]]
Range = tuple[tuple[int, int], tuple[int, int]]


def read_excel(path: Path, options: ReadOptions) -> Cells:
    if zipfile.is_zipfile(path):
        _require_room_to_unpack(path, options)
    name, rows, (top, left), merged = _sheet(path, options)
    how = {"format": "Excel", "sheet": name}
    if not (styles := _styles(path)):
        how["percent formats"] = "not read, so 12% is 0.12"
    elif _PERCENT_STYLE.search(styles):
        for row, column in _percent_cells(path, name):
            rows[row - top][column - left] = Percent(rows[row - top][column - left])
    if path.suffix.lower() == ".ods":
        how["merged cells"] = "not read, so only the first has the value"
    _fill_down(rows, merged)
    head = [[spell(cell) for cell in row] for row in rows[:SAMPLE_ROWS]]
    if position := header_position(head, options):
        how["rows above the header"] = str(position)
    if below := [span for span in merged if span[0][0] > position]:
        _fill_across(rows, below)
        how["merged ranges, whose cells share a value"] = str(len(below))
    body = pd.DataFrame(rows[position + 1 :], columns=range(len(head[position])), dtype=object)
    return table_below(head[position], body.mask(body == ""), options, how)


def _sheet(path: Path, options: ReadOptions) -> tuple[str, Grid, tuple[int, int], list[Range]]:
    """Its name, its cells from the first that is filled, where that is, and the merged ranges among them."""
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            name = _sheet_name(book, options.sheet)
            try:
                sheet = book.get_sheet_by_name(name, load_merged_cells=True)
                ranges = sheet.merged_cell_ranges
            except MergedCellsNotSupported:
                sheet, ranges = book.get_sheet_by_name(name, load_merged_cells=False), []
            rows = sheet.to_python(preserve_errors=True)
    except CalamineError as error:
        raise InputError(f"It is not a readable workbook: {error}.") from None
    if not rows or not sheet.start:
        raise InputError(f"The sheet {sheet.name!r} has no rows.")
    top, left = sheet.start
    merged = [
        ((first[0] - top, first[1] - left), (last[0] - top, last[1] - left))
        for first, last in ranges
        if 0 <= first[0] - top < len(rows) and 0 <= first[1] - left < len(rows[0])
    ]
    cells = [[cell.value if isinstance(cell, CellError) else cell for cell in row] for row in rows]
    return sheet.name, cells, sheet.start, merged


def _fill_down(rows: Grid, merged: list[Range]) -> None:
    for (top, left), (bottom, _) in merged:
        for row in rows[top + 1 : bottom + 1]:
            row[left] = rows[top][left]


def _fill_across(rows: Grid, merged: list[Range]) -> None:
    """A range as wide as the table is a heading, and stays in its first cell."""
    for (top, left), (bottom, right) in merged:
        for row in rows[top : bottom + 1]:
            if (width := len(row[left : right + 1])) < len(row):
                row[left : right + 1] = [row[left]] * width


def _styles(path: Path) -> bytes | None:
    """Those of an .xlsx workbook; None for the other formats."""
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        if "xl/workbook.xml" in archive.namelist():
            return (
                archive.read("xl/styles.xml") if "xl/styles.xml" in archive.namelist() else b"<styleSheet/>"
            )
    return None


def _percent_cells(path: Path, name: str) -> Iterator[tuple[int, int]]:
    """Calamine gives no formats. openpyxl does but is slow, so only workbooks with percentages use it."""
    import openpyxl

    with (
        warnings.catch_warnings(action="ignore"),
        path.open("rb") as file,
        closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book,
    ):
        sheet = book[name]
        sheet.reset_dimensions()  # Some writers state them wrongly.
        for row in sheet.iter_rows():
            for cell in row:
                if type(cell.value) in (int, float) and "%" in _LITERAL.sub("", cell.number_format):
                    yield cell.row - 1, cell.column - 1


def _sheet_name(book: CalamineWorkbook, wanted: str | None) -> str:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    for sheet in sheets:
        if wanted and sheet.name.strip().casefold() == wanted.strip().casefold():
            return sheet.name
    names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    if len(names) > 1:
        names = [
            name for name in names if book.get_sheet_by_name(name, load_merged_cells=False).height
        ] or names[:1]
    if len(names) == 1:
        return names[0]
    if wanted:
        raise InputError(f"read.sheet: the workbook has no sheet {wanted!r}.{suggestion(wanted, names)}")
    raise InputError(
        f"The workbook has the sheets {', '.join(map(repr, names))}. Choose one with `read: {{sheet: ...}}`."
    )


def _require_room_to_unpack(path: Path, options: ReadOptions) -> None:
    with zipfile.ZipFile(path) as archive:
        require_room(sum(part.file_size for part in archive.infolist()), options, packed=path.stat().st_size)
        for name in archive.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                width = height = 0
                for cell in _FILLED_CELL.finditer(archive.read(name)):
                    width, height = max(width, _column_number(cell[1])), max(height, int(cell[2]))
                require_room(width * height * BYTES_PER_CELL, options, packed=path.stat().st_size)


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number
