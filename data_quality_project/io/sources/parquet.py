"""One Parquet file, or a table in memory that speaks Arrow."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from ...config.reading import ReadOptions
from .cells import Cells, named_frame
from .limits import require_few_columns, require_room

_EXACT = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}
"""Left alone, integers with a missing value among them become floats, which round long identifiers."""
_BUFFER = 2**16
"""Read through a buffer, a row group need not fit in memory."""
_OPEN = partial(pq.ParquetFile, coerce_int96_timestamp_unit="us")
"""In nanoseconds, Spark's timestamps wrap around outside the years 1677 to 2262."""


@dataclass(frozen=True)
class RowGroup:
    path: Path
    number: int
    start: int
    """The position of its first row in its file."""
    rows: int
    columns: int
    size: int
    """In bytes, unpacked."""


def read_parquet(path: Path, options: ReadOptions) -> Cells:
    about = pq.read_metadata(path)
    require_few_columns(about.num_columns)
    stored = sum(about.row_group(n).total_byte_size for n in range(about.num_row_groups))
    require_room(stored, options, packed=path.stat().st_size)
    require_room(8 * about.num_rows * about.num_columns, options)
    with _OPEN(path, metadata=about, read_dictionary=_repetitive(about)) as file:
        return Cells(_as_cells(file.read(), 0, options), {"format": "Parquet"})


def read_arrow(table: Any, options: ReadOptions) -> Cells:
    """Any table with Arrow's stream interface, such as a Polars frame."""
    return Cells(_as_cells(pa.table(table), 0, options), {"format": "Arrow"})


def row_groups(path: Path, options: ReadOptions) -> tuple[pd.DataFrame, list[RowGroup]]:
    """The file's columns as an empty frame, and its row groups that have rows."""
    about, groups, start = pq.read_metadata(path), [], 0
    require_few_columns(about.num_columns)
    for number, group in enumerate(map(about.row_group, range(about.num_row_groups))):
        require_room(group.total_byte_size, options, packed=path.stat().st_size)
        if group.num_rows:
            groups.append(
                RowGroup(path, number, start, group.num_rows, about.num_columns, group.total_byte_size)
            )
        start += group.num_rows
    return _as_cells(pq.read_schema(path).empty_table(), 0, options), groups


def read_row_group(group: RowGroup, rows: int, options: ReadOptions) -> Iterator[pd.DataFrame]:
    """So many `rows` at a time."""
    about, start = pq.read_metadata(group.path), group.start
    streamed = {"pre_buffer": False, "buffer_size": _BUFFER, "read_dictionary": _repetitive(about)}
    with _OPEN(group.path, metadata=about, **streamed) as file:
        for batch in file.iter_batches(rows, [group.number], use_threads=False):
            yield _as_cells(pa.Table.from_batches([batch]), start, options)
            start += len(batch)


def _as_cells(table: pa.Table, start: int, options: ReadOptions) -> pd.DataFrame:
    """The rows of a file from `start` on. pandas saves an index that counts up as a rule, not as a column."""
    has_missing = any(column.null_count and column.type in _EXACT for column in table.columns)
    frame = table.to_pandas(types_mapper=_EXACT.get if has_missing else None, date_as_object=False)
    for index in (table.schema.pandas_metadata or {}).get("index_columns", []):
        if isinstance(index, dict) and index["kind"] == "range":
            counted = pd.RangeIndex(index["start"], index["stop"], index["step"], name=index["name"])
            if start + len(frame) <= len(counted):
                frame.index = counted[start : start + len(frame)]
    return named_frame(frame, options)


def _repetitive(about: pq.FileMetaData) -> list[str]:
    """The columns of strings that are stored as short codes. Kept so, they are read and typed far faster."""
    if not about.num_row_groups:
        return []
    chunks = (about.row_group(0).column(n) for n in range(about.num_columns))
    return [
        chunk.path_in_schema
        for chunk in chunks
        if chunk.physical_type == "BYTE_ARRAY" and chunk.total_uncompressed_size < 2 * chunk.num_values
    ]
