"""In a single table too, test rows decide no column's kind or spelling, nor the task."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from data_quality_project.config.study import Study
from data_quality_project.data.splitting.split import make_split
from data_quality_project.io.raw import read_raw
from data_quality_project.modeling.chain import fit_chain
from tests.tables import customers, split_of
from tests.workspaces import Shop

ROWS = 120
SPLITS = {
    "random": {"id": "key"},
    "group": {"id": "key", "group": "site"},
    "time": {"id": "key", "time": "day"},
    "time and group": {"id": "key", "time": "day", "group": "site"},
}
CELLS = ["", "NA", "abc", "7", "007", "1.5", "999999", "$5", "5 kg", "yes", "2024-01-01", "unknown", "Left"]


@cache
def table(task):
    """As text, with columns that a few cells would tip into another kind."""
    rows = np.arange(ROWS)
    frame = customers(ROWS, task="binary" if task == "ratings" else task).assign(
        key=rows,
        site=rows // 4,
        day=pd.date_range("2020", periods=ROWS),
        counter=np.random.default_rng(0).permutation(ROWS),
        grade=rows % 3,
        sex=np.resize(["male", "female", "NA"], ROWS),
        postcode=np.resize(["01234", "00501", "90210"], ROWS),
        fee=[f"${1000 + 37 * n:,}" for n in rows],
        blank="",
    )
    return (frame.assign(y=1 + rows * 7 % 10) if task == "ratings" else frame).astype("str")


def split(frame, name, ledger=None):
    return make_split(
        read_raw(Study.of(source="", target="y", model="linear", **SPLITS[name]), frame), ledger
    )


def learned(made):
    return made.schema.model_dump(exclude={"columns": {"y": {"rare_labels"}}})


@pytest.mark.slow
@pytest.mark.parametrize("name", SPLITS)
@settings(max_examples=10, phases=[Phase.generate])
@given(task=st.sampled_from(["binary", "regression", "ratings"]), data=st.data())
def test_other_test_rows_change_nothing_that_is_learned(name, task, data):
    before, ledger = split(table(task), name)
    frame, rows = table(task).copy(), before.test.frame.index
    features = frame.columns.drop(["key", "site", "day", "y"]).tolist()
    for column in data.draw(st.lists(st.sampled_from(features), min_size=3, unique=True)):
        frame.loc[rows[: data.draw(st.sampled_from([1, len(rows)]))], column] = data.draw(
            st.sampled_from(CELLS)
        )
    frame.loc[rows[: data.draw(st.integers(1, 5))], "y"] = data.draw(
        st.sampled_from(["11", "0.5", "unknown"])
    )
    after, _ = split(frame, name, ledger)
    assert learned(after) == learned(before)
    assert_frame_equal(after.train.frame.sort_index(), before.train.frame.sort_index())
    outputs = [fit_chain(made.train).output(before.test.frame) for made in (before, after)]
    assert np.array_equal(*outputs)


@pytest.mark.parametrize("rows", [30, 300])
@pytest.mark.parametrize("test_size", [0.2, 0.7])
def test_a_row_counter_is_known_from_any_share_of_its_rows(rows, test_size):
    made = split_of(customers(rows).assign(n=range(rows)), split={"test_size": test_size})
    assert made.schema.kind("n") == "identifier"


@pytest.mark.slow
def test_a_split_made_from_the_stored_table_reads_its_cells_anew(tmp_path):
    frame = table("binary")[["day", "age", "grade", "y"]].copy()
    frame.loc[100:, "grade"] = "unrated"
    shop = Shop(tmp_path, frame, time="day")
    assert shop.make("raw").load("raw").schema.kind("grade") == "category"
    made, loaded = shop.make("split").load("split"), shop.load("split")
    for found in (made, loaded):
        assert found.train.frame["grade"].dtype == "float64"
        assert set(found.notes["source"].unreadable["grade"]) == set(range(100, ROWS))
    assert_frame_equal(loaded.test.frame, made.test.frame)
