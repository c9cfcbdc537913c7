"""The files behind a source, and how those of a folder or a glob make one table."""

import glob
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pyarrow as pa

from ...config.errors import InputError
from ..kinds import infer_kind
from ..values.column import Values
from .cells import Cells

_TABLE_NAME = re.compile(r"(?i).*\.(csv|tsv|jsonl|ndjson|parquet|pq|xlsx|xlsm|xls|ods)(\.(gz|bz2|xz|zip))?")
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, pa.ArrowException)


def files_of(source: Path | str, folder: Path) -> list[Path]:
    if re.match(r"\w\w+://", str(source)):
        raise InputError("A URL cannot be a source. Download the file, or for a database use `source: sql`.")
    pattern = os.path.expanduser(source)
    path = folder / pattern
    if os.path.isfile(path):
        return [path]
    if os.path.isdir(path):
        found = [file for file in path.rglob("*") if is_part_of_folder(file.relative_to(path))]
    elif glob.escape(pattern) != pattern:
        found = [folder / name for name in glob.glob(pattern, root_dir=folder, recursive=True)]
    else:
        raise InputError(f"{path} does not exist.")
    if not (files := sorted(filter(Path.is_file, found))):
        raise InputError(f"No table file is found at {path}.")
    return files


def is_part_of_folder(relative: Path) -> bool:
    """Whether a folder source reads this file. Writers hide their markers and unfinished parts."""
    hidden = any(part.startswith((".", "_", "~")) and "=" not in part for part in relative.parts)
    return not hidden and bool(_TABLE_NAME.fullmatch(relative.name))


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Whatever is wrong with the file becomes an `InputError` that names it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except _DAMAGE as error:
        raise InputError(f"{path} cannot be read: {getattr(error, 'strerror', None) or error}") from None


def joined(parts: dict[Path, Cells], source: Path) -> Cells:
    if source in parts:
        return parts[source]
    frames = {path: cells.frame for path, cells in parts.items()}
    if len({cells.how.get("delimiter") for cells in parts.values()}) > 1:
        frames = {path: _with_commas_read(frame) for path, frame in frames.items()}
    frames = {path: with_partition(frame, path, source) for path, frame in frames.items()}
    frames = {path: frame for path, frame in frames.items() if len(frame)} or frames
    require_same_columns({path: list(frame) for path, frame in frames.items()})
    hows = pd.DataFrame(cells.how for cells in parts.values())
    how = {key: " ".join(hows[key].dropna().unique()) for key in hows} | {"files": str(len(parts))}
    layouts, start = [], 0
    for path in frames:
        layouts.append((layout := parts[path].layout).set_axis(layout.index + start))
        start += len(frames[path]) + len(layout)
    return Cells(concatenated_cells(list(frames.values())), how, layout=pd.concat(layouts))


def _with_commas_read(frame: pd.DataFrame) -> pd.DataFrame:
    """Where files differ in dialect, each one's decimal commas are read before its rows join the others."""
    columns = [Values(name, cells) for name, cells in frame.items()]
    numeric = [one for one in columns if one.is_text and infer_kind(one, 1, is_time=False) == "number"]
    if not any(one.number_evidence.shows for one in numeric):
        return frame
    frame = frame.copy(deep=False)
    for one in numeric:
        if one.number_evidence.shows is not False:
            numbers = pd.Series(one.filled.spread(one.numbers.other, np.nan), frame.index, object)
            frame[one.name] = numbers.where(numbers.notna(), frame[one.name])
    return frame


def require_same_columns(headers: Mapping[Path, list[str]]) -> None:
    for path, header in headers.items():
        first = next(iter(headers))
        if odd := sorted(set(header) ^ set(headers[first])):
            raise InputError(f"{path} and {first} do not have the same columns: {', '.join(odd)}.")


def concatenated_cells(frames: list[pd.DataFrame]) -> pd.DataFrame:
    # Integers joined to floats would be rounded.
    mixed = {name: object for name in frames[0] if len({frame[name].dtype for frame in frames}) > 1}
    return pd.concat([frame.astype(mixed) for frame in frames], ignore_index=True)


def with_partition(frame: pd.DataFrame, path: Path, source: Path) -> pd.DataFrame:
    """With the columns that are saved as folder names, such as `year=2024`."""
    pairs = (part.split("=", 1) for part in path.parent.parts if "=" in part and part not in source.parts)
    saved = {name: value for name, value in pairs if name not in frame}
    return frame.assign(
        **{
            name: None if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value)
            for name, value in saved.items()
        }
    )
