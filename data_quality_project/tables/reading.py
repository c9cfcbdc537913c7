"""Turning a source into a frame of cells that are not yet typed."""

import glob
import lzma
import os
import re
import zipfile
import zlib
from pathlib import Path
from typing import TypeAlias
from urllib.parse import unquote

import pandas as pd
import pyarrow as pa

from ..errors import InputError
from ..settings import digest
from .conventions import Conventions
from .options import SQL_SOURCE, ReadOptions
from .sources.cells import Cells, named_frame
from .sources.delimited import read_delimited
from .sources.excel import read_excel
from .sources.json_lines import read_json
from .sources.parquet import read_parquet
from .sources.sql import read_sql, result_version
from .sources.text import as_utf8, unpacked

__all__ = ["Cells", "Source", "read_cells", "source_version"]

Source: TypeAlias = pd.DataFrame | Path | str

_TABLE_NAME = re.compile(r"(?i).*\.(csv|tsv|jsonl|ndjson|parquet|pq|xlsx|xlsm|xls|ods)(\.(gz|bz2|xz|zip))?")
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, pa.ArrowException)


def read_cells(source: Source, options: ReadOptions, folder: Path = Path()) -> Cells:
    """Read a DataFrame, a file, a folder, a glob, or `sql`. Relative paths start from `folder`."""
    if isinstance(source, pd.DataFrame):
        cells = Cells(named_frame(source, options), {"format": "DataFrame"})
    elif not isinstance(source, str | Path):
        raise InputError(f"A table is a pandas DataFrame or a path, and this is a {type(source).__name__}.")
    elif source == SQL_SOURCE:
        cells = read_sql(options, folder)
    else:
        cells = _joined({path: _read_file(path, options) for path in _files(source, folder)}, folder / source)
    if cells.frame.empty:
        raise InputError("The table has no rows.")
    return Cells(cells.frame, cells.how, Conventions.declared(options, cells.how.get("delimiter", "")))


def source_version(source: str, options: ReadOptions, folder: Path) -> str:
    """A cheap token that changes when the source does."""
    if source == SQL_SOURCE:
        return result_version(options, folder)
    files = _files(source, folder)
    logs = [log for path in files if (log := Path(f"{path}-wal")).exists()]  # SQLite's newest rows
    stats = [(path.name, path.stat()) for path in files + logs]
    return digest([(name, stat.st_size, stat.st_mtime_ns) for name, stat in stats if stat.st_size])


def _files(source: Path | str, folder: Path) -> list[Path]:
    if re.match(r"\w\w+://", str(source)):
        raise InputError("A URL cannot be a source. Download the file, or for a database use `source: sql`.")
    pattern = os.path.expanduser(source)
    path = folder / pattern
    if os.path.isfile(path):
        return [path]
    if os.path.isdir(path):
        shown = (file for file in path.rglob("*") if not _is_hidden(file.relative_to(path)))
        found = [file for file in shown if _TABLE_NAME.fullmatch(file.name)]
    elif glob.escape(pattern) != pattern:
        found = [folder / name for name in glob.glob(pattern, root_dir=folder, recursive=True)]
    else:
        raise InputError(f"{path} does not exist.")
    if not (files := sorted(filter(Path.is_file, found))):
        raise InputError(f"No table file is found at {path}.")
    return files


def _is_hidden(relative: Path) -> bool:
    """Writers leave markers, locks and unfinished parts under such names."""
    return any(part.startswith((".", "_", "~")) and "=" not in part for part in relative.parts)


def _read_file(path: Path, options: ReadOptions) -> Cells:
    """A file's first bytes tell its format better than its name does."""
    try:
        with path.open("rb") as file:
            magic = file.read(16)
        if magic.startswith(b"PAR1\x15") or path.suffix.lower() == ".parquet":
            return read_parquet(path, options)
        if magic.startswith(b"SQLite format 3"):
            return read_sql(options, path.parent, path)
        if magic.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")) and path.suffix.lower() != ".zip":
            return read_excel(path, options)
        data, encoding = as_utf8(unpacked(path, magic, options), options)
        is_json = re.match(rb'\s*(\[\s*)?\{\s*"', data) or {".jsonl", ".ndjson"} & set(path.suffixes[-2:])
        return (read_json if is_json else read_delimited)(data, options, {"encoding": encoding})
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except _DAMAGE as error:
        raise InputError(f"{path} cannot be read: {getattr(error, 'strerror', None) or error}") from None


def _joined(parts: dict[Path, Cells], source: Path) -> Cells:
    """The files of a folder or a glob as one table."""
    if source in parts:
        return parts[source]
    frames = {
        path: cells.frame.assign(**_partition(path, source, cells.frame)) for path, cells in parts.items()
    }
    frames = {path: frame for path, frame in frames.items() if len(frame)} or frames
    first = next(iter(frames))
    for path, frame in frames.items():
        if odd := sorted(set(frame) ^ set(frames[first])):
            raise InputError(f"{path} and {first} do not have the same columns: {', '.join(odd)}.")
    # Integers joined to floats would be rounded.
    mixed = {name: object for name in frames[first] if len({f[name].dtype for f in frames.values()}) > 1}
    hows = pd.DataFrame(cells.how for cells in parts.values())
    how = {key: " ".join(hows[key].dropna().unique()) for key in hows} | {"files": str(len(parts))}
    return Cells(pd.concat([frame.astype(mixed) for frame in frames.values()], ignore_index=True), how)


def _partition(path: Path, source: Path, frame: pd.DataFrame) -> dict[str, str | None]:
    """The columns that are saved as folder names, such as `year=2024`."""
    pairs = (part.split("=", 1) for part in path.parent.parts if "=" in part and part not in source.parts)
    return {
        name: None if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value)
        for name, value in pairs
        if name not in frame
    }
