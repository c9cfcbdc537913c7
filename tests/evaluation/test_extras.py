from typing import get_args

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier

from data_quality_project.config.errors import LeakageError
from data_quality_project.config.treatments import Fill
from data_quality_project.evaluation.extras import EXTRAS, imputation_comparison, leak_price
from tests.evaluation.scoring import noise
from tests.tables import customers, split_of


def by(key, table):
    return {row[key]: row for row in table}


@pytest.mark.slow
def test_selecting_before_the_folds_is_optimistic_and_scaling_is_not():
    trains = [split_of(noise(80, 500, seed), select=20, model="linear").train for seed in range(3)]
    steps = pd.DataFrame([row for train in trains for row in leak_price(train)])
    means = steps.groupby("step").mean(numeric_only=True)
    assert means.right_order["selector"] < 0.62 < 0.85 < means.wrong_order["selector"]
    assert abs(means.flattery["scaler"]) < 0.03


@pytest.mark.slow
@pytest.mark.parametrize(
    ("step", "settings"), [("balancer", {"balance": "oversample"}), ("augmenter", {"augment": "jitter"})]
)
def test_copying_rows_before_the_folds_is_optimistic(step, settings):
    frame = noise(400, 5).assign(y=np.arange(400) % 6 == 0)
    row = by("step", leak_price(split_of(frame, model=KNeighborsClassifier(1), **settings).train))[step]
    assert row["right_order"] < 0.6 < 0.8 < row["wrong_order"]


@pytest.mark.slow
def test_dropping_rows_loses_to_filling_when_few_rows_are_whole():
    cells, rng = noise(300, 10).drop(columns="y"), np.random.default_rng(1)
    frame = cells.mask(rng.random(cells.shape) < 0.22).assign(y=cells.sum(axis=1) + rng.normal(0, 3, 300))
    methods = by("method", imputation_comparison(split_of(frame, model="linear").train))
    assert tuple(methods) == get_args(Fill)
    assert (methods["median"]["in_use"], methods["median"]["gain"]) == (True, 0)
    assert methods["complete_cases"]["gain"] < -0.05


@pytest.mark.parametrize("extra", EXTRAS.values())
def test_extras_refuse_test_rows(extra):
    with pytest.raises(LeakageError):
        extra(split_of(customers(100)).test)
