import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from benchmarks.coverage import Case, coverage, draw
from data_quality_project.evaluation.intervals import Blocks, blocks_of, replicates, score_interval, wilson
from data_quality_project.evaluation.metrics import METRICS
from data_quality_project.evaluation.predictions import Predictions
from tests.tables import customers, split_of


def interval(name, predictions, blocks):
    return score_interval(
        METRICS[name], predictions, replicates(METRICS[name], predictions, Blocks(blocks, ""))
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "case",
    [
        Case("roc_auc", "binary", 300, group_size=10),
        Case("balanced_accuracy", "multiclass", 300, group_size=10, uneven=True),
        Case("r2", "regression", 40),
        Case("r2", "regression", 1000, memory=0.9),
    ],
    ids=str,
)
def test_the_interval_holds_the_true_score_about_95_times_in_100(case):
    assert 0.91 <= coverage(case, repeats=250, truth_rows=300_000) <= 0.99


def test_ignoring_groups_would_make_the_interval_far_too_narrow():
    predictions, groups = draw(Case("r2", "regression", 600, group_size=30), 600, np.random.default_rng(0))
    by_group, by_row = (np.ptp(interval("r2", predictions, blocks)) for blocks in (groups, np.arange(600)))
    assert by_group > 2 * by_row


def test_a_perfect_score_on_few_rows_is_not_certain():
    actual = np.arange(20) % 2
    perfect = Predictions(actual, actual, np.eye(2)[actual], ("a", "b"), 1)
    low, high = interval("roc_auc", perfect, np.arange(20))
    assert 0.7 < low < 0.9
    assert high == pytest.approx(1)


def test_one_positive_row_tells_next_to_nothing():
    actual = (np.arange(50) == 0).astype(int)
    low, _ = interval("roc_auc", Predictions(actual, actual, np.eye(2)[actual], ("a", "b"), 1), np.arange(50))
    assert low < 0.5


def test_wilson_agrees_with_scipy():
    assert wilson(3 / 17, 17) == pytest.approx(
        tuple(binomtest(3, 17).proportion_ci(method="wilson")), abs=1e-4
    )


def test_blocks_keep_groups_whole():
    test = split_of(customers(3000).assign(shop=np.arange(3000) // 2), group="shop").test
    blocks = blocks_of(test, np.arange(len(test)))
    assert pd.Series(blocks.of_row).groupby(test.frame.shop.to_numpy()).nunique().max() == 1
    assert blocks.count < test.frame.shop.nunique()


def test_blocks_in_time_are_unbroken_periods_that_keep_ties_together():
    test = split_of(customers().assign(day=np.arange(1000) // 7), time="day").test
    spans = test.frame.day.groupby(blocks_of(test, np.arange(len(test))).of_row).agg(["min", "max"])
    assert len(spans) == 8
    assert (spans["min"].to_numpy()[1:] > spans["max"].to_numpy()[:-1]).all()


def test_one_test_instant_falls_back_on_records_and_says_so():
    test = split_of(customers().assign(year=np.arange(1000) // 200), time="year").test
    assert "too few different times" in blocks_of(test, np.arange(len(test))).method
