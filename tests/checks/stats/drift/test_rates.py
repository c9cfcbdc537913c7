import pytest

from data_quality_project.checks.stats.drift.rates import Rate, chance_of


def test_the_chance_of_two_rates_is_fishers():
    assert chance_of(Rate(0, 4), Rate(4, 4)) == chance_of(Rate(4, 4), Rate(0, 4)) == pytest.approx(2 / 70)
