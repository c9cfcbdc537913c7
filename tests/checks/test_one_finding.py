"""Through a whole audit: one fault gives one alarm, and an honest table none."""

import numpy as np
import pandas as pd
import pytest

from data_quality_project import audit
from tests.tables import customers


def alarms(frame, **settings):
    return {f.name: f.columns for f in audit(frame, "y", **settings).findings if f.alarms}


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def test_a_code_that_the_target_shares_with_other_columns_is_no_leak(rng):
    frame = customers(3000, task="regression")
    frame.loc[rng.random(3000) < 0.1, ["age", "height", "y"]] = -200
    assert alarms(frame) == {"disguised_missing": ["age", "height", "y"]}


def test_zeros_are_missing_unless_another_column_explains_them(rng):
    frame, calls = customers(3000), rng.poisson(4, 3000)
    assert alarms(frame.assign(calls=calls, minutes=(calls > 0) * rng.normal(10, 2, 3000).round(1))) == {}
    skin, insulin = (rng.normal(mean, mean / 5, 3000).round() for mean in (30, 120))
    draw = rng.random(3000)
    unmeasured = frame.assign(skin=skin * (draw > 0.3), insulin=insulin * (draw > 0.48))
    assert alarms(unmeasured) == {"disguised_missing": ["skin", "insulin"]}


def test_a_stray_count_is_an_outlier_and_a_far_postcode_is_not(rng):
    frame = customers(5000).assign(rooms=rng.poisson(3, 5000), zip_code=rng.integers(98001, 98200, 5000))
    frame.loc[7, ["rooms", "zip_code"]] = 33, 10001
    assert alarms(frame) == {"outliers": ["rooms"]}


def test_a_strong_honest_yes_or_no_is_no_leak(rng):
    frame = customers(1400).assign(smoker=rng.random(1400) < 0.2)
    extra = frame.smoker * (13_000 + 19_000 * (frame.height > 170))
    charges = 250 * frame.age.clip(18) + extra + rng.exponential(15_000, 1400) * (rng.random(1400) < 0.15)
    assert "target_leakage" not in alarms(frame.assign(y=(charges + rng.normal(0, 700, 1400)).round(2)))


def test_a_season_is_a_note_and_a_break_a_warning(rng):
    frame = customers(2000).assign(day=pd.date_range("2020", periods=2000, freq="4h"))
    seasonal = frame.assign(warmth=10 * np.sin(np.arange(2000) / 300) + rng.normal(0, 3, 2000))
    assert audit(seasonal, "y", time="day")["distribution_shift"].status == "note"
    broken = frame.assign(height=frame.height + 8 * (frame.index >= 1600))
    assert alarms(broken, time="day")["distribution_shift"] == ["height"]


def test_copies_that_hold_a_missing_value_are_shown_beside_their_twins():
    frame = customers(1000)[["income", "region", "y"]]
    frame.loc[:2, "region"] = None
    rows = audit(pd.concat([frame, frame[:20]]), "y").rows("duplicate_rows").index.get_level_values("row")
    assert sorted(rows[::2]) == list(range(20)) and (rows[1::2] == rows[::2] + 1000).all()


def test_an_alarms_figure_is_past_its_limit():
    test = customers(3000, seed=1)
    found = audit(customers(3000), "y", test.assign(age=test.age.mask(test.index < 60)))["missingness_shift"]
    assert found.status == "warn" and found.observed >= found.limit
