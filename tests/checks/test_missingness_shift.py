import numpy as np
import pytest

from data_quality_project.checks.missingness_shift import missingness_shift
from data_quality_project.checks.runner import run_check
from data_quality_project.data.profile import Profile
from tests.checks.helpers import batch_finding, verdict, with_missing
from tests.tables import customers, finding_of, split_of


def history(*percents):
    return [{"height": (10 * percent, 1000)} for percent in percents]


@pytest.mark.parametrize(("old", "new"), [(0, 0.4), (0.15, 0), (0, 0.03), (0.2, 1)])
def test_a_changed_share_names_the_column(old, new):
    finding = finding_of(missingness_shift, with_missing(old), with_missing(new, seed=1))
    assert verdict(finding) == ("warn", ["height"])
    assert finding.observed == pytest.approx(abs(new - old))


@pytest.mark.parametrize(("old", "new", "rows"), [(0.2, 0.2, 1000), (0.2, 0.22, 50_000), (0.1, 0.2, 50)])
def test_a_change_must_both_matter_and_be_significant(old, new, rows):
    assert finding_of(missingness_shift, with_missing(old, rows), with_missing(new, rows, 1)).status == "pass"


@pytest.mark.parametrize("cause", ["age > 53", "region == 'north'", "y == 'left' and member"])
def test_the_same_share_with_another_cause(cause):
    test = customers(seed=1)
    test.loc[test.eval(cause), "height"] = np.nan
    finding = finding_of(missingness_shift, with_missing(test.height.isna().mean()), test)
    assert verdict(finding) == ("warn", ["height"])
    assert "different cause" in finding.message


def test_a_cause_that_stays_passes():
    train, test = (
        frame.assign(height=frame.height.mask(frame.age > 53)) for frame in (customers(), customers(seed=1))
    )
    assert finding_of(missingness_shift, train, test).status == "pass"


@pytest.mark.parametrize(
    ("earlier", "now", "status"),
    [
        ((), 20, "warn"),
        ((3, 19, 8, 17, 2, 21, 11), 20, "pass"),
        ((2, 18, 2, 18, 2, 18), 19, "pass"),
        ((3, 19, 8, 17, 2, 21, 11), 60, "warn"),
        ((40, 40, 40, 40, 40), 40, "warn"),
        ((30, 45, 35, 55, 38), 40, "warn"),
        ((10, 10, 10, 40, 40, 40), 40, "warn"),
        ((10, 40, 10, 40, 10, 40), 40, "warn"),
        ((10, 11, 40, 9, 10), 38, "warn"),
        ((), 14.5, "pass"),
        ((9, 10, 11, 12, 13), 14.5, "warn"),
        ((12, 9, 13, 10, 11), 14.5, "pass"),
    ],
)
def test_history_excuses_the_usual_variation_and_shows_a_steady_rise(earlier, now, status):
    batch = with_missing(now / 100, seed=1)
    assert batch_finding(missingness_shift, with_missing(0.1), batch, history(*earlier)).status == status


@pytest.mark.parametrize(
    ("earlier", "status"), [((2, 2), "warn"), ((2, 30, 30, 30), "warn"), ((29, 31), "pass")]
)
def test_a_run_is_judged_against_earlier_runs_when_both_sides_rose(earlier, status):
    split = split_of(with_missing(0.3))
    assert run_check(missingness_shift, Profile(split, history(*earlier)), split).status == status
