import pytest

from data_quality_project.checks.stats.drift.rates import Rate, fisher_p_value


def test_the_p_value_of_two_rates_is_fishers():
    assert (
        fisher_p_value(Rate(0, 4), Rate(4, 4))
        == fisher_p_value(Rate(4, 4), Rate(0, 4))
        == pytest.approx(2 / 70)
    )
