import numpy as np
import pytest

from data_quality_project.checks.scaling_range import scaling_range
from tests.modeling.helpers import finding
from tests.tables import customers

pytestmark = pytest.mark.filterwarnings("error")


def test_values_outside_the_training_range():
    test = customers(200, seed=1)
    test.loc[:39, "height"] += 100
    found = finding(scaling_range, customers(), test)
    assert (found.status, found.columns) == ("warn", ["height"])
    assert set(range(40)) <= set(found.offending["test"])


@pytest.mark.parametrize("scale", ["standard", "minmax"])
def test_one_extreme_crushes_a_column_until_it_is_capped(scale):
    train, test = customers(), customers(200, seed=1)
    train.loc[5, "height"] = 17_000
    found = finding(scaling_range, train, test, scale=scale)
    assert (found.status, found.columns, found.offending["train"]) == ("warn", ["height"], [5])
    assert finding(scaling_range, train, test, scale=scale, **found.fix).status == "pass"


@pytest.mark.slow
def test_short_tables_and_the_time_column_raise_no_alarm():
    assert {finding(scaling_range, customers(40, seed)).status for seed in range(10)} == {"pass"}
    assert finding(scaling_range, customers().assign(day=np.arange(1000.0)), time="day").status == "pass"
