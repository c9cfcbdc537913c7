"""Writing tables: exact, whole or not at all, and with no formulas."""

import csv
import datetime

import openpyxl
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from data_quality_project import InputError
from data_quality_project.io.writing import write_table
from tests.io.saving import frame_of
from tests.tables import customers

FORMULAS = ["=1+1", "+A1", "-A1", "@SUM(A1)", " =1", "\t=1", "-1+2"]
TEXTS = [*FORMULAS, "{=1+1}", "a\r=1"]
RISKY = pd.DataFrame({"=name": TEXTS, "number": -1.5, "cell": "-7", "kind": pd.Categorical(TEXTS)})


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".parquet", ".xlsx"])
def test_a_written_table_reads_back_the_same(suffix, tmp_path):
    frame = customers(30).assign(
        postcode="00501",
        long=[str(10**20 + n) for n in range(30)],
        at=pd.date_range("2024", periods=30, freq="h", tz="Asia/Tokyo"),
        mixed=[datetime.date(2024, 1, 1), datetime.datetime(2024, 1, 1, 9), None] * 10,
        either=[1, "a", None] * 10,
        region=lambda frame: frame["region"].astype("category"),
    )
    write_table(frame, tmp_path / f"out{suffix}")
    assert_frame_equal(frame_of(tmp_path / f"out{suffix}"), frame_of(frame))


@pytest.mark.parametrize(("suffix", "delimiter"), [(".csv", ","), (".tsv", "\t")])
def test_delimited_text_is_never_a_formula_and_negative_numbers_stay(suffix, delimiter, tmp_path):
    write_table(RISKY, tmp_path / f"out{suffix}")
    with (tmp_path / f"out{suffix}").open(newline="") as file:
        header, *rows = csv.reader(file, delimiter=delimiter)
    safe = [f"'{text}" if text in FORMULAS else text for text in TEXTS]
    assert header[0] == "'=name"
    assert rows == [[text, "-1.5", "-7", text] for text in safe]


def test_a_workbook_holds_text_as_text_and_numbers_as_numbers(tmp_path):
    write_table(RISKY, tmp_path / "out.xlsx")
    header, *rows = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert {cell.data_type for cell in header} == {"s"}
    assert {tuple(cell.data_type for cell in row) for row in rows} == {("s", "n", "n", "s")}
    assert [cell.value for cell in rows[0]] == ["=1+1", -1.5, -7, "=1+1"]


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (path := tmp_path / "out.xlsx").write_text("old")
    with pytest.raises(InputError, match="than Excel holds"):
        write_table(pd.DataFrame({"x": ["a" * 40_000]}), path)
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_an_unknown_suffix_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"\.csv, \.tsv, \.parquet, \.xlsx"):
        write_table(RISKY, tmp_path / "out.doc")


def test_what_excel_cannot_hold_is_written_as_text(tmp_path):
    days = [datetime.datetime(*day) for day in [(1850, 6, 1), (1899, 12, 31, 9), (1900, 1, 1), (2024, 1, 1)]]
    frame = pd.DataFrame({"day": days, "x": [float("inf"), float("-inf"), 1.5, 2], "y": [0, 1, 0, 1]})
    write_table(frame, tmp_path / "out.xlsx")
    _, *rows = openpyxl.load_workbook(tmp_path / "out.xlsx").active.values
    assert [row[:2] for row in rows] == [
        ("1850-06-01", "inf"),
        ("1899-12-31 09:00:00", "-inf"),
        ("1900-01-01", 1.5),
        (days[3], 2),
    ]
    assert frame_of(tmp_path / "out.xlsx").day.tolist() == days
