"""Test files, batches and inputs to predict on are read with the first table's schema."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from data_quality_project import InputError
from data_quality_project.config.reading import ReadOptions
from data_quality_project.io.raw import typed
from data_quality_project.io.reading import read_cells
from data_quality_project.io.schema import Schema
from tests.io.saving import listed, raw_of
from tests.tables import customers


@pytest.fixture
def later(tmp_path):
    """Read the text `second` with the stored schema of the text `first`."""

    def read(first, second, **options):
        (tmp_path / "first.csv").write_text(first)
        (tmp_path / "second.csv").write_text(second)
        schema = Schema.model_validate_json(raw_of(tmp_path / "first.csv").schema.model_dump_json())
        return typed(
            read_cells(tmp_path / "second.csv", ReadOptions(**options).for_later_table(schema.columns)),
            schema,
            {"y"},
        ).frame

    return read


def test_order_and_letter_case_do_not_matter_and_an_extra_column_is_reported():
    frame = customers(50)
    raw = raw_of(frame, frame.iloc[:, ::-1].rename(columns=str.upper).assign(note="x"))
    assert_frame_equal(raw.given_test.frame, raw.table.frame)
    assert raw.given_test.notes.extra == ["note"]


def test_an_absent_column_is_named_unless_it_is_not_needed():
    frame = customers(50).assign(day=pd.Timestamp("2024"))
    with pytest.raises(InputError, match="test: The table lacks the column 'age'"):
        raw_of(frame, frame.drop(columns="age"))
    raw = raw_of(frame, frame[["y"]], ignore=list(frame.columns.drop("y")))
    assert raw.given_test.frame.drop(columns="y").isna().all(axis=None)
    assert raw.given_test.frame.dtypes.astype(str).equals(raw.table.frame.dtypes.astype(str))


def test_a_typed_table_is_typed_again_unchanged():
    raw = raw_of(customers(50).assign(id=range(50), day=pd.Timestamp("2024"), blank=None))
    part = raw.table.frame.iloc[::-1]
    assert_frame_equal(raw.schema.apply(part).frame, part)


def test_the_test_table_does_not_change_the_schema():
    frame = customers(50)
    raw = raw_of(frame, frame.assign(age="old"))
    assert raw.schema == raw_of(frame).schema
    assert len(raw.given_test.notes.unreadable["age"]) == 50


@pytest.mark.parametrize(
    ("first", "second", "value"),
    [
        ("x;y\n1,5;a\n2,5;b", "x;y\n1.234;a", 1234),
        ("x;y\n1,5;a\n2,5;b", "x,y\n1.25,a", 1.25),
        ("x,y\n0.5,a\n0.25,b", "x\n12%", 0.12),
        ("x,y\n50,a\n25,b", "x\n12%", 12),
        ("x,y\n$50,a\n$25,b", "x\n€12", None),
        ("x,y\n5 kg,a\n6 kg,b", "x\n12", 12),
        ("x,y\n5 kg,a\n6 kg,b", "x\n12 lb", None),
        ("x,y\n50,a\n25,b", "x\n12:30", None),
        ("x,y\n042.0,a\n250.10,b", "x\n42", "042.0"),
        ("x,y\nTRUE,a\nmaybe,b", "x\nTrue", "TRUE"),
        ("x,y\n1.5,a\n2,b", "x;y\n1,25;a", 1.25),
        ("x,y\n25/12/2024,a\n26/12/2024,b", "x\n01/02/2024", pd.Timestamp("2024-02-01")),
        ("x,y\nyes,a\nno,b", "x\n1", 1),
        ("x,y\n1,a\n0,b", "x\nTRUE", 1),
        ("x,y\n01234,a\n90210,b", "x\n501", "00501"),
        ("x,y\nA1,a\n7,b", "x\n7", "7"),
        ("x,z,y\nNA,1,a\nUS,2,b", "x,z\nNA,NA", "NA"),
        ("x,z,y\nNA,NA,a\nmale,2,b", "x,z\nNA,1", None),
    ],
)
def test_one_row_is_read_as_the_first_table_was(later, first, second, value):
    assert listed(later(first, second)["x"]) == [value]


def test_a_later_file_in_another_dialect_is_not_guessed_at(later):
    with pytest.raises(InputError, match="decimal"):
        later("x,y\n1.5,a\n2,b", "x;y\n1,234;a")
    with pytest.raises(InputError, match="decimal"):
        later("x;y\n1,5;a\n2,5;b", "x,y\n1.234,a")
    with pytest.raises(InputError, match="day_first"):
        later("x,y\n2024-01-01,a\n2024-01-02,b", "x\n01/02/2024")
    assert later("x,y\n1.5,a\n2,b", "x;y\n1,234;a", decimal=",")["x"][0] == 1.234


def test_labels_are_spelled_as_in_the_first_table():
    frame = pd.DataFrame({"x": [1.5, 2], "y": ["TRUE", "FALSE"]})
    for y in ([True, False], [1.0, 0.0], ["yes", "no"]):
        assert raw_of(frame, frame.assign(y=y)).given_test.frame["y"].tolist() == ["TRUE", "FALSE"]


def test_settings_that_suit_only_the_source_give_way(later):
    options = {
        "sheet": "2024",
        "query": "SELECT 1",
        "url_env": "UNSET",
        "delimiter": "|",
        "encoding": "cp1251",
    }
    assert later("x,y\né,a\nb,b", "x,y\né,a", header="absent", **options)["x"].tolist() == ["é"]


def test_a_dataframe_and_its_typed_table_never_change_each_other():
    frame = customers(50).set_axis(np.arange(50)[::-1])
    frame.iloc[0, 1] = np.inf
    before = frame.copy()
    table = raw_of(frame).table.frame
    table.loc[1, ["age", "income", "visits"]] = 0.0
    assert_frame_equal(frame, before)
    frame.iloc[2, 2] = 0.0
    assert table["height"][2] == before["height"].iloc[2]
