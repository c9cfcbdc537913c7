import numpy as np
import pytest

from data_quality_project.checks.distribution_shift import distribution_shift
from tests.checks.helpers import verdict
from tests.tables import customers, finding_of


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


def test_missing_values_that_hide_one_end_of_a_relation_do_not_blame_the_partner():
    train, test = related(4000), related(4000, seed=1)
    train.loc[:1599, "weight"] = np.nan
    test.loc[test.height.nlargest(1600).index, "weight"] = np.nan
    assert set(finding_of(distribution_shift, train, test).columns) <= {"weight"}


def test_labels_on_the_wrong_rows():
    test = customers(seed=1).assign(y=lambda f: np.roll(f.y, 1))
    assert "y" in finding_of(distribution_shift, customers(), test).columns


def test_sampling_noise_among_many_levels_does_not_count_as_moved_rows():
    rng = np.random.default_rng(0)
    train, test = (
        customers(rows, rows).assign(shop=[f"shop {n}" for n in rng.integers(100, size=rows)])
        for rows in (4000, 1000)
    )
    test.loc[:49, "shop"] = "shop 0"
    assert finding_of(distribution_shift, train, test).status == "pass"
