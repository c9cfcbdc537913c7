"""Each kind of source, what is refused and how, and the limits."""

import gzip
import zipfile

import openpyxl
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from data_quality_project import InputError, Study
from data_quality_project.config.reading import ReadOptions
from data_quality_project.io.reading import source_version
from data_quality_project.io.sources.limits import MAX_CELL_CHARACTERS, MAX_COLUMNS
from tests.io.saving import frame_of, listed, raw_of
from tests.tables import customers

RUSSIAN = ["Привет мир", "Добрый вечер всем"]
FRAME = customers(60).assign(day=pd.date_range("2024", periods=60, freq="12h"))


@pytest.fixture
def read(tmp_path):
    def table_of(content, name="t.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return raw_of(tmp_path / name, read=options).table

    return table_of


@pytest.mark.parametrize(
    "name", ["t.csv.gz", "t.csv.bz2", "t.csv.xz", "t.zip", "t.jsonl", "t.json", "t.xlsx"]
)
def test_a_file_reads_as_its_dataframe(name, tmp_path):
    path = tmp_path / name
    if "json" in name:
        FRAME.to_json(path, orient="records", lines=name == "t.jsonl", date_format="iso")
    else:
        (FRAME.to_excel if name == "t.xlsx" else FRAME.to_csv)(path, index=False)
    assert_frame_equal(frame_of(path), frame_of(FRAME))


def test_a_named_index_is_a_column_and_an_unnamed_one_is_not(tmp_path):
    for frame in (FRAME.set_index("day"), FRAME.set_axis(range(100, 40, -1))):
        frame.to_parquet(tmp_path / "t.parquet")
        for source in (frame, tmp_path / "t.parquet"):
            assert_frame_equal(frame_of(source), frame_of(FRAME), check_like=True)


def test_nested_and_binary_cells_are_read_as_text(tmp_path):
    pd.DataFrame({"tags": [["a"], []] * 50, "blob": b"x", "y": [0, 1] * 50}).to_parquet(
        tmp_path / "t.parquet"
    )
    assert frame_of(tmp_path / "t.parquet").iloc[0].tolist() == ["['a']", "x", "0"]


def test_half_an_emoji_in_json_is_kept_as_its_escape(read):
    assert read(r'{"a": "cut \ud83d", "y": 0}').frame["a"][0] == r"cut \ud83d"


def test_a_partitioned_folder_and_a_glob(tmp_path):
    FRAME.to_parquet(tmp_path / "parts", partition_cols=["region"], index=False)
    (tmp_path / "parts" / "_SUCCESS").touch()
    for source in (tmp_path / "parts", tmp_path / "parts" / "*" / "*.parquet"):
        frame = frame_of(source).sort_values("day", ignore_index=True)
        assert_frame_equal(frame, frame_of(FRAME), check_like=True)


def test_the_files_of_a_folder_must_share_their_columns(tmp_path):
    FRAME.to_csv(tmp_path / "a.csv", index=False)
    FRAME.drop(columns="age").to_csv(tmp_path / "b.csv", index=False)
    with pytest.raises(InputError, match=r"b\.csv and .*a\.csv.*age"):
        raw_of(tmp_path)


@pytest.mark.parametrize("source", ["a.csv", ".", "*.csv"])
def test_the_version_changes_with_the_files_and_only_then(source, tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n1,2\n")
    before = source_version(source, ReadOptions(), tmp_path)
    (tmp_path / "study.yaml").write_text("target: y")
    assert source_version(source, ReadOptions(), tmp_path) == before
    (tmp_path / "a.csv").write_text("x,y\n1,2\n3,4\n")
    assert source_version(source, ReadOptions(), tmp_path) != before


def test_a_workbook_with_several_sheets_needs_one_named(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "t.xlsx") as book:
        FRAME.head(5).to_excel(book, sheet_name="Sample", index=False)
        FRAME.to_excel(book, sheet_name="2024", index=False, startrow=3, startcol=2)
    with pytest.raises(InputError, match=r"'Sample', '2024'.*sheet"):
        raw_of(path)
    with pytest.raises(InputError, match="Did you mean 'Sample'"):
        raw_of(path, read={"sheet": "Sampel"})
    assert_frame_equal(frame_of(path, read={"sheet": 2024}), frame_of(FRAME))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("a,a,y\n1,2,3\n", r"repeats the name 'a'.*repeated_names"),
        ('Title\n\na,b,y\n1,"two\nlines",0\n1,2\n3,4,1\n', r"line 6 has 2 cells.*ragged_rows"),
        ("a,b,y\n1,2,3,4\n1,2,0\n3,4,1\n", r"line 2 has 4 cells.*ragged_rows"),
        ("a,b,y\n1,2,3,4\n5,6,7,8\n", r"line 2 has 4 cells"),
        ('a,y,b\n1,0,x\n2,1,"open\n3,0,z\n', "quote on line 3"),
        ("a;y\n1,234;0\n2,500;1\n", r"'a'.*'1,234'.*decimal"),
        ("a,y\n{},0\n{},1\n".format(*RUSSIAN).encode("cp1251"), "encoding"),
        ('{"a": 1, "y": 0}\n{"a": \n', "Line 2 is not valid JSON"),
        (gzip.compress(b"a,y\n1,2\n" * 99)[:-9], "cannot be read"),
        (b"PAR1\x15 and no more", "cannot be read"),
        (b"PK\x03\x04 and no more", "not a readable workbook"),
        (bytes(range(256)) * 9, "not a text table"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_a_refusal_names_its_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_each_setting_settles_its_doubt(read):
    assert list(read("a,a,a_2,y\n1,2,3,4\n", repeated_names="number").frame) == ["a", "a_3", "a_2", "y"]
    assert read("a;y\n1,234;0\n", decimal=",").frame["a"][0] == 1.234
    assert read("a;y\n1,234;0\n", decimal=".").frame["a"][0] == 1234
    assert read("a,y\nŁódź,0\n".encode("cp1250"), encoding="cp1250").frame["a"][0] == "Łódź"
    assert read("a  y\n1  0\n", delimiter=" ").frame["a"][0] == 1
    assert read("Made,today\na,y\n1,0\n", header="y").frame["a"][0] == 1
    skipped, padded = (read("y,a\n0,1\n1\n1,3\n", ragged_rows=way) for way in ("skip", "pad"))
    assert (listed(skipped.frame["a"]), listed(padded.frame["a"])) == ([1, 3], [1, None, 3])
    assert skipped.notes.how["ragged lines (skip)"] == "3"


def test_what_is_left_out_as_layout_is_reported(read):
    table = read("Sales\n,name,mass,y\n,,(kg),(label)\n0,a,1.5,0\n,,,\n,name,mass,y\n1,b,2,1\n,Total,3.5,\n")
    assert table.frame.to_numpy().tolist() == [["a", 1.5, "0"], ["b", 2, "1"]]
    assert table.notes.how == {
        "format": "CSV",
        "encoding": "utf-8",
        "delimiter": ",",
        "rows above the header": "1",
        "empty rows left out": "1",
        "repeated header rows left out": "1",
        "total row left out": "1",
        "rows of further names or units left out": "1",
        "saved index left out": "Unnamed: 0",
    }


@pytest.mark.parametrize(
    ("content", "cells"),
    [
        ("a,y\n#1,0\n#2,1\n", ["#1", "#2"]),
        ("a,y\n'tis,0\ndogs',1\n", ["'tis", "dogs'"]),
        ('a,y\n5" nail,0\n6" nail,1\n', ['5" nail', '6" nail']),
        ("a,y\nx|y|z,0\np;q;r,1\n", ["x|y|z", "p;q;r"]),
        ('y, a\n0, "x, z"\n1, w\n', ["x, z", "w"]),
        ("a,y\nShell,5\nEni,7\nTotal,9\n", ["Shell", "Eni", "Total"]),
        ("a,y\n{},0\n{},1\n".format(*RUSSIAN), RUSSIAN),
        ("a,y\nSão Paulo,0\nNiño è qui,1\n".encode("cp1252"), ["São Paulo", "Niño è qui"]),
        ("a,y\nleft,0\nright,1\n".encode("utf-32"), ["left", "right"]),
    ],
    ids=range(9),
)
def test_cells_that_look_like_syntax_are_kept(read, content, cells):
    assert read(content).frame["a"].tolist() == cells


def test_a_missing_file_and_a_url_are_refused(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        raw_of(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="A URL cannot be a source") as refusal:
        raw_of("postgresql://me:secret@127.0.0.1/shop")
    assert "secret" not in str(refusal.value)


@pytest.mark.slow
def test_too_many_columns_and_too_long_a_cell_are_refused(read):
    with pytest.raises(InputError, match=f"limit is {MAX_COLUMNS:,}"):
        read(",".join(f"c{n}" for n in range(MAX_COLUMNS + 1)) + "\n")
    for length in (MAX_CELL_CHARACTERS + 1, 40 * MAX_CELL_CHARACTERS):
        with pytest.raises(InputError, match=f"limit of {MAX_CELL_CHARACTERS:,} characters"):
            read(f"a,y\nb,1\n{'x' * length},0\n")


def test_a_file_that_unpacks_to_far_more_than_its_size_is_refused(read, tmp_path):
    member = gzip.compress(b"1,0\n" * 2**22)
    with pytest.raises(InputError, match=r"limit of 256 MB.*max_unpacked_mb"):
        read(gzip.compress(b"a,y\n") + member * 40, "t.csv.gz")
    with zipfile.ZipFile(tmp_path / "t.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 2**21)
    with pytest.raises(InputError, match="limit of 1 MB"):
        raw_of(tmp_path / "t.xlsx", read={"max_unpacked_mb": 1})


def test_a_sheet_with_one_cell_in_its_far_corner_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "y", 1
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(InputError, match="larger than the limit"):
        raw_of(tmp_path / "t.xlsx")


def test_a_study_name_cannot_lead_outside_the_workspace():
    with pytest.raises(InputError, match="cannot name a study"):
        Study.of(source="t.csv", target="y", name="../up")
