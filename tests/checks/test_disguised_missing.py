import numpy as np
import pandas as pd
import pytest

from data_quality_project.checks.disguised_missing import disguised_missing
from tests.checks.helpers import verdict
from tests.tables import customers, finding_of

ROWS = 2000


def table(seed=0):
    frame, rng = customers(ROWS, seed), np.random.default_rng(seed + 50)
    return frame.assign(
        rating=rng.integers(1, 6, ROWS),
        balance=rng.normal(0, 3000, ROWS).round(2),
        spend=np.exp((frame.age - 45) / 12 + rng.normal(3, 0.5, ROWS)),
        born=pd.Timestamp("1950-01-01") + pd.to_timedelta(rng.integers(18_000, size=ROWS), "D"),
    )


@pytest.mark.parametrize(
    ("column", "code"),
    [
        ("age", -999),
        ("age", 999),
        ("income", -1),
        ("income", -200),
        ("income", 1_000_000),
        ("visits", -1),
        ("visits", 99),
        ("rating", 9),
        ("balance", -999),
        ("balance", 9999),
        ("height", 0),
        ("spend", 0),
        ("born", pd.Timestamp("1900-01-01")),
        ("born", pd.Timestamp("1970-01-01")),
        ("born", pd.Timestamp("9999-12-31")),
        ("region", "?"),
    ],
)
def test_a_code_is_found_and_its_fix_mends_it(column, code):
    frame = table()
    frame.loc[:79, column] = code
    finding = finding_of(disguised_missing, frame)
    assert (*verdict(finding), finding.rows) == ("warn", [column], (frame[column] == code).sum())
    assert finding_of(disguised_missing, frame, **finding.fix).status == "pass"


def test_a_run_of_codes():
    frame = table()
    frame.loc[:89, "visits"] = np.resize([97, 98, 99], 90)
    assert finding_of(disguised_missing, frame).fix == {"clean": {"missing": {"visits": ["97", "98", "99"]}}}


def test_missing_values_filled_with_the_training_mean():
    train, test = table(), table(1).eval("income = income + 2000")
    train.loc[:99, "income"] = test.loc[:99, "income"] = train.income[100:].mean()
    assert verdict(finding_of(disguised_missing, train, test)) == ("warn", ["income"])


def test_missing_values_already_filled_with_the_mean():
    frame = table()
    frame.loc[:99, "income"] = frame.income[100:].mean()
    assert verdict(finding_of(disguised_missing, frame)) == ("warn", ["income"])


def test_new_zeros_in_the_test_rows():
    test = table(1)
    test.loc[:99, "balance"] = 0
    finding = finding_of(disguised_missing, table(), test)
    assert (*verdict(finding), finding.rows) == ("warn", ["balance"], 100)


def test_real_values_that_resemble_codes_pass():
    frame, rng = table(), np.random.default_rng(7)
    garage = rng.random(ROWS) < 0.9
    frame = frame.assign(
        price=rng.choice([199, 299, 399, 499, 599, 649, 999], ROWS),
        rounded=np.where(
            frame.index % 2,
            np.resize([10, 0, 20, 0, 30, 0, 40, 0, 50, 0], ROWS)[::-1],
            np.linspace(1, 59, ROWS),
        ),
        capped=np.minimum(np.linspace(0, 130, ROWS) // 7 * 7, 100)[::-1],
        percent=rng.integers(100, size=ROWS),
        vote=rng.integers(-1, 2, ROWS),
        change=rng.normal(4, 1.6, ROWS).round(),
        claims=rng.lognormal(6, 1, ROWS) * (rng.random(ROWS) < 0.7),
        garage=np.where(garage, "Attached", "None"),
        garage_area=garage * rng.normal(40, 5, ROWS),
        country=rng.choice(["NA", "US", "DE"], ROWS),
        strand=rng.choice(["+", "-"], ROWS),
    )
    assert verdict(finding_of(disguised_missing, frame)) == ("pass", [])


def test_zeros_below_a_column_that_starts_abruptly_but_not_below_amounts_that_dwindle():
    rng = np.random.default_rng(0)
    known = rng.random(2000) > 0.08
    frame = customers(2000).assign(
        rate=rng.uniform(2000, 27_000, 2000).round() * known,
        spent=rng.lognormal(4, 1.2, 2000).round(2) * (rng.random(2000) > 0.08),
    )
    assert finding_of(disguised_missing, frame).columns == ["rate"]
