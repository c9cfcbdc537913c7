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
    with pq.ParquetFile(path) as file:
        about = file.metadata
        require_few_columns(about.num_columns)
        stored = sum(about.row_group(n).total_byte_size for n in range(about.num_row_groups))
        require_room(stored, options, packed=path.stat().st_size)
        require_room(8 * about.num_rows * about.num_columns, options)
        table = file.read()
    gaps = any(column.null_count and column.type in _EXACT for column in table.columns)
    frame = table.to_pandas(types_mapper=_EXACT.get if gaps else None, date_as_object=False)
    return Cells(named_frame(frame, options), {"format": "Parquet"})
