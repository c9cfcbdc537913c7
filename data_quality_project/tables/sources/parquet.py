"""One Parquet file."""

from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from ..options import ReadOptions
from .cells import Cells, named_frame
from .limits import require_few_columns, require_room

_EXACT = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}
"""Left alone, integers with a gap among them become floats, which round long identifiers."""


def read_parquet(path: Path, options: ReadOptions) -> Cells:
    about = pq.read_metadata(path)
    require_few_columns(about.num_columns)
    stored = sum(about.row_group(n).total_byte_size for n in range(about.num_row_groups))
    require_room(stored, options, packed=path.stat().st_size)
    require_room(8 * about.num_rows * about.num_columns, options)
    with pq.ParquetFile(path, metadata=about, read_dictionary=_repetitive(about)) as file:
        table = file.read()
    gaps = any(column.null_count and column.type in _EXACT for column in table.columns)
    frame = table.to_pandas(types_mapper=_EXACT.get if gaps else None, date_as_object=False)
    return Cells(named_frame(frame, options), {"format": "Parquet"})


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
