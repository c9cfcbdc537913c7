import numpy as np
import pandas as pd

from data_quality_project.checks.distribution_shift import distribution_shift
from data_quality_project.checks.missingness_shift import missingness_shift
from tests.checks.helpers import SHIFT_CHECKS, dated
from tests.tables import customers, finding_of


def test_columns_that_tell_the_time_are_no_shift():
    assert not [c.name for c in SHIFT_CHECKS if finding_of(c, dated(), time="at").alarms]


def test_drift_and_outages_under_a_time_split_are_seen():
    frame = dated()
    frame.loc[1600:, "height"] += 6
    frame.loc[1900:, "income"] = np.nan
    assert finding_of(distribution_shift, frame, time="at").columns == ["height"]
    assert finding_of(missingness_shift, frame, time="at").columns == ["income"]


def test_a_year_that_turns_in_the_test_rows_is_no_shift():
    at = pd.Series(pd.date_range("2021-03-01", "2022-02-01", 1000))
    frame = customers().assign(at=at, year=at.dt.year)
    assert finding_of(distribution_shift, frame[:850], frame[850:], time="at").status == "pass"
