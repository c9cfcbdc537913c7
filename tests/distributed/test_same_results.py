"""A table in parts gives what the same table gives in memory."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from data_quality_project import InputError, audit
from data_quality_project.distributed.engine import PartitionedEngine
from data_quality_project.distributed.partitioned import Partitioned
from data_quality_project.io.frames import gathered, stacked
from tests.distributed.faulty import faulty, in_files, seen
from tests.io.saving import frame_of, raw_of
from tests.tables import customers

ROWS = 900
RULES = [
    {"type": "expect_column_values_to_be_between", "column": "height", "max_value": 250},
    {"type": "expect_column_values_to_be_between", "column": "visits", "min_value": 0, "mostly": 0.97},
    {"type": "expect_column_values_to_not_be_null", "column": "age", "mostly": 0.95},
    {"type": "expect_column_values_to_be_unique", "column": "customer_id"},
    {"type": "expect_column_mean_to_be_between", "column": "income", "max_value": 10},
    {"type": "expect_table_row_count_to_be_between", "min_value": 1000},
]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("task", "study"),
    [
        ("binary", {}),
        pytest.param("regression", {"id": "customer_id"}, marks=pytest.mark.soak),
        pytest.param(
            "binary",
            {"clean": {"spellings": {"region": {"west": "east"}}, "drop_copies": True}},
            marks=pytest.mark.soak,
        ),
        ("multiclass", {"group": "household"}),
        pytest.param("binary", {"time": "joined", "group": "household"}, marks=pytest.mark.soak),
        ("regression", {"time": "joined", "split": {"gap": "30 days"}}),
        pytest.param("binary", {"repeats_are_real": True, "expectations": RULES}, marks=pytest.mark.soak),
    ],
)
def test_the_split_and_findings_are_the_same(tmp_path, here, task, study):
    table = in_files(faulty(task=task), tmp_path / "table")
    spread = audit(table, "y", scheduler=here, **study)
    assert len(spread.split.train.frame.selection.parts) > 5
    assert {"outliers", "disguised_missing"} <= {f.name for f in spread.findings if f.alarms}
    assert seen(spread) == seen(audit(table, "y", **study))


@pytest.mark.slow
@pytest.mark.soak
def test_a_given_split_with_copies_and_shift_is_judged_the_same(tmp_path, here):
    train = faulty()
    test = pd.concat([faulty(600).iloc[200:].assign(age=np.nan, region="abroad"), train.iloc[:90]])
    sides = {"target": "y", "test": in_files(test, tmp_path / "test")}
    spread = audit(table := in_files(train, tmp_path / "train"), scheduler=here, **sides)
    alone = audit(table, **sides)
    assert alone["missingness_shift"].alarms and alone["duplicates_across_split"].alarms
    assert seen(spread) == seen(alone)
    assert spread.rows("duplicates_across_split").to_csv() == alone.rows("duplicates_across_split").to_csv()


@pytest.mark.slow
@pytest.mark.soak
def test_a_table_that_is_not_parquet_goes_to_the_workers_too(tmp_path, here):
    faulty().to_csv(table := tmp_path / "table.csv", index=False)
    spread = audit(table, "y", scheduler=here)
    assert isinstance(spread.split.test.frame, Partitioned)
    assert seen(spread) == seen(audit(table, "y"))


def ending(usual, *last):
    return [usual[n % len(usual)] for n in range(ROWS - len(last))] + list(last)


@pytest.mark.slow
@pytest.mark.parametrize(
    "cells",
    [
        ending(["01/02/2020", "03/04/2021"], *(f"{day}/12/2020" for day in range(20, 28))),
        ending(["1,250", "3,500", "7,125"], "2,5"),
        ending(["$5", "$7.25"], "n/a", "unknown"),
        ending(["DE", "FR"], "NA"),
        ending(["yes", "no"], "perhaps"),
        ending([1.0, 2.5], np.inf),
        ending([None], "late"),
        ending([[1, 2], [3]], [4]),
        [f"{n % 40:03}" for n in range(ROWS)],
        [2**60 + n for n in range(ROWS)],
        list(range(ROWS)),
        ending([np.nan], 1.5),
        [str(n) if n % 5 else "NA" for n in range(ROWS)],
        [n if n % 5 else -1 for n in range(ROWS)],
        [f"u{n}@example.org" if n % 5 else "-1" for n in range(ROWS)],
        [str(n % 5) if n % 150 else f"see note {n}" for n in range(ROWS)],
    ],
    ids=lambda cells: str(cells[-1]),
)
def test_a_column_is_typed_by_all_its_parts(tmp_path, here, cells):
    table = in_files(customers(ROWS).assign(x=cells), tmp_path / "table")
    spread, alone = (raw_of(table, scheduler=address, read={"missing": [-1]}) for address in (here, None))
    assert (spread.schema, spread.table.notes) == (alone.schema, alone.table.notes)
    pd.testing.assert_frame_equal(gathered(spread.table.frame), alone.table.frame, check_index_type=False)


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["parquet", "csv"])
def test_columns_are_read_as_the_training_rows_have_them(tmp_path, here, suffix):
    late = np.arange(ROWS) >= 0.85 * ROWS
    frame = customers(ROWS).assign(day=np.arange(ROWS), x=np.where(late, "unrated", np.arange(ROWS) % 3))
    getattr(frame, f"to_{suffix}")(table := tmp_path / f"table.{suffix}", index=False)
    spread, alone = (audit(table, "y", time="day", scheduler=address) for address in (here, None))
    assert spread.split.read_otherwise == ["x"] and spread.split.schema.kind("x") == "number"
    assert seen(spread) == seen(alone)


def test_folder_names_and_a_saved_index_become_columns(tmp_path, here):
    frame = customers(ROWS)
    frame.to_parquet(tmp_path / "folders", partition_cols=["region"])
    frame.rename_axis("row").to_parquet(tmp_path / "indexed.parquet", row_group_size=400)
    for name, column in (("folders", "region"), ("indexed.parquet", "row")):
        spread = gathered(frame_of(tmp_path / name, scheduler=here))
        assert column in spread
        assert spread.to_csv() == frame_of(tmp_path / name).to_csv()


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-20]), "2.parquet cannot be read"),
        (lambda path: path.write_bytes(b"PAR1" + bytes(500) + path.read_bytes()[504:]), "2.parquet cannot"),
        (lambda path: customers().drop(columns="age").to_parquet(path), "the same columns: age"),
    ],
)
def test_a_bad_file_is_named(tmp_path, here, spoil, said):
    spoil(in_files(customers(), tmp_path / "table") / "2.parquet")
    with pytest.raises(InputError, match=said):
        audit(tmp_path / "table", "y", scheduler=here)


@pytest.mark.slow
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.integers(0, 699), max_size=30), st.lists(st.integers(0, 699), max_size=30))
def test_rows_are_selected_as_in_a_dataframe(tmp_path, first, second):
    frame = frame_of(customers(700))
    parted = Partitioned.of(frame, PartitionedEngine(None, tmp_path))
    spread, alone = (
        stacked(f.take(np.array(first, int)), f.take(np.array(second, int))) for f in (parted, frame)
    )
    assert gathered(spread).to_csv() == alone.to_csv()
