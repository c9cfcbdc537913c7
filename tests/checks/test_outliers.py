import numpy as np
import pandas as pd
import pytest

from data_quality_project.checks.outliers import outliers
from data_quality_project.data.fences import tukey_fences
from tests.checks.helpers import batch_finding, verdict
from tests.tables import customers, finding_of


@pytest.mark.parametrize(
    ("column", "rows", "spoil"),
    [
        ("income", 10, lambda x: x * 1000),
        ("income", 300, lambda x: x * 1000),
        ("income", 10, lambda x: x / 1000),
        ("income", 1, lambda x: x / 1000),
        ("income", 8, lambda x: -x),
        ("height", 60, lambda x: -x),
        ("height", 1, lambda x: x / 100),
        ("height", 3, lambda x: x * 0),
        ("age", 1, lambda x: x * 0 + 250),
    ],
)
def test_errors_are_named_with_their_rows(column, rows, spoil):
    frame = customers(2000)
    frame.loc[: rows - 1, column] = spoil(frame[column][:rows])
    finding = finding_of(outliers, frame)
    assert verdict(finding) == ("warn", [column])
    assert sorted(finding.offending["train"] + finding.offending["test"]) == list(range(rows))


@pytest.mark.parametrize(("decades", "factor"), [(2.7, 0.001), (3, 1000)])
def test_a_wrong_unit_in_a_column_that_spans_decades(decades, factor):
    frame = customers(3000).assign(amount=10 ** np.random.default_rng(1).uniform(0, decades, 3000))
    assert finding_of(outliers, frame).status == "pass"
    frame.loc[:239, "amount"] *= factor
    assert verdict(finding_of(outliers, frame)) == ("warn", ["amount"])


@pytest.mark.parametrize("rows", [300, 20_000])
def test_long_real_tails_are_counted_but_no_alarm(rows):
    rng = np.random.default_rng(0)
    frame = customers(rows).assign(
        wealth=rng.lognormal(10, 1.5, rows),
        losses=rng.pareto(2, rows),
        returns=rng.standard_t(3, rows),
        claims=rng.lognormal(6, 1, rows) * (rng.random(rows) < 0.2),
    )
    train, test = frame[: rows // 2], frame[rows // 2 :]
    finding = finding_of(outliers, train, test)
    assert finding.status == "pass"
    train_count, test_count = (
        (~side.wealth.between(*tukey_fences(train.wealth))).sum() for side in (train, test)
    )
    assert {"column": "wealth", "train": train_count, "test": test_count} in finding.details["tukey"]
    assert test_count > 0


def test_a_changed_share_beyond_the_fences():
    test = customers(seed=1)
    test.loc[:39, "height"] = np.linspace(195, 205, 40)
    finding = finding_of(outliers, customers(), test)
    assert verdict(finding) == ("warn", ["height"])
    assert "training fences" in finding.message


def test_ordinary_values_that_cannot_go_together():
    frame, rng = customers(2000), np.random.default_rng(1)
    frame = frame.assign(**{name: frame.height + rng.normal(0, 1.5, 2000) for name in ("reach", "stride")})
    assert finding_of(outliers, frame).status == "pass"
    frame.loc[frame.height.nlargest(4).index, "reach"] = 152
    finding = finding_of(outliers, frame)
    assert (*verdict(finding), finding.rows) == ("warn", ["reach"], 4)


def test_an_end_before_its_start():
    rng = np.random.default_rng(1)
    start = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(900, size=1000), "D")
    frame = customers().assign(admitted=start, left=start + pd.to_timedelta(rng.integers(20, size=1000), "D"))
    assert finding_of(outliers, frame).status == "pass"
    frame.loc[:3, "left"] = frame.admitted - pd.Timedelta(days=6)
    finding = finding_of(outliers, frame)
    assert (*verdict(finding), finding.rows) == ("warn", ["admitted", "left"], 4)


def test_a_batch_of_one_wrong_row():
    finding = batch_finding(outliers, customers(), customers(1, 1).assign(height=1.7))
    assert finding.offending == {"train": [], "test": [0]}


def test_a_spike_of_zeros_is_no_outlier():
    frame = customers(2000).assign(garage_area=lambda f: f.height * (f.index >= 60))
    assert finding_of(outliers, frame).status == "pass"
