"""Turning a source into a frame of cells that are not yet typed."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from ..errors import InputError
from ..settings import digest
from .options import ReadOptions

Source = pd.DataFrame | Path | str


@dataclass(frozen=True)
class Cells:
    frame: pd.DataFrame
    """Named by strings and indexed by row position, from 0."""
    how: dict[str, str]
    """How the source was read: format, encoding, delimiter and so on."""


def read_cells(source: Source, options: ReadOptions, folder: Path = Path()) -> Cells:
    if isinstance(source, pd.DataFrame):
        frame, form = source.rename(columns=str).reset_index(drop=True), "DataFrame"
    elif not (path := folder / source).exists():
        raise InputError(f"{path} does not exist.")
    elif path.suffix == ".parquet":
        frame, form = pd.read_parquet(path).reset_index(drop=True), "Parquet"
    else:
        frame, form = pd.read_csv(path), "CSV"
    if frame.empty:
        raise InputError("The table has no rows.")
    return Cells(frame, {"format": form})


def source_version(source: str, options: ReadOptions, folder: Path) -> str:
    """A cheap token that changes when the source does."""
    stat = (folder / source).stat()
    return digest(stat.st_size, stat.st_mtime_ns)
