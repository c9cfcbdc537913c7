import numpy as np
import pandas as pd
import pytest

from data_quality_project.reporting.columns import Columns
from data_quality_project.reporting.target import Target
from tests.reporting.results import Page, faulty, labels, points
from tests.tables import customers, split_of


@pytest.mark.parametrize("task", ["binary", "multiclass", "regression"])
def test_pictures_against_the_target_ignore_the_test_rows(task):
    train, test = faulty(task)
    others = test.assign(y=test.y.to_numpy()[::-1], age=1.0, region="north")
    first, second = (Target(Columns(split_of(train, side))) for side in (test, others))
    for name in ("age", "region", "member", "joined"):
        assert first.against(name) == second.against(name) is not None


def test_the_curve_rises_where_the_target_does():
    curve = points(Target(Columns(split_of(customers(task="regression")))).against("age"), "class0")
    assert np.corrcoef(curve.T)[0, 1] < -0.9  # Pixels count downward.


def test_each_level_and_the_missing_values_get_their_own_share_of_the_rare_class():
    train = pd.DataFrame({"plan": ["a"] * 40 + ["b"] * 20 + [None] * 10, "x": np.arange(70.0) % 9})
    train["y"] = ["yes"] * 10 + ["no"] * 50 + ["yes"] * 10
    chart = Target(Columns(split_of(train, train[5:25]))).against("plan")
    assert labels(chart) == ["a (40 rows)", "b (20 rows)", "(missing) (10 rows)"]
    assert [Page(row.marks).text for row in chart.rows] == ["25%", "0%", "100%"]
