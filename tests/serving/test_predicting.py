"""A row's prediction depends on that row alone, and is the same from `dq predict` and `load_model`."""

import csv
import io
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from sklearn.base import is_classifier, is_regressor
from sklearn.metrics import accuracy_score, get_scorer, r2_score

from data_quality_project import InputError, load_model
from tests.tables import customers
from tests.workspaces import Shop


def spelled(rows, seed):
    """Every column is written in a way that other rows could put in doubt, and bears on `y`."""
    rng = np.random.default_rng(seed)
    values = rng.random((12, rows))
    days = [pd.Timestamp("2023") + pd.to_timedelta((365 * v).astype(int), "D") for v in values[:3]]

    def among(value, *choices):
        return np.array(choices)[(value * len(choices)).astype(int)]

    columns = {
        "joined": days[0].strftime("%d/%m/%Y"),
        "seen": days[1].strftime("%Y-%m-%d %H:%M"),
        "born": days[2].strftime("%d %b %y"),
        "income": [f"{10_000 + 80_000 * v:,.0f}" for v in values[3]],
        "dose": [f"{1 + v:.3f}" for v in values[4]],
        "fee": [f"€{500 * v:.2f}" for v in values[5]],
        "mass": [f"{90 * v:.1f} kg" for v in values[6]],
        "lap": [f"00:{59 * v:02.0f}:30" for v in values[7]],
        "city": among(values[8], "Łódź", "≥65", "NA", "Köln"),
        "postcode": among(values[9], "01234", "00501", "90210"),
        "code": among(values[10], "250.00", "042.0", "401.9"),
        "member": among(values[11], "0", "1"),
    }
    return pd.DataFrame(columns, dtype="str").assign(y=values.sum(axis=0) + rng.normal(0, 0.3, rows))


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    shop = Shop(tmp_path_factory.mktemp("released"), spelled(400, 0))
    shop.make()
    return shop, load_model("shop", shop.root)


def by_command(shop, data, out="out.csv"):
    (shop.root / "new.csv").write_bytes(data)
    answer = shop.dq("predict", "shop", "new.csv", "--out", out)
    assert answer.status == 0, answer.err
    return (pd.read_csv if out.endswith("csv") else pd.read_parquet)(shop.root / out), answer.err


def as_csv(rows):
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue().encode(errors="surrogateescape")


ODD = [
    *(
        "",
        "NA",
        "null",
        "?",
        "inf",
        "1e39",
        "yes",
        "Total",
        "kg",
        "45,00",
        "1.234,5",
        "1,234",
        "1.234",
        "7",
        "007",
    ),
    *("$5", "12%", "5 lb", "3 days", "12:30", "45294", "04/25/2023", "03/04/2023", "5.3.24", "Mar 5, 2024"),
    *("2024-01-01T00:00+02:00", "a;b;c", 'say, "no"', "two\nlines", "caf\udce9", "income"),
]
NEW = spelled(30, 1).drop(columns="y")
CELL = st.sampled_from(ODD) | st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=6)


@pytest.mark.slow
@settings(max_examples=20, phases=[Phase.generate])
@given(st.data())
@pytest.mark.soak
def test_adding_any_row_changes_no_other_rows_prediction(released, data):
    shop, model = released
    rows = NEW.iloc[data.draw(st.lists(st.integers(0, 29), min_size=1, max_size=8))].to_numpy().tolist()
    same = CELL.map(lambda cell: [cell] * NEW.shape[1])
    added = data.draw(same | st.tuples(*(CELL | st.just(cell) for cell in NEW.iloc[0])).map(list))
    at = data.draw(st.integers(0, len(rows)))
    more = [*rows[:at], added, *rows[at:]]

    alone = model.predict(pd.DataFrame(rows, columns=NEW.columns))
    written = by_command(shop, as_csv([NEW.columns, *more]))[0]["prediction"]
    with warnings.catch_warnings(action="ignore"):
        loaded = model.predict(pd.DataFrame(more, columns=NEW.columns, dtype=object))
    assert np.delete(written, at) == pytest.approx(alone, rel=1e-6)
    assert np.delete(loaded, at) == pytest.approx(alone, rel=1e-6)


@pytest.mark.slow
def test_every_column_of_that_table_matters(released):
    _, model = released
    for name in NEW:
        with warnings.catch_warnings(action="ignore"):
            assert not np.allclose(model.predict(NEW.assign(**{name: None})), model.predict(NEW)), name


def test_an_odd_cell_is_reported_both_ways(released):
    shop, model = released
    odd = NEW.copy()
    odd.loc[3, "income"] = "45,00"
    assert "income: 1 cells could not be read" in by_command(shop, odd.to_csv(index=False).encode())[1]
    with pytest.warns(UserWarning, match="income.*'45,00'"):
        model.predict(odd)


