"""Headers that are absent or doubled, and what a workbook shows but does not hold."""

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from data_quality_project import InputError
from tests.io.saving import frame_of, listed, raw_of
from tests.tables import customers

FRAME, RNG = customers(60), np.random.default_rng(0)


@pytest.mark.parametrize(
    "columns", [list(FRAME), ["age", "height"], ["region", "member", "y"], ["age", "y"]], ids=" ".join
)
@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_table_without_a_header_is_refused(tmp_path, columns, suffix):
    path, frame = tmp_path / f"t.{suffix}", FRAME[columns]
    (frame.to_csv if suffix == "csv" else frame.to_excel)(path, index=False, header=False)
    with pytest.raises(InputError, match="no header"):
        raw_of(path, target=str(frame.iloc[0, -1]))


@pytest.mark.parametrize(
    "names",
    [
        [0, 1, 2, 3],
        [1990, 1991, 1992, 1994, 1995, 1996],
        [2019, 2020, 2021, "y"],
        [902.5, 901, 900, "y"],
        [70_412, 5, 9_981, "y"],
    ],
    ids=str,
)
def test_numbers_may_be_names(tmp_path, names):
    frame = pd.DataFrame(RNG.uniform(0, 3000, (60, len(names))).round(1), columns=names)
    frame.to_csv(tmp_path / "t.csv", index=False)
    assert len(frame_of(tmp_path / "t.csv", target=str(names[-1]))) == 60


@pytest.mark.parametrize(
    "header",
    [
        "1 Mo,3 Mo,1 Yr",
        "0-14,15-24,65+",
        "2020-01-01,2020-02-01,2020-03-01",
        "00:00,01:00,02:00",
        "25%,50%,75%",
    ],
)
def test_names_may_hold_digits(tmp_path, header):
    pd.DataFrame(RNG.random((60, 4)), columns=[*header.split(","), "y"]).to_csv(
        tmp_path / "t.csv", index=False
    )
    assert len(frame_of(tmp_path / "t.csv")) == 60


def test_the_study_can_vouch_for_a_header(tmp_path):
    (tmp_path / "t.csv").write_text("male,smoker\n" + "male,smoker\nfemale,no\nmale,no\nfemale,smoker\n" * 5)
    assert list(frame_of(tmp_path / "t.csv", target="smoker", read={"header": "male"})) == ["male", "smoker"]
    with pytest.raises(InputError, match=r"read\.header.*'age'"):
        raw_of(tmp_path / "t.csv", target="smoker", read={"header": "age"})


@pytest.mark.parametrize("columns", [list(FRAME), ["region", "member", "y"]], ids=["mixed", "words"])
@pytest.mark.parametrize("further", [1, 2])
def test_further_header_rows_are_no_data(tmp_path, columns, further):
    header, _, body = FRAME[columns].to_csv(index=False).partition("\n")
    rows = "".join(",".join(f"About the {name} ({n})" for name in columns) + "\n" for n in range(further))
    (tmp_path / "t.csv").write_text(f"{header}\n{rows}{body}{header}\n{rows}{body}")
    table = raw_of(tmp_path / "t.csv").table
    assert_frame_equal(table.frame, frame_of(pd.concat([FRAME[columns]] * 2)))
    assert table.notes.how["rows of further names or units left out"] == str(2 * further)


def test_a_first_row_with_bad_cells_is_data(tmp_path):
    frame = FRAME.astype(object)
    frame.loc[0, ["age", "income", "height"]] = "refused"
    frame.to_csv(tmp_path / "t.csv", index=False)
    assert len(frame_of(tmp_path / "t.csv")) == 60


@pytest.mark.parametrize("first", ["unknown,unknown,east,Yes", "abc,abc,east,Yes"])
def test_a_first_row_that_is_odd_all_through_is_data(tmp_path, first):
    (tmp_path / "t.csv").write_text(
        FRAME[["age", "height", "region", "y"]].to_csv(index=False).replace("\n", f"\n{first}\n", 1)
    )
    assert len(frame_of(tmp_path / "t.csv")) == 61


@pytest.mark.parametrize("units", [",-,-,,,", "-,$,cm,-,,", "---,---,---,---,---,---"])
def test_a_row_of_units_or_dashes_is_no_data(tmp_path, units):
    (tmp_path / "t.csv").write_text(FRAME.to_csv(index=False).replace("\n", f"\n{units},\n", 1))
    assert_frame_equal(frame_of(tmp_path / "t.csv"), frame_of(FRAME))


def workbook(path, rows, formats=(), merged=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells, form in dict(formats).items():
        for (cell,) in book.active[cells]:
            cell.number_format = form
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(path)
    return path


@pytest.mark.parametrize(
    ("form", "read"), [("0%", [7, 112.5]), ("0.0 %", [7, 112.5]), ('0.00"%"', [0.07, 1.125])]
)
def test_percent_cells_are_read_as_they_show(tmp_path, form, read):
    rows = [[], [None, "x", "y"], [None, 0.07, "a"], [None, 1.125, "b"]]
    path = workbook(tmp_path / "t.xlsx", rows, {"B3:B4": form})
    assert listed(frame_of(path, read={"decimal": ","})["x"]) == read


@pytest.mark.parametrize(("formatted", "read"), [("A2:A2", [0.5, 0.25, 1.5]), ("A2:A3", [50, 25, 150])])
def test_a_column_that_is_partly_formatted_has_one_scale(tmp_path, formatted, read):
    rows = [["x", "y"], [0.5, "a"], [0.25, "b"], [1.5, "a"]]
    assert listed(frame_of(workbook(tmp_path / "t.xlsx", rows, {formatted: "0%"}))["x"]) == read


def test_a_later_table_has_the_scale_that_training_had(tmp_path):
    book = workbook(tmp_path / "t.xlsx", [["x", "y"], [0.07, "a"], [0.5, "b"]], {"A2:A3": "0%"})
    fractions, text = (
        pd.read_excel(book, engine="openpyxl"),
        pd.DataFrame({"x": ["7%", "50%"], "y": ["a", "b"]}),
    )
    for first, second in [
        (book, fractions),
        (book, text),
        (text, book),
        (fractions, book),
        (fractions, text),
    ]:
        raw = raw_of(first, second)
        assert_frame_equal(raw.given_test.frame, raw.table.frame)


def test_merged_cells_share_their_value(tmp_path):
    rows = [
        ["Sales by shop"],
        ["shop", "spring", "autumn", "y"],
        ["north", 1, 2, "a"],
        [None, 3, None, "b"],
        ["south", 5, 6, "a"],
    ]
    table = raw_of(workbook(tmp_path / "t.xlsx", rows, merged=["A1:D1", "A3:A4", "B4:C4"])).table
    assert table.frame.iloc[1].tolist() == ["north", 3, 3, "b"]
    assert table.notes.how["merged ranges, whose cells share a value"] == "2"
