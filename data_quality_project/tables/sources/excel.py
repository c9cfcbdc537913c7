"""One sheet of a workbook."""

import re
import zipfile
from pathlib import Path

import pandas as pd
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from ...errors import InputError, suggestion
from ..options import ReadOptions
from ..values.words import spell
from .cells import Cells
from .grid import SAMPLE_ROWS, header_position, table_below
from .limits import require_room

BYTES_PER_CELL = 64
"""The reader holds every cell between a sheet's corners, filled or not."""
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>/]*>')


def read_excel(path: Path, options: ReadOptions) -> Cells:
    if zipfile.is_zipfile(path):
        _require_modest(path, options)
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            sheet = _sheet_name(book, options.sheet)
            rows = _sheet(book, sheet).to_python(preserve_errors=True)
    except CalamineError as error:
        raise InputError(f"It is not a readable workbook: {error}.") from None
    if not rows:
        raise InputError(f"The sheet {sheet!r} has no rows.")
    rows = [[cell.value if isinstance(cell, CellError) else cell for cell in row] for row in rows]
    head = [[spell(cell) for cell in row] for row in rows[:SAMPLE_ROWS]]
    position = header_position(head, options)
    body = pd.DataFrame(rows[position + 1 :], columns=range(len(head[position])), dtype=object)
    how = {"format": "Excel", "sheet": sheet} | ({"rows above the header": str(position)} if position else {})
    return table_below(head[position], body.mask(body == ""), options, how)


def _sheet(book: CalamineWorkbook, name: str) -> CalamineSheet:
    return book.get_sheet_by_name(name, load_merged_cells=False)


def _sheet_name(book: CalamineWorkbook, wanted: str | None) -> str:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    for sheet in sheets:
        if wanted and sheet.name.strip().casefold() == wanted.strip().casefold():
            return sheet.name
    names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    if len(names) > 1:
        names = [name for name in names if _sheet(book, name).height] or names[:1]
    if len(names) == 1:
        return names[0]
    if wanted:
        raise InputError(f"read.sheet: the workbook has no sheet {wanted!r}.{suggestion(wanted, names)}")
    raise InputError(
        f"The workbook has the sheets {', '.join(map(repr, names))}. Choose one with `read: {{sheet: ...}}`."
    )


def _require_modest(path: Path, options: ReadOptions) -> None:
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
