"""Small inputs that break similar tools."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

from data_quality_project import InputError, audit
from tests.tables import customers


def saved(frame, folder):
    frame.to_csv(folder / "table.csv", index=False)
    return folder / "table.csv"


def whole(result):
    return pd.concat([result.split.train.frame, result.split.test.frame]).sort_index()


def test_a_misspelt_ignored_column_is_named_with_the_nearest():
    with pytest.raises(InputError, match=r"'incme'.*'income'"):
        audit(customers(100), "y", ignore=["incme"])


def test_a_header_and_no_rows(tmp_path):
    with pytest.raises(InputError, match="no rows"):
        audit(saved(customers().head(0), tmp_path), "y")


def test_a_blank_column_is_named_and_the_run_goes_on(tmp_path):
    frame = customers(300)
    frame.insert(1, "blank", None)
    result = audit(saved(frame, tmp_path), "y")
    assert result["useless_columns"].columns == ["blank"]
    assert not result.stopped
    assert whole(result)["income"].equals(frame["income"])


def test_missing_equals_missing_in_a_duplicate(tmp_path):
    rng = np.random.default_rng(0)
    rows = [f"{rng.random() * 99:.5f},{rng.random():.5f},{n % 2}" for n in range(60)]
    (tmp_path / "table.csv").write_text("\n".join(["a,b,y", *rows, "1,,0", "1,,0"]))
    result = audit(tmp_path / "table.csv", "y")
    assert result["duplicate_rows"].status == "note" and result["duplicate_rows"].rows == 1
    assert set(result.rows("duplicate_rows").index.get_level_values("row")) <= {60, 61}


def test_duplicates_among_many_category_columns_take_little_memory():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.choice(list("abcdefghij"), (45, 12))).add_prefix("c").assign(y=np.arange(45) % 2)
    frame = pd.concat([frame, frame.head(5)])
    audit(frame, "y")  # imports are not part of the measure
    tracemalloc.start()
    result = audit(frame, "y")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result["duplicate_rows"].status == "warn"
    assert peak < 50 * 2**20


def test_missing_values_in_the_test_rows_alone_are_a_shift():
    test = customers(300, seed=1)
    test.loc[:119, "income"] = np.nan
    assert audit(customers(), "y", test=test)["missingness_shift"].columns == ["income"]


def test_infinities_are_counted_reported_and_missing(tmp_path):
    frame = customers(300)
    frame.loc[[3, 4], "age"] = [np.inf, -np.inf]
    for source in (frame, saved(frame, tmp_path)):
        result = audit(source, "y")
        assert result.split.notes["source"].infinite == {"age": 2}
        assert result.to_dict()["columns"]["age"] == {"kind": "number", "missing": 2}
        assert any("infinit" in finding.message and "age" in finding.columns for finding in result.findings)


@pytest.mark.parametrize(
    "twin",
    [
        lambda frame: frame.convert_dtypes(),
        lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
        lambda frame: frame.astype("category"),
        lambda frame: frame.astype(object),
    ],
    ids=["nullable", "arrow", "categorical", "object"],
)
def test_every_dtype_gives_the_result_of_its_plain_twin(twin):
    frame = customers(200).astype({"member": object}).assign(joined=pd.date_range("2020", periods=200))
    frame = frame.mask(np.random.default_rng(0).random(frame.shape) < 0.03)
    assert audit(twin(frame), "y").to_dict() == audit(frame, "y").to_dict()


def test_na_and_none_among_words_are_categories_and_among_numbers_are_missing(tmp_path):
    rng = np.random.default_rng(0)
    frame = customers(300).astype({"age": object})
    frame.loc[:3, "age"] = ["NA", "n/a", "?", "-"]
    frame["country"], frame["garage"] = (
        rng.choice(["NA", "US", "DE"], 300),
        rng.choice(["None", "Attached"], 300),
    )
    result = audit(saved(frame, tmp_path), "y")
    columns = result.to_dict()["columns"]
    assert columns["country"] == columns["garage"] == {"kind": "category", "missing": 0}
    assert columns["age"] == {"kind": "number", "missing": 4}
    assert not result.split.notes["source"].unreadable


def test_postcodes_keep_their_zeros(tmp_path):
    frame = customers(300).assign(postcode=np.resize(["01234", "00501", "90210"], 300))
    assert whole(audit(saved(frame, tmp_path), "y"))["postcode"].tolist() == frame["postcode"].tolist()


def test_rows_that_share_the_boundary_instant_stay_on_one_side():
    days = pd.date_range("2020", periods=300).to_series(index=range(300))
    days[220:270] = days[240]
    split = audit(customers(300).assign(day=days), "y", time="day").split
    assert split.train.frame["day"].max() < split.test.frame["day"].min()
    assert len(split.train) + len(split.test) == 300


def test_rows_with_no_target_are_counted_and_left_out(tmp_path):
    frame = customers(300)
    frame.loc[:6, "y"] = None
    result = audit(saved(frame, tmp_path), "y")
    assert result.to_dict()["split"]["left_out"] == {"no target": 7}
    assert whole(result).index.tolist() == list(range(7, 300))
