import numpy as np
import pytest

from data_quality_project.checks.missingness import missingness
from tests.checks.helpers import verdict, with_missing
from tests.tables import customers, finding_of


def test_random_missing_values_are_reported_as_such():
    finding = finding_of(missingness, with_missing(0.2))
    assert finding.status == "pass"
    assert finding.details["patterns"][0]["pattern"] == "seemingly completely at random"
    assert "hidden value itself cannot be tested" in finding.message


@pytest.mark.parametrize(
    ("cause", "named"), [("visits > 5", "depending on visits"), ("y == 'left'", "the target y")]
)
def test_missing_values_that_depend_on_something_name_it(cause, named):
    frame = customers()
    frame.loc[frame.eval(cause), "height"] = np.nan
    finding = finding_of(missingness, frame)
    assert verdict(finding) == ("note", ["height"])
    assert named in finding.message


def test_a_mostly_empty_column_is_noted():
    assert verdict(finding_of(missingness, with_missing(0.7))) == ("note", ["height"])
