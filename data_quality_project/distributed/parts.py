"""Typed rows in Parquet files, written and read a few at a time."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from ..io.frames import Dtypes, with_dtypes, without_unused_levels
from .scratch import whole_file

PART_CELLS = 2_000_000
"""A worker holds this many cells at a time."""
PART_BYTES = 32 * 2**20
"""It holds fewer if they are long text, and would take more than this."""

_STORED = {
    "float64": pa.float64(),
    "datetime64[us]": pa.timestamp("us"),
    "category": pa.dictionary(pa.int32(), pa.large_string()),
    "str": pa.large_string(),
}


@dataclass(frozen=True)
class StoredPart:
    """One row group of a Parquet file."""

    path: Path
    group: int
    rows: int


@dataclass(frozen=True)
class SelectedRows:
    """The rows of a part that a frame has selected."""

    part: StoredPart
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
    """How many rows make a part, in a table whose `rows` take `size` bytes."""
    return max(1, min(PART_CELLS // max(columns, 1), PART_BYTES * rows // max(size, 1)))


def write_part(frame: pd.DataFrame, path: Path) -> StoredPart:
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
    return StoredPart(path, 0, len(frame))


def batched[T](items: list[T], size: Callable[[T], int], most: int) -> list[list[T]]:
    """Runs of `items` whose sizes add up to `most` at most, or single items that are larger."""
    runs: list[list[T]] = []
    room = -1
    for item in items:
        if size(item) > room:
            runs.append([])
            room = most
        runs[-1].append(item)
        room -= size(item)
    return runs


def transformed[T](
    work: Callable[[pd.DataFrame], tuple[pd.DataFrame, T]], folder: Path, rows: pd.DataFrame
) -> tuple[StoredPart, T]:
    frame, summary = work(rows)
    return write_part(frame, folder / f"{rows.index[0]}.parquet"), summary


def parts_of(files: Iterable[Path]) -> list[StoredPart]:
    described = ((path, pq.read_metadata(path)) for path in files)
    return [
        StoredPart(path, group, about.row_group(group).num_rows)
        for path, about in described
        for group in range(about.num_row_groups)
    ]


def dtypes_of(frame: pd.DataFrame) -> dict[str, str]:
    return {name: str(dtype) for name, dtype in frame.dtypes.items()}
