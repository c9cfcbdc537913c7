import numpy as np
import pandas as pd
import pytest

from data_quality_project.checks.distribution_shift import distribution_shift
from tests.checks.helpers import SHIFT_CHECKS, dated
from tests.tables import customers, finding_of


def clinics(seed):
    frame, rng = customers(2000, seed), np.random.default_rng(seed)
    clinic = rng.integers(20, size=len(frame))
    return frame.assign(
        clinic=clinic,
        town=[f"town {n // 2}" for n in clinic],
        height=frame.height + rng.normal(0, 9, 20)[clinic],
        income=frame.income.mask(rng.random(len(frame)) < rng.uniform(0, 0.6, 20)[clinic]),
    )


@pytest.mark.slow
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


def test_a_steady_trend_is_a_shift_and_daily_weather_is_not():
    frame = dated()
    frame["height"] += np.linspace(0, 60, len(frame))
    frame["wind"] = np.random.default_rng(0).normal(size=100).repeat(20) + frame.visits / 100
    assert finding_of(distribution_shift, frame, time="at").columns == ["height"]


def test_copies_of_a_row_count_as_one():
    frame = pd.concat([customers(200)] * 12, ignore_index=True)
    assert finding_of(distribution_shift, frame).status == "pass"
