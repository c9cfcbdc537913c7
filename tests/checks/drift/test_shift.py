import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from data_quality_project.checks.catalog import CHECKS
from data_quality_project.checks.distribution_shift import distribution_shift
from data_quality_project.checks.expectations.check import expectations
from data_quality_project.checks.label_shift import label_shift
from data_quality_project.checks.missingness_shift import missingness_shift
from data_quality_project.checks.unseen_categories import unseen_categories
from tests.checks.drift.batches import batch_finding, verdict
from tests.tables import customers, finding_of

SHIFT_CHECKS = distribution_shift, label_shift, missingness_shift, unseen_categories, expectations


def related(rows=1500, seed=0):
    frame, rng = customers(rows, seed), np.random.default_rng(seed + 100)
    shop = rng.integers(40, size=rows)
    return frame.assign(
        weight=frame.height - 100 + rng.normal(0, 5, rows),
        reach=frame.height + rng.normal(0, 5, rows),
        risk=(frame.height - 170) ** 2 + rng.normal(0, 20, rows),
        shop=[f"shop {n}" for n in shop],
        rent=shop * 7 % 40 + rng.normal(0, 5, rows),
    )


@pytest.mark.parametrize(
    ("column", "change"),
    [
        ("height", lambda f: f.height + 4),
        ("height", lambda f: 170 + 1.6 * (f.height - 170)),
        ("height", lambda f: 170 + 9 * np.sign(f.height - 170) + f.visits / 9),
        ("visits", lambda f: f.visits + 1),
        ("member", lambda f: f.member | (f.index % 3 == 0)),
        ("region", lambda f: f.region.mask(f.index % 4 == 0, "east")),
    ],
)
def test_a_shift_in_one_column_names_it_alone(column, change):
    finding = finding_of(distribution_shift, customers(2000), customers(600, 1).assign(**{column: change}))
    assert verdict(finding) == ("warn", [column])
    assert 0 < finding.rows < 600


def test_a_certain_but_tiny_shift_passes():
    test = customers(50_000, 1).assign(height=lambda f: f.height + 0.6)
    assert finding_of(distribution_shift, customers(50_000), test).status == "pass"
    strict = {"distribution_shift": {"min_moved": 0.01}}
    assert finding_of(distribution_shift, customers(50_000), test, thresholds=strict).columns == ["height"]


@pytest.mark.parametrize(
    ("column", "named"), [("weight", {"weight"}), ("risk", {"risk"}), ("shop", {"shop", "rent"})]
)
def test_values_on_the_wrong_rows(column, named):
    test = related(seed=1)
    assert finding_of(distribution_shift, related(), test).status == "pass"
    test[column] = np.roll(test[column], 1)
    assert set(finding_of(distribution_shift, related(), test).columns) == named


def test_gaps_that_hide_one_end_of_a_relation_do_not_blame_the_partner():
    train, test = related(4000), related(4000, seed=1)
    train.loc[:1599, "weight"] = np.nan
    test.loc[test.height.nlargest(1600).index, "weight"] = np.nan
    assert set(finding_of(distribution_shift, train, test).columns) <= {"weight"}


def test_labels_on_the_wrong_rows():
    test = customers(seed=1).assign(y=lambda f: np.roll(f.y, 1))
    assert "y" in finding_of(distribution_shift, customers(), test).columns


def clinics(seed):
    frame, rng = customers(2000, seed), np.random.default_rng(seed)
    clinic = rng.integers(20, size=len(frame))
    return frame.assign(
        clinic=clinic,
        town=[f"town {n // 2}" for n in clinic],
        height=frame.height + rng.normal(0, 9, 20)[clinic],
        income=frame.income.mask(rng.random(len(frame)) < rng.uniform(0, 0.6, 20)[clinic]),
    )


@pytest.mark.parametrize("seed", range(4))
def test_groups_that_differ_as_groups_do_are_no_shift(seed):
    assert not [c.name for c in SHIFT_CHECKS if finding_of(c, clinics(seed), group="clinic").alarms]


def test_a_real_shift_between_groups_is_still_seen():
    train, test = clinics(0).query("clinic < 14"), clinics(0).query("clinic >= 14")
    assert "height" not in finding_of(distribution_shift, train, test, group="clinic").columns
    assert (
        "height"
        in finding_of(distribution_shift, train, test.eval("height = height + 60"), group="clinic").columns
    )


def dated(rows=2000):
    at = pd.Series(pd.date_range("2021-01-01", "2021-12-31", rows))
    return customers(rows).assign(
        at=at,
        due=at + pd.Timedelta(days=9),
        month=at.dt.month,
        name=at.dt.month_name(),
        served=np.arange(rows) // 7,
    )


def test_columns_that_tell_the_time_are_no_shift():
    assert not [c.name for c in SHIFT_CHECKS if finding_of(c, dated(), time="at").alarms]


def test_a_steady_trend_is_a_shift_and_daily_weather_is_not():
    frame = dated()
    frame["height"] += np.linspace(0, 60, len(frame))
    frame["wind"] = np.random.default_rng(0).normal(size=100).repeat(20) + frame.visits / 100
    assert finding_of(distribution_shift, frame, time="at").columns == ["height"]


def test_drift_and_outages_under_a_time_split_are_seen():
    frame = dated()
    frame.loc[1600:, "height"] += 6
    frame.loc[1900:, "income"] = np.nan
    assert finding_of(distribution_shift, frame, time="at").columns == ["height"]
    assert finding_of(missingness_shift, frame, time="at").columns == ["income"]


@pytest.mark.parametrize(
    ("task", "kept"), [("binary", "y == 'left'"), ("multiclass", "y != 'high'"), ("regression", "y > 105")]
)
def test_label_shift(task, kept):
    train, test = customers(task=task), customers(seed=1, task=task)
    assert finding_of(label_shift, train, test).status == "pass"
    assert verdict(finding_of(label_shift, train, test[test.eval(kept) | (test.index < 300)])) == (
        "warn",
        ["y"],
    )


def test_a_renamed_level_is_unseen():
    test = customers(300, 1).replace({"region": {"north": "N"}})
    finding = finding_of(unseen_categories, customers(), test)
    assert verdict(finding) == ("warn", ["region"])
    assert finding.offending["test"] == list(test.index[test.region == "N"])


def test_a_long_tail_of_levels_always_brings_new_ones():
    frame = customers(3000).assign(job=[f"job {n}" for n in np.random.default_rng(0).zipf(1.5, 3000)])
    finding = finding_of(unseen_categories, frame)
    assert finding.status == "pass"
    assert finding.details["unseen"][0]["rows"] > 10


@given(st.integers(1, 40), st.integers(0, 99))
def test_a_clean_batch_without_its_target_passes_every_check(rows, seed):
    batch = customers(rows, seed + 1).drop(columns="y")
    findings = [batch_finding(check, customers(300), batch) for check in CHECKS if check.on_batches]
    assert not [finding.message for finding in findings if finding.alarms]


def test_faults_of_the_training_rows_are_not_the_batchs():
    train = customers().assign(age=lambda f: f.age.mask(f.index < 30, -999))
    findings = [batch_finding(check, train, customers(50, 1)) for check in CHECKS if check.on_batches]
    assert not [finding.message for finding in findings if finding.alarms]
