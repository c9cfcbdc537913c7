"""Typed rows in Parquet files, written and read a few at a time."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from .scratch import whole_file

PART_CELLS = 2_000_000
PART_BYTES = 32 * 2**20
"""A worker holds this many cells at a time, or fewer if they are text of this size."""

Dtypes = Mapping[str, str]
"""Each column's type, as pandas names it: `float64`, `datetime64[us]`, `category` or `str`."""

_STORED = {
    "float64": pa.float64(),
    "datetime64[us]": pa.timestamp("us"),
    "category": pa.dictionary(pa.int32(), pa.large_string()),
    "str": pa.large_string(),
}


@dataclass(frozen=True)
class Part:
    """One row group of a Parquet file."""

    path: Path
    group: int
    rows: int


@dataclass(frozen=True)
class Share:
    """The rows of a part that one frame holds."""

    part: Part
    start: int
    """The number of the part's first row."""
    wanted: NDArray[np.uint8]
    """One bit a row."""

    def frames(self, dtypes: Dtypes) -> Iterator[pd.DataFrame]:
        """Indexed by row number."""
        wanted, at = np.unpackbits(self.wanted).view(bool), 0
        with pq.ParquetFile(self.part.path) as file:
            size = rows_at_a_time(self.part.rows, len(dtypes))
            for batch in file.iter_batches(size, [self.part.group], list(dtypes), use_threads=False):
                kept, first = wanted[at : at + len(batch)], self.start + at
                at += len(batch)
                if kept.any():
                    frame = (batch if kept.all() else batch.filter(kept)).to_pandas(ignore_metadata=True)
                    yield with_dtypes(frame[list(dtypes)], dtypes).set_axis(first + np.flatnonzero(kept))


def rows_at_a_time(rows: int, columns: int, size: int = 0) -> int:
    """Of `rows` that take `size` bytes."""
    return max(1, min(PART_CELLS // max(columns, 1), PART_BYTES * rows // max(size, 1)))


def write_part(frame: pd.DataFrame, path: Path) -> Part:
    frame = without_unused_levels(frame)
    stored = pa.schema({name: _STORED[dtype] for name, dtype in dtypes_of(frame).items()})
    table = pa.Table.from_pandas(frame, stored, preserve_index=False, nthreads=1).replace_schema_metadata()
    with whole_file(path) as unfinished:
        pq.write_table(
            table,
            unfinished,
            row_group_size=len(frame),
            use_dictionary=list(frame.select_dtypes("category")),
            write_statistics=False,
        )
    return Part(path, 0, len(frame))


def parts_of(files: Iterable[Path]) -> list[Part]:
    described = ((path, pq.read_metadata(path)) for path in files)
    return [
        Part(path, group, about.row_group(group).num_rows)
        for path, about in described
        for group in range(about.num_row_groups)
    ]


def dtypes_of(frame: pd.DataFrame) -> dict[str, str]:
    return {name: str(dtype) for name, dtype in frame.dtypes.items()}


def with_dtypes(frame: pd.DataFrame, dtypes: Dtypes) -> pd.DataFrame:
    """Only words change type: between categories and strings."""
    changed = {name: dtypes[name] for name, dtype in frame.dtypes.items() if dtype != dtypes[name]}
    return frame.astype(dict.fromkeys(changed, "str")).astype(changed) if changed else frame


def without_unused_levels(frame: pd.DataFrame) -> pd.DataFrame:
    frame = frame.copy(deep=False)
    for name in frame.select_dtypes("category"):
        values = frame[name].array
        used = np.bincount(values.codes + 1, minlength=len(values.categories) + 1)[1:] > 0
        if not used.all():
            frame[name] = values.set_categories(values.categories[used])
    return frame


def concatenated(frames: list[pd.DataFrame]) -> pd.DataFrame:
    """One after another, numbered from 0. Each category has the levels of all, sorted."""
    frames = [frame.copy(deep=False) for frame in frames]
    for name in frames[0].select_dtypes("category"):
        each = [frame[name].cat.categories.astype("str") for frame in frames]
        levels = each[0].append(each[1:]).unique().sort_values()
        for frame in frames:
            frame[name] = frame[name].cat.set_categories(levels)
    return pd.concat(frames, ignore_index=True)
