"""A setting, or else the bulk of a column, settles `45,000` and `01/02/2024`. One odd cell never does."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from data_quality_project import InputError
from tests.io.saving import column_of, frame_of, listed, raw_of

AMOUNTS = list(range(40_000, 46_000, 100))
GROUPED = [f"{amount:,}" for amount in AMOUNTS]
DAYS = list(pd.date_range("2023", periods=60, freq="5D"))
EARLY = [day for day in DAYS if day.day <= 12]


def written(days, form="%d/%m/%Y"):
    return [day.strftime(form) for day in days]


@pytest.mark.parametrize(
    ("cells", "values", "odd", "read"),
    [
        (GROUPED, AMOUNTS, ["4,50"], {}),
        (GROUPED, AMOUNTS, ["4,50", "45,00", "1.234,5"], {}),
        (GROUPED, AMOUNTS, [f"{n},5" for n in range(12)], {"decimal": "."}),
        (GROUPED, [amount / 1000 for amount in AMOUNTS], ["4.5", "1,234,567"], {"decimal": ","}),
        ([f"{n},5" for n in range(60)], [n + 0.5 for n in range(60)], ["4.25"], {}),
        ([f"{n}.5" for n in range(60)], [n + 0.5 for n in range(60)], ["4,25", "12:30", "5 kg"], {}),
        (["45,000"] * 3 + ["800"] * 60, [45_000] * 3 + [800] * 60, ["4,50", "4,50"], {}),
        (written(DAYS), DAYS, ["04/25/2023"], {}),
        (written(DAYS), DAYS, ["12/31/9999"] * 5, {}),
        (written(EARLY), EARLY, ["04/25/2023", "04/26/2023"], {"day_first": True}),
        (written(DAYS, "%Y-%m-%d"), DAYS, ["03/04/2023"], {}),
    ],
)
def test_odd_cells_are_reported_and_change_no_other(cells, values, odd, read):
    _, found, notes = column_of(cells + odd, name="amount", read=read)
    assert found == values + [None] * len(odd)
    assert list(notes.unreadable["amount"].values()) == odd


@pytest.mark.parametrize(
    "cells",
    [
        [*written(EARLY), "25/04/2023"],
        written(DAYS[:30]) + written(DAYS[30:], "%m/%d/%Y"),
        GROUPED + [f"{n},5" for n in range(30)] + [f"{n}.5" for n in range(30)],
    ],
    ids=["one cell", "dates", "numbers"],
)
def test_a_column_that_stays_in_doubt_is_refused(cells):
    with pytest.raises(InputError, match=r"'x' is ambiguous.*`read:"):
        column_of(cells)


def test_cells_with_one_reading_each_may_mix_conventions():
    assert column_of(["1.5", "2,5", "3.5", "4,5"])[1] == [1.5, 2.5, 3.5, 4.5]


def test_fixed_decimals_show_their_mark_below_one():
    numbers = np.arange(990, 2000) / 1000
    assert column_of([f"{n:.3f}".replace(".", ",") for n in numbers])[1] == numbers.tolist()


@pytest.mark.parametrize("form", ["%d.%m.%Y", "%m.%d.%Y"])
def test_dotted_dates_follow_their_column(form):
    assert column_of(written(DAYS, form))[1] == DAYS
    assert column_of(written(EARLY, form), read={"day_first": form[1] == "d"})[1] == EARLY


def test_a_setting_that_a_column_contradicts_is_refused_and_may_be_given_by_column():
    frame = pd.DataFrame(
        {"price": ["1,125"] * 4, "lat": ["52.52", "48.1", "50.125", "9.75"], "y": [0, 1] * 2}
    )
    with pytest.raises(InputError, match=r"'lat' contradicts `read.decimal`"):
        raw_of(frame, read={"decimal": ","})
    assert frame_of(frame, read={"decimal": {"Price": ","}}).iloc[2].tolist() == [1.125, 50.125, "0"]
    with pytest.raises(InputError, match=r"read.decimal.*'prize'"):
        raw_of(frame, read={"decimal": {"prize": ","}})


@pytest.mark.parametrize("read", [{}, {"decimal": ","}])
@pytest.mark.parametrize(
    "cells",
    [[Decimal("1.125"), Decimal("2.250"), None], [1.125, 2.25, "n/a"], [1.125, Decimal("2.25"), "?"]],
    ids=["decimals", "beside text", "both"],
)
def test_numbers_that_have_a_type_are_not_parsed_again(cells, read):
    frame = pd.DataFrame(
        {"x": pd.Series(cells, dtype=object), "beside": ["1,5", "2,5", "3,5"], "y": [0, 1, 0]}
    )
    raw = raw_of(frame, frame, read=read)
    assert listed(raw.table.frame["x"]) == listed(raw.given_test.frame["x"]) == [1.125, 2.25, None]


def test_typed_numbers_and_dates_keep_their_values_beside_text_of_any_convention():
    assert column_of([1.125, "2,5", "3,5", "1.000"])[1] == [1.125, 2.5, 3.5, 1000]
    assert column_of([1.125, "a", "b", "a"])[1] == ["1.125", "a", "b", "a"]
    cells = [datetime.date(2024, 3, 5), "25/03/2024", "26/03/2024"]
    assert column_of(cells)[1][0] == pd.Timestamp("2024-03-05")


def test_parquet_decimals_keep_their_values(tmp_path):
    doses = pa.array([Decimal("1.125"), Decimal("2.250")], pa.decimal128(10, 3))
    pq.write_table(pa.table({"x": doses, "y": [0, 1]}), tmp_path / "t.parquet")
    assert frame_of(tmp_path / "t.parquet", read={"decimal": ","})["x"].tolist() == [1.125, 2.25]


def test_sparks_timestamps_keep_their_year(tmp_path):
    instants = [datetime.datetime(9999, 12, 31), datetime.datetime(1500, 1, 1)]
    table = pa.table({"x": instants, "y": [0, 1]})
    pq.write_table(table, tmp_path / "t.parquet", use_deprecated_int96_timestamps=True, store_schema=False)
    assert frame_of(tmp_path / "t.parquet")["x"].tolist() == instants


def later(first, second, **settings):
    tables = (pd.DataFrame({"x": cells, "y": np.arange(len(cells)) % 2}) for cells in (first, second))
    return listed(raw_of(*tables, **settings).given_test.frame["x"])


@pytest.mark.parametrize("read", [{}, {"day_first": True}])
def test_a_later_file_that_plainly_has_another_dialect_is_read_in_it(read):
    assert later(written(DAYS), written(DAYS, "%m/%d/%Y"), read=read) == DAYS


def test_a_later_file_that_may_have_another_dialect_is_refused():
    with pytest.raises(InputError, match="ambiguous"):
        later(GROUPED, GROUPED + [f"{n},25" for n in range(6)])


@pytest.mark.parametrize(
    ("first", "second", "odd", "read"),
    [
        (GROUPED, ["1,200", "1,050"] + ["800"] * 50, ["45,00", "4,50"], {}),
        (GROUPED, ["1,200", "1,050"], ["45,00", "4,50"], {"decimal": "."}),
        (written(DAYS), ["01/11/2023"] * 4, ["12/31/9999"] * 4, {}),
    ],
)
def test_a_few_odd_cells_are_no_dialect(first, second, odd, read):
    assert later(first, second + odd, read=read) == later(first, second, read=read) + [None] * len(odd)


def test_the_files_of_a_folder_may_differ_in_dialect(tmp_path):
    frame = pd.DataFrame({"x": np.arange(600) + 0.25, "dose": 1.125, "y": np.arange(600) % 2})
    frame[:580].to_csv(tmp_path / "a.csv", index=False)
    frame[580:].to_csv(tmp_path / "b.csv", index=False, sep=";", decimal=",")
    assert frame_of(tmp_path).equals(frame_of(frame))
