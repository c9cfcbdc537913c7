"""Saving a table so that it is never half written, and no spreadsheet takes its text for a formula."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from ..config.errors import InputError
from ..config.reading import ReadOptions
from .atomic import new_file
from .sources.files import concatenated_cells
from .sources.parquet import read_parquet
from .values.dates import instants
from .values.words import arrow, matching, plain, spell

# What a worksheet holds: rows below the header, columns, and characters and digits in a cell.
EXCEL_ROWS = 1_048_575
EXCEL_COLUMNS = 16_384
EXCEL_CHARACTERS = 32_767
EXCEL_DIGITS = 15
EXCEL_DATES = pd.Timestamp("1900-03-01"), pd.Timestamp("9999-12-31 23:59:59")
"""Excel has no dates outside 1900 to 9999, and programs disagree on the first two months."""

Writer = Callable[[pd.DataFrame, Path], None]

_DELIMITERS = {".csv": ",", ".tsv": "\t"}
_PAST_EXCEL = "The table has more rows, columns or text in a cell than Excel holds. Write .csv or .parquet."
_FORMULA = r"(?s)([\t\r]|\s*[-=+@]).*"
_HARMLESS = r"\s*(-+|[-+]\p{Sc}?[\d.,' ]+([eE][-+]?\d+)? ?[%\p{Sc}]?|-inf)\s*"
_PLAIN_NUMBER = r"-?(0|[1-9]\d*)(\.\d+)?"


def write_table(frame: pd.DataFrame, path: Path | str) -> None:
    """Write `frame`, without its index, in the format that the suffix of `path` names."""
    write = _WRITERS[_suffix(Path(path))]
    with new_file(Path(path)) as scratch:
        write(frame, scratch)


def with_numbers(frame: pd.DataFrame) -> pd.DataFrame:
    """Each text column that holds only plain numbers, as numbers. Codes such as `007` stay text."""

    def converted(column: pd.Series) -> pd.Series:
        is_plain = column.dtype == "str" and column.dropna().str.fullmatch(_PLAIN_NUMBER).all()
        exact = is_plain and (
            column.str.contains(".", regex=False).any() or column.str.len().max() <= EXCEL_DIGITS
        )
        return pd.to_numeric(column, dtype_backend="numpy_nullable") if exact else column

    return pd.DataFrame({name: converted(column) for name, column in frame.items()})


def part_writer(out: Path, rows: int = 0, *, first: bool = False) -> Writer:
    """What writes some of a table's `rows`, for `join_parts` to make `out` from."""
    suffix = _suffix(out)
    if suffix == ".xlsx" and rows > EXCEL_ROWS:
        raise InputError(_PAST_EXCEL)
    if suffix in _DELIMITERS:
        return partial(_write_delimited, delimiter=_DELIMITERS[suffix], with_header=first)
    return _write_parquet


def join_parts(parts: list[Path], out: Path) -> None:
    """One part at a time is held, except for a workbook."""
    if _suffix(out) == ".xlsx":
        write_table(concatenated_cells([read_parquet(part, ReadOptions()).frame for part in parts]), out)
        return
    with new_file(out) as scratch:
        if _suffix(out) in _DELIMITERS:
            with scratch.open("wb") as file:
                file.writelines(part.read_bytes() for part in parts)
            return
        schemas = [pq.read_schema(part) for part in parts]
        shared = pa.schema((same[0].name, _shared_type(same, parts)) for same in zip(*schemas, strict=True))
        with pq.ParquetWriter(scratch, shared) as writer:
            for part in parts:
                writer.write_table(
                    pa.table(list(map(_cast, pq.ParquetFile(part).read(), shared, strict=True)), shared)
                )


def _shared_type(fields: tuple[pa.Field, ...], parts: list[Path]) -> pa.DataType:
    """Files of one table may hold a column in unlike types. Text holds them all."""
    try:
        shared = pa.unify_schemas([pa.schema([f]) for f in set(fields)], promote_options="permissive")[0]
        for part, field in zip(parts, fields, strict=True):
            if field != shared:  # Long integers do not fit a float.
                pq.ParquetFile(part).read([field.name])[0].cast(shared.type)
    except pa.ArrowException:
        return pa.large_string()
    return shared.type