def test_another_dialect_is_read_and_announced(released):
    shop, model = released
    american = pd.to_datetime(NEW["joined"], dayfirst=True).dt.strftime("%m/%d/%Y")
    written, said = by_command(shop, NEW.assign(joined=american).to_csv(index=False).encode())
    assert written["prediction"].tolist() == pytest.approx(model.predict(NEW))
    assert "joined was read with the month first" in said


def test_a_frame_that_pandas_may_have_changed_gets_a_warning(tmp_path):
    frame = customers(200).assign(
        pain=np.resize(["None", "Mild"], 200), rate=[f"{n % 90}%" for n in range(200)]
    )
    frame["y"] = frame["y"].radd(" ")
    shop = Shop(tmp_path, frame)
    shop.make()
    model = load_model("shop", tmp_path)
    with pytest.warns(UserWarning, match="pain.*'None'.*keep_default_na"):
        model.predict(pd.read_csv(shop.folder / "table.csv"))
    with pytest.warns(UserWarning, match="rate held percentages"):
        model.predict(frame.assign(rate=0.5))
    with warnings.catch_warnings(action="error", category=UserWarning):
        assert model.score(frame, frame["y"]) > 0.6


def test_codes_that_pandas_has_parsed_predict_the_same(released):
    shop, model = released
    written, _ = by_command(shop, NEW.to_csv(index=False).encode())
    parsed = pd.read_csv(shop.root / "new.csv", keep_default_na=False)
    assert parsed["code"].dtype == "float64" and parsed["postcode"].dtype == "int64"
    assert model.predict(parsed) == pytest.approx(written["prediction"])
    assert by_command(shop, parsed.to_csv(index=False).encode())[0]["prediction"].equals(
        written["prediction"]
    )


def test_codes_that_parsing_has_merged_are_refused(tmp_path):
    frame = customers(200).assign(code=np.resize(["250.0", "250.00", "042"], 200))
    Shop(tmp_path, frame).make()
    with pytest.raises(InputError, match=r"'250.0' or '250.00'.*dtype"):
        load_model("shop", tmp_path).predict(frame.astype({"code": float}))


@pytest.mark.parametrize("out", ["out.csv", "out.parquet"])
def test_rows_without_data_stay_in_place_with_no_prediction(released, out):
    shop, model = released
    header, rows = list(NEW), NEW[:4].to_numpy().tolist()
    blank = [""] * len(header)
    written, said = by_command(shop, as_csv([header, blank, *rows[:2], header, [], *rows[2:], blank]), out)
    assert written["prediction"].isna().tolist() == [True, False, False, True, False, False, True]
    assert written["prediction"].dropna().tolist() == pytest.approx(model.predict(NEW[:4]))
    assert written["city"][3] == "city" and "3 rows" in said


def test_an_empty_line_is_a_row_of_a_single_column(tmp_path):
    shop = Shop(tmp_path, customers(200)[["age", "y"]])
    shop.make()
    assert by_command(shop, b"age\n30\n\n60\n")[0]["prediction"].isna().tolist() == [False, True, False]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("labels", "suffix"),
    [
        ([0, 1], "csv"),
        ([False, True], "csv"),
        ([-1, 2, 10], "csv"),
        (["a", "b"], "csv"),
        (["0", "1"], "parquet"),
    ],
    ids=str,
)
def test_a_loaded_classifier_speaks_the_targets_own_type(tmp_path, labels, suffix):
    frame = customers(300)
    noisy = frame["age"] + np.random.default_rng(1).normal(0, 10, 300)
    frame["y"] = np.array(labels)[pd.qcut(noisy, len(labels), labels=False)]
    shop = Shop(tmp_path, frame, source=f"table.{suffix}")
    frame.to_parquet(shop.folder / "table.parquet")
    shop.make()
    model = load_model("shop", tmp_path)
    predicted = model.predict(frame)
    assert is_classifier(model) and model.classes_.tolist() == labels
    assert model.score(frame, frame["y"]) == accuracy_score(frame["y"], predicted) > 0.55
    assert get_scorer("roc_auc_ovr")(model, frame, frame["y"]) > 0.75
    written, _ = by_command(shop, frame.to_csv(index=False).encode(), "out.parquet")
    assert written["prediction"].tolist() == predicted.tolist()


def test_a_loaded_regressor_is_one(released):
    _, model = released
    frame = spelled(100, 2)
    assert is_regressor(model) and not hasattr(model, "predict_proba")
    assert model.score(frame, frame["y"]) == r2_score(frame["y"], model.predict(frame)) > 0.5


def test_counts_that_are_mostly_zero_add_up(tmp_path):
    frame = customers(1500)
    frame["y"] = np.random.default_rng(1).poisson(np.exp(-1.6 + (frame["age"] - 45) / 18))
    Shop(tmp_path, frame).make()
    assert load_model("shop", tmp_path).predict(frame).sum() == pytest.approx(frame["y"].sum(), rel=0.15)
