import numpy as np
import pandas as pd
import pytest

from data_quality_project.checks.time_order import time_order
from data_quality_project.data.splitting.ledger import Ledger
from data_quality_project.reporting.stored import run_result
from data_quality_project.storage.ledgers import read_ledger, write_ledger
from tests.tables import customers, finding_of

pytestmark = pytest.mark.slow

DAYS = pd.date_range("2020", periods=400)
FITTED = ("raw", "split", "train", "cross_validation")


def dated(times=DAYS, shift=None, rows=slice(300, None)):
    times = pd.Series(times)
    if shift is not None:
        times.iloc[rows] += shift
    return customers(len(times)).assign(day=times)


def run(shop, frame):
    shop.set_study(time="day")
    shop.set_table(frame)
    made = shop.make(*FITTED)
    return made.load("split").test, run_result(made, "split")["time_order"]


def remembered(shop):
    with shop.store.transaction() as journal:
        return read_ledger(journal, shop.study).boundary


@pytest.mark.parametrize(
    ("times", "shift"),
    [
        (DAYS, pd.DateOffset(years=1)),
        (DAYS, pd.DateOffset(years=100)),
        (pd.date_range("2010", periods=40, freq="MS").repeat(10), pd.DateOffset(years=1)),
        (np.arange(400) // 20 + 2000.0, 42),
    ],
)
def test_a_jump_warns_and_is_not_remembered(shop, times, shift):
    finding = run(shop, dated(times, shift))[1]
    assert (finding.status, finding.rows, remembered(shop)) == ("warn", 100, None)
    test, finding = run(shop, dated(times))
    assert (len(test), finding.status) == (80, "pass") and remembered(shop)


def test_jumps_both_ways_name_their_own_rows():
    frame = dated(DAYS, pd.DateOffset(years=42), slice(390, None))
    frame.loc[:4, "day"] = pd.Timestamp("1970-01-01")
    assert finding_of(time_order, frame, time="day").rows == 15


@pytest.mark.parametrize(
    "times",
    [
        pd.bdate_range("2020", periods=400),
        DAYS.delete(slice(100, 114)),
        (days := pd.date_range("2020", "2022-12-31"))[days.month.isin([6, 7, 8])],
        np.repeat([2000.0, 2010.0], 200),
        np.random.default_rng(0).exponential(size=400).cumsum(),
    ],
    ids=["weekends", "a holiday", "three summers", "two waves", "at random"],
)
def test_ordinary_pauses_pass(times):
    assert finding_of(time_order, dated(times), time="day").status == "pass"


def test_a_waived_jump_is_remembered(shop):
    shop.set_study(time="day", waivers=[{"check": "time_order", "reason": "We were closed"}])
    shop.set_table(dated(DAYS, pd.DateOffset(years=1)))
    shop.make("raw", "split")
    assert remembered(shop)


@pytest.mark.parametrize("days", [75, 15_000])
def test_a_table_misdated_throughout_can_be_mended(shop, days):
    assert run(shop, dated(DAYS, pd.Timedelta(days=days), slice(None)))[1].status == "pass"
    poisoned = remembered(shop)
    test, finding = run(shop, dated())
    assert (len(test), finding.status) == (80, "pass") and remembered(shop) < poisoned


def test_a_stored_boundary_beyond_every_row_is_given_up(shop):
    shop.set_study(time="day")
    with shop.store.transaction() as journal:
        write_ledger(journal, shop.study, Ledger(boundary=3e15))
    assert len(run(shop, dated())[0]) == 80 and remembered(shop) < 3e15


@pytest.mark.parametrize(
    ("before", "after", "retested"),
    [(dated(), dated()[:200], 40), (dated(DAYS, pd.DateOffset(years=-20), slice(370, None)), dated(), 30)],
    ids=["withdrawn", "redated"],
)
def test_training_rows_that_become_test_rows_are_named(shop, before, after, retested):
    run(shop, before)
    for _ in range(2):
        finding = run(shop, after)[1]
        assert (finding.status, finding.rows) == ("warn", retested)
        assert "training rows of the last model" in finding.message


def test_a_large_backfill_and_a_rolling_window_test_no_training_row(shop):
    frame = dated(pd.date_range("2020", periods=900))
    first = run(shop, frame[600:800])[0]
    test, finding = run(shop, frame[:800])
    assert (set(test.frame.day), finding.status) == (set(first.frame.day), "pass")
    assert run(shop, frame[500:])[1].status == "pass"