def _cast(column: pa.ChunkedArray, field: pa.Field) -> pa.ChunkedArray:
    if field.type == pa.large_string() != column.type:
        return arrow(_strings(column.to_pandas(integer_object_nulls=True)))
    return column.cast(field.type)


def _suffix(path: Path) -> str:
    if path.suffix.lower() not in _WRITERS:
        raise InputError(f"{path}: the name must end in one of {', '.join(_WRITERS)}.")
    return path.suffix.lower()


def _write_delimited(frame: pd.DataFrame, path: Path, delimiter: str, with_header: bool = True) -> None:
    safe = pd.DataFrame({position: _escaped(column) for position, (_, column) in enumerate(frame.items())})
    header = with_header and _escaped(pd.Series(frame.columns, dtype="str")).tolist()
    # With CRLF line ends, a carriage return inside a cell is quoted too, and cannot start a row of its own.
    safe.to_csv(path, sep=delimiter, header=header, index=False, lineterminator="\r\n")


def _escaped(column: pd.Series) -> pd.Series:
    """Text that a spreadsheet would evaluate gets a leading apostrophe."""
    if column.dtype.kind in "fiubM":
        return column
    texts = _strings(column)
    cells = arrow(texts).fill_null("")
    return texts.mask(matching(cells, _FORMULA) & ~matching(cells, _HARMLESS), "'" + texts)


def _strings(column: pd.Series) -> pd.Series:
    column = plain(column)
    if column.dtype.kind == "f":
        return column.astype("str").str.removesuffix(".0")
    return column.astype("str")


def _write_parquet(frame: pd.DataFrame, path: Path) -> None:
    frame = frame.copy(deep=False)
    for name, column in frame.items():
        if column.dtype == "category":
            frame[name] = np.asarray(column)
        elif column.dtype == np.dtype(object):
            try:
                pa.array(column, from_pandas=True)
                # Among dates, Arrow would drop the time of day from a datetime.
                exact = pd.api.types.infer_dtype(column) != "date"
            except pa.ArrowException, OverflowError, UnicodeError:
                exact = False
            frame[name] = column if exact else plain(column)
    frame.to_parquet(path, index=False)


def _write_excel(frame: pd.DataFrame, path: Path) -> None:
    columns = {name: _for_excel(column) for name, column in frame.items()}
    longest = max((c.str.len().max() for c in columns.values() if c.dtype == "str" and c.count()), default=0)
    if len(frame) > EXCEL_ROWS or len(columns) > EXCEL_COLUMNS or longest > EXCEL_CHARACTERS:
        raise InputError(_PAST_EXCEL)
    import xlsxwriter

    options = {"strings_to_formulas": False, "strings_to_urls": False}
    with path.open("wb") as file, xlsxwriter.Workbook(file, options) as book:
        sheet, dated = book.add_worksheet(), book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        for position, (name, column) in enumerate(columns.items()):
            sheet.write_string(0, position, str(name))
            for row, cell in column.reset_index(drop=True).dropna().items():
                if isinstance(cell, str) or not _excel_holds(cell):
                    sheet.write_string(row + 1, position, spell(cell))  # `write` would evaluate {=...}
                else:
                    sheet.write(row + 1, position, cell, dated if column.dtype.kind == "M" else None)


def _excel_holds(cell: float | pd.Timestamp) -> bool:
    if isinstance(cell, pd.Timestamp):
        return EXCEL_DATES[0] <= cell <= EXCEL_DATES[1]
    return math.isfinite(cell)


def _for_excel(column: pd.Series) -> pd.Series:
    """Numbers as numbers, unless Excel would lose their digits or their leading zeros."""
    column = plain(column)
    if column.dtype.kind == "M":
        return pd.Series(instants(column))
    if column.dtype.kind in "fb":
        return column
    texts = column.astype("str")
    cells = arrow(texts).drop_null()
    numeric = matching(cells, _PLAIN_NUMBER) & ~matching(cells, rf"-?\d{{{EXCEL_DIGITS + 1},}}.*")
    return texts.astype("float64") if numeric.all() else texts


_WRITERS: dict[str, Writer] = {
    **{suffix: partial(_write_delimited, delimiter=mark) for suffix, mark in _DELIMITERS.items()},
    ".parquet": _write_parquet,
    ".xlsx": _write_excel,
}
