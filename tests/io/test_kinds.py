"""Column kinds, the values that cells are read as, and the task."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from data_quality_project import InputError
from tests.io.saving import column_of, listed, raw_of

RNG, N = np.random.default_rng(0), 300
KINDS = {
    "row counter": ("n", RNG.permutation(N), "identifier"),
    "counter with holes": ("x", 5000 + RNG.choice(400, N, replace=False), "identifier"),
    "integer id by name": ("CustomerID", RNG.choice(10**6, N, replace=False), "identifier"),
    "account numbers": ("x", RNG.integers(10**11, 10**12, N), "identifier"),
    "64-bit ids": ("x", RNG.integers(2**60, 2**62, N), "identifier"),
    "codes longer than any float": ("x", [str(10**400 + n) for n in range(N)], "identifier"),
    "unique codes": ("x", [f"A-{n}" for n in range(N)], "identifier"),
    "unique whole prices": ("price", 1000 + RNG.permutation(N), "number"),
    "unique whole measures": ("x", RNG.choice(10**5, N, replace=False), "number"),
    "a few consecutive measures": ("x", RNG.permutation(11) + 4, "number"),
    "years": ("year", 1700 + np.arange(N), "number"),
    "Unix seconds": ("x", RNG.integers(16 * 10**8, 17 * 10**8, N), "number"),
    "huge measures": ("x", RNG.random(N) * 1e22, "number"),
    "repeating subject number": ("patient_id", np.arange(N) // 3, "number"),
    "repeating subject code": ("patient_id", [f"P{n // 2}" for n in range(N)], "category"),
    "mostly numeric codes": (
        "x",
        [f"V{n % 9}" if n % 20 == 0 else str(100 + n % 70) for n in range(N)],
        "category",
    ),
    "a top class with a sign": ("x", np.resize(["0", "1", "2", "3+"], N), "category"),
    "seasons": ("x", [f"{2005 + n % 14}-{6 + n % 14:02}" for n in range(N)], "category"),
    "month names": ("x", np.resize(["May", "June"], N), "category"),
    "one letter": ("x", ["F"] * N, "category"),
    "None as an answer": ("x", np.resize(["None", "Yes"], N), "category"),
    "prose": ("x", [f"the parcel came {n} days late" for n in range(N)], "text"),
    "prose without spaces": ("x", [f"包裹晚了{n}天才送到我们家里" for n in range(N)], "text"),
    "long labels": ("x", np.resize(["agree a great deal", "do not agree at all"], N), "category"),
    "compact dates": ("x", pd.date_range("2020", periods=N).strftime("%Y%m%d").astype(int), "date"),
    "durations": ("x", pd.to_timedelta(RNG.integers(10**6, size=N), "s"), "number"),
    "lap times": ("x", [f"00:{n // 60:02}:{n % 60:02}" for n in range(N)], "number"),
    "whole numbers with a unit": ("x", [f"{n} km" for n in range(N)], "number"),
    "a multiplier on some": ("x", np.resize(["5k", "12k", "800"], N), "category"),
    "sizes in several units": ("x", np.resize(["5 kg", "300 g", "2 l"], N), "category"),
    "networks": ("x", np.resize(["2G", "3G", "4G", "5G"], N), "category"),
    "many ordinals": ("x", np.resize(["1st", "2nd", *(f"{n}th" for n in range(4, 21))], N), "category"),
    "serial days under the name": ("Order Date", 45000 + np.arange(N) % 90, "date"),
    "ordinals": ("x", np.resize(["1st", "2nd", "3rd"], N), "category"),
    "sort codes": (
        "x",
        np.resize(["20-10-53", "30-12-11", "09-01-28", "40-47-84", "11-06-09"], N),
        "category",
    ),
    "sort codes that pass for dates": ("x", np.resize(["20-10-53", "30-12-11", "09-01-28"], N), "category"),
    "versions": ("x", np.resize(["10.12.14", "11.02.05", "12.01.77"], N), "category"),
    "dates with short years": ("x", pd.date_range("2020", periods=N).strftime("%d-%m-%y"), "date"),
    "three letters": ("x", np.resize(["T", "F", "N"], N), "category"),
    "words beside bits": ("x", np.resize(["True", "0", "1", "False"], N), "boolean"),
    "a counter with one outlier": ("x", [*range(N - 1), 999_999], "identifier"),
    "one padded measure": ("x", ["050", *(str(100 + n % 90) for n in range(N - 1))], "number"),
    "compact dates with a zero": ("x", [0, *(20200101 + n % 28 for n in range(N - 1))], "date"),
    "blank": ("x", [np.nan] * N, "category"),
}


@pytest.mark.slow
@pytest.mark.parametrize("case", KINDS)
def test_a_column_has_the_same_kind_and_values_in_a_frame_and_its_files(case, tmp_path):
    name, cells, kind = KINDS[case]
    frame = pd.DataFrame({name: cells, "y": np.arange(len(cells)) % 2})
    frame.to_csv(tmp_path / "t.csv", index=False)
    frame.to_parquet(tmp_path / "t.parquet")
    raws = [raw_of(source) for source in (frame, tmp_path / "t.csv", tmp_path / "t.parquet")]
    assert [raw.schema.kind(name) for raw in raws] == [kind] * 3
    assert raws[0].table.frame.equals(raws[1].table.frame) and raws[0].table.frame.equals(raws[2].table.frame)


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,234", "950", "12,000.5"], [1234, 950, 12000.5]),
        (["1.234", "950", "12.000,5", "7,5"], [1234, 950, 12000.5, 7.5]),
        (["1,234", "52,000"], [1234, 52000]),
        (["1.234", "52.125"], [1.234, 52.125]),
        (["0,125", "0,5", "1,250"], [0.125, 0.5, 1.25]),
        (["1\u202f234,5", "\u22127"], [1234.5, -7]),
        (["12,34,567", "1e3"], [1234567, 1000]),
        (["($1,200.50)", "-$3", "$-4"], [-1200.5, -3, -4]),
        (["12%", "7.5 %"], [12, 7.5]),
        (["5.2 kg", "6 KG", "7kg", "8"], [5.2, 6, 7, 8]),
        (["1 lb", "2,5 lbs", "3,5 lbs"], [1, 2.5, 3.5]),
        (["-3 °C", "21.5°C"], [-3, 21.5]),
        (["$5", "7 USD", "US$ 9"], [5, 7, 9]),
        (["00:12:34", "1:00:00.5", "-0:00:07", "13:05", "1:05 pm"], [754, 3600.5, -7, 47100, 47100]),
        (["5:12", "12:30", "20:00", "1:01:40"], [312, 750, 1200, 3700]),
        (["1 day, 5:01:07", "13.5 days", "1h 4m", "0"], [104467, 1166400, 3840, 0]),
        (["127.69-", "5", "Rs. 1,200.5"], [-127.69, 5, 1200.5]),
        (["260 sq ft", "31.5 sq ft"], [260, 31.5]),
        (["45:10", "59:30", "1:02:10"], [2710, 3570, 3730]),
        ([datetime.time(0, 12, 34), datetime.timedelta(days=1, seconds=5)], [754, 86405]),
        ([Decimal("1.50"), None, Decimal(2)], [1.5, None, 2]),
    ],
)
def test_numbers_as_people_write_them(cells, numbers):
    assert column_of(cells)[:2] == ("number", numbers)


@pytest.mark.parametrize(
    ("cell", "instant"),
    [
        ("2024-03-31T02:30:00+02:00", "2024-03-31 00:30"),
        ("2024-03-31 02:30:00.123456789 UTC", "2024-03-31 02:30:00.123456"),
        ("Sun, 31 Mar 2024 02:30:00 -0500", "2024-03-31 07:30"),
        ("2024/3/5", "2024-03-05"),
        ("5.3.2024", "2024-03-05"),
        ("3/25/99 1:05 pm", "1999-03-25 13:05"),
        ("25-Mar-24", "2024-03-25"),
        ("March 5th, 2024", "2024-03-05"),
        ("Mar 2024", "2024-03-01"),
        ("9999-12-31", "9999-12-31"),
        (datetime.date(2024, 3, 5), "2024-03-05"),
        (pd.Timestamp("2024-03-05 12:00", tz="Asia/Tokyo"), "2024-03-05 03:00"),
    ],
)
def test_dates_as_people_write_them(cell, instant):
    assert column_of([cell, None, cell])[:2] == ("date", [pd.Timestamp(instant), None, pd.Timestamp(instant)])


@pytest.mark.parametrize("form", ["%d/%m/%y", "%d-%b-%y"])
@pytest.mark.parametrize(("first", "last"), [(1931, 2004), (1940, 1966), (1995, 2024), (2020, 2055)])
def test_two_digit_years_stay_together(form, first, last):
    days = pd.date_range(str(first), str(last), periods=200).normalize()
    assert column_of(days.strftime(form))[1] == days.tolist()


def test_short_dates_that_may_lead_with_the_year_are_refused():
    with pytest.raises(InputError, match="year first"):
        column_of(pd.date_range("2023", periods=300).strftime("%y-%m-%d"))


def test_offsets_may_differ_within_a_column():
    _, instants, _ = column_of(["2024-01-01 12:00+01:00", "2024-01-01 13:00+02:00", "2024-01-01 11:00Z"])
    assert set(instants) == {pd.Timestamp("2024-01-01 11:00")}


def test_day_and_month_order_is_never_guessed():
    cells = ["01/02/2024", "03/04/2024"]
    with pytest.raises(InputError, match=r"'x'.*'01/02/2024'.*day_first"):
        column_of(cells)
    with pytest.raises(InputError, match="day_first"):
        column_of([*cells, "13/01/2024", "01/13/2024"])
    assert column_of(cells, read={"day_first": True})[1][0] == pd.Timestamp("2024-02-01")
    assert column_of(cells, read={"day_first": False})[1][0] == pd.Timestamp("2024-01-02")
    assert column_of(cells, ignore=["x"])[0] == "date"
    beside = pd.DataFrame({"x": cells, "plain": ["25/12/2024"] * 2, "y": [0, 1]})
    assert raw_of(beside).table.frame["x"][0] == pd.Timestamp("2024-02-01")


@pytest.mark.parametrize(
    ("sound", "odd"),
    [
        ("{} days", "45"),
        ("{} MW", "7 mW"),
        ("{}.5", "about 7"),
        ("${}", "€7"),
        ("{}", "#DIV/0!"),
        ("20{:02}-01-01", "2023-02-30"),
    ],
)
def test_a_cell_that_cannot_be_read_is_reported(sound, odd):
    _, values, notes = column_of([sound.format(n) for n in range(15)] + [odd], name="age")
    assert values[15] is None
    assert notes.unreadable == {"age": {15: odd}}
    assert notes.missing["age"] == 1


def test_na_among_words_is_missing_where_the_table_writes_missing_values_so():
    frame = pd.DataFrame({"sex": ["male", "NA", "female"], "mass": ["3.5", "4", "5"], "y": ["a", "b", "NA"]})
    assert listed(raw_of(frame).table.frame["sex"]) == ["male", "NA", "female"]
    typed = raw_of(frame.assign(mass=["3.5", "NA", "5"])).table.frame
    assert listed(typed["sex"]) == ["male", None, "female"]
    assert listed(typed["y"]) == ["a", "b", None]


def test_words_that_look_the_same_are_the_same():
    assert set(column_of(["café au lait", "cafe\u0301 au lait", "café\u00a0au lait"])[1]) == {"café au lait"}


def test_the_study_can_name_further_missing_values():
    assert column_of([1.5, -999, 2], read={"missing": [-999]})[1] == [1.5, None, 2]
    assert column_of(["1,5", "-999,0", "2"], read={"missing": [-999]})[1] == [1.5, None, 2]
    assert column_of(["a", "refused", "b"], read={"missing": {"X": "refused"}})[1] == ["a", None, "b"]
    for cells in (["01/01/1900", "25/12/2024"], pd.to_datetime(["1900-01-01", "2024-12-25"])):
        assert column_of(cells, read={"missing": ["1900-01-01"]})[1] == [None, pd.Timestamp("2024-12-25")]
    with pytest.raises(InputError, match=r"read\.missing.*'z'"):
        column_of([1, 2], read={"missing": {"z": [1]}})


def test_declared_kinds_win():
    assert column_of([1.0, 2.0, None], kinds={"x": "category"})[:2] == ("category", ["1", "2", None])
    assert column_of(["007", "010"], kinds={"x": "number"})[:2] == ("number", [7, 10])
    assert column_of([45294.5, 45295], kinds={"x": "date"})[1][0] == pd.Timestamp("2024-01-03 12:00")
    with pytest.raises(InputError, match="no cell of 'x' can be read as a number"):
        column_of(["a", "b"], kinds={"x": "number"})


@pytest.mark.parametrize("role", ["id", "group"])
def test_the_id_and_the_group_stay_exact(role, tmp_path):
    codes = [2**53 + 1, 2**53 + 2, None, 7, 8, 9]
    frame = pd.DataFrame({"x": pd.array(codes, "Int64"), "y": [0, 1] * 3})
    frame.to_csv(tmp_path / "t.csv", index=False)
    frame.to_parquet(tmp_path / "t.parquet")
    frame.to_json(tmp_path / "t.jsonl", orient="records", lines=True)
    for source in (frame, *tmp_path.iterdir()):
        assert listed(raw_of(source, **{role: "x"}).table.frame["x"]) == [
            code and str(code) for code in codes
        ]
