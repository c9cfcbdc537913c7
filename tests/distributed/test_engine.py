"""A table that was stored in parts stays usable once the study has no scheduler."""

import pandas as pd
import pytest

from data_quality_project.distributed.engine import PartitionedEngine
from data_quality_project.distributed.partitioned import Partitioned
from data_quality_project.io.engine import IN_MEMORY
from data_quality_project.io.frames import gathered, stacked, write_frame
from tests.io.saving import raw_of
from tests.tables import customers


@pytest.fixture
def stored(tmp_path):
    raw = raw_of(customers(700))
    write_frame(Partitioned.of(raw.table.frame, PartitionedEngine(None, tmp_path)), tmp_path / "table")
    return raw.table.frame, tmp_path / "table", raw.schema.dtypes


def test_every_engine_reads_a_folder_of_parts(tmp_path, stored):
    frame, folder, dtypes = stored
    assert len(list(folder.iterdir())) > 1
    for engine in (IN_MEMORY, PartitionedEngine(None, tmp_path)):
        read = gathered(engine.read_frame(folder, dtypes))
        pd.testing.assert_frame_equal(read, frame, check_index_type=False)


def test_rows_in_memory_can_follow_rows_in_parts(tmp_path, stored):
    frame, folder, dtypes = stored
    both = stacked(PartitionedEngine(None, tmp_path).read_frame(folder, dtypes), frame[:50])
    assert gathered(both).to_csv(index=False) == stacked(frame, frame[:50]).to_csv(index=False)
