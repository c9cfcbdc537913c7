import numpy as np
import pytest

from data_quality_project.checks.imputation_distortion import imputation_distortion
from tests.modeling.helpers import finding
from tests.tables import customers

pytestmark = pytest.mark.filterwarnings("error")


def hidden(frame, name, share):
    return frame.assign(**{name: frame[name].mask(np.random.default_rng(1).random(len(frame)) < share)})


def test_a_mean_fill_costs_variance_and_its_fix_mends_that():
    frame = hidden(hidden(customers(), "age", 0.45), "height", 0.05)
    found = finding(imputation_distortion, frame, impute="mean")
    assert (found.status, found.columns) == ("note", ["age"])
    assert found.observed == pytest.approx(0.45, abs=0.04)
    assert finding(imputation_distortion, frame, **found.fix).status == "pass"


def test_a_fill_that_weakens_a_correlation():
    frame = customers(2000)
    frame["weight"] = frame.height + np.random.default_rng(2).normal(0, 4, 2000)
    found = finding(imputation_distortion, hidden(frame, "weight", 0.28))
    assert (found.status, found.columns) == ("note", ["weight"])
    assert "correlation with height" in found.message


def test_dropping_rows_that_differ_shifts_the_table():
    frame = customers()
    biased = frame.assign(height=frame.height.mask(frame.visits > 4))
    found = finding(imputation_distortion, biased, impute="complete_cases")
    assert (found.status, found.columns) == ("warn", ["visits"])
    assert (
        finding(imputation_distortion, hidden(frame, "height", 0.4), impute="complete_cases").status == "pass"
    )
