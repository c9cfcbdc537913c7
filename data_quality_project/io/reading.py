"""Turning a source into a frame of cells that are not yet typed."""

import re
from dataclasses import replace
from pathlib import Path

import pandas as pd

from ..config.errors import InputError
from ..config.reading import SQL_SOURCE, ReadOptions
from ..config.settings import digest
from .conventions import Conventions
from .engine import Engine, LazyCells, Source
from .sources.cells import Cells, named_frame
from .sources.delimited import read_delimited
from .sources.excel import read_excel
from .sources.files import files_of, joined, reading
from .sources.json_lines import read_json
from .sources.parquet import read_arrow, read_parquet
from .sources.sql import read_sql, result_version
from .sources.text import as_utf8, unpacked

NO_ROWS = "The table has no rows."


def read_cells(source: Source, options: ReadOptions, folder: Path = Path()) -> Cells:
    """Read a DataFrame, a file, a folder, a glob, or `sql`. Relative paths start from `folder`."""
    if isinstance(source, pd.DataFrame):
        cells = Cells(named_frame(source, options), {"format": "DataFrame"})
    elif hasattr(source, "__arrow_c_stream__") and hasattr(source, "columns"):
        cells = read_arrow(source, options)
    elif not isinstance(source, str | Path):
        kind = f"{type(source).__module__.partition('.')[0]}.{type(source).__name__}"
        raise InputError(f"A table is a path, or a pandas, Polars or Arrow table, and this is a {kind}.")
    elif source == SQL_SOURCE:
        cells = read_sql(options, folder)
    else:
        cells = joined(
            {path: _read_file(path, options) for path in files_of(source, folder)}, folder / source
        )
    if cells.frame.empty:
        raise InputError(NO_ROWS)
    return replace(cells, declared=Conventions.declared(options, cells.how))


def open_cells(source: Source, options: ReadOptions, folder: Path, engine: Engine) -> Cells | LazyCells:
    """Like `read_cells`, unless `engine` can work through the source without reading it whole."""
    return engine.open_lazily(source, options, folder) or read_cells(source, options, folder)


def parquet_files(source: Source, folder: Path) -> list[Path]:
    """The source's files if all of them are Parquet, and otherwise none."""
    if not isinstance(source, str | Path) or source == SQL_SOURCE:
        return []
    files = files_of(source, folder)
    return files if all(map(_is_parquet, files)) else []


def source_version(source: str, options: ReadOptions, folder: Path) -> str:
    """A cheap token that changes when the source does."""
    if source == SQL_SOURCE:
        return result_version(options, folder)
    files = files_of(source, folder)
    logs = [log for path in files if (log := Path(f"{path}-wal")).exists()]  # SQLite's newest rows
    stats = [(path.name, path.stat()) for path in files + logs]
    return digest([(name, stat.st_size, stat.st_mtime_ns) for name, stat in stats if stat.st_size])


def _read_file(path: Path, options: ReadOptions) -> Cells:
    """A file's first bytes tell its format better than its name does."""
    if _is_parquet(path):
        with reading(path):
            return read_parquet(path, options)
    magic = _first_bytes(path)
    with reading(path):
        if magic.startswith(b"SQLite format 3"):
            return read_sql(options, path.parent, path)
        if magic.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")) and path.suffix.lower() != ".zip":
            return read_excel(path, options)
        data, encoding = as_utf8(unpacked(path, magic, options), options)
        is_json = re.match(rb'\s*(\[\s*)?\{\s*"', data) or {".jsonl", ".ndjson"} & set(path.suffixes[-2:])
        return (read_json if is_json else read_delimited)(data, options, {"encoding": encoding})


def _is_parquet(path: Path) -> bool:
    return path.suffix.lower() == ".parquet" or _first_bytes(path).startswith(b"PAR1\x15")


def _first_bytes(path: Path) -> bytes:
    with reading(path), path.open("rb") as file:
        return file.read(16)
