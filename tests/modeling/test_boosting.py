import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss, r2_score

from data_quality_project.modeling.chain import fit_chain
from data_quality_project.modeling.learners.blending import best_share
from data_quality_project.modeling.learners.boosting import Boosting
from data_quality_project.modeling.learners.budget import Budget
from data_quality_project.modeling.rows import StoppingFolds
from tests.modeling.helpers import prepared, train_on
from tests.tables import customers

pytestmark = pytest.mark.filterwarnings("error")


def trees_grown(frame, **settings):
    [[boosting]] = fit_chain(train_on(frame, model="boosting", **settings)).model.learners_
    return max(text.count("Tree=") for text, _ in boosting.trees_)


def test_subjects_that_can_only_be_memorised_stop_the_trees_early():
    rng, subject = np.random.default_rng(0), np.arange(300) // 6
    frame = pd.DataFrame(rng.normal(size=(50, 3))[subject], columns=["a", "b", "y"])
    frame = frame.assign(visit=rng.normal(size=300), y=frame.y + rng.normal(0, 0.1, 300))
    assert 4 * trees_grown(frame.assign(subject=subject), group="subject") < trees_grown(frame)


def test_stopping_folds_look_forward_under_a_time_split():
    rows = prepared(customers(200).assign(day=pd.date_range("2023-01-01", periods=200)), time="day").rows
    made = StoppingFolds(rows).split()
    assert made and all(rows.X.day[fit].max() < rows.X.day[held].min() for fit, held in made)


def test_stopping_folds_keep_copies_and_added_rows_together():
    rows = prepared(pd.concat([customers(100)] * 2, ignore_index=True), balance="oversample").rows
    made, incomes = StoppingFolds(rows).split(), rows.X.income.to_numpy()
    assert made and not any(np.isin(incomes[held], incomes[fit]).any() for fit, held in made)


@pytest.mark.parametrize("target", [np.exp, np.negative], ids=["skewed amounts", "any sign"])
def test_numbers_come_back_in_their_own_units(target):
    frame = pd.DataFrame({"a": np.random.default_rng(0).uniform(0, 4, 150)})
    train = train_on(frame.assign(y=1000 * target(frame.a)), model="boosting")
    assert r2_score(train.y, fit_chain(train).predict(train.frame)) > 0.95


def test_amounts_that_were_all_zero_until_lately_are_fitted():
    frame = customers(100, task="regression").assign(day=pd.date_range("2023-01-01", periods=100))
    train = train_on(frame.assign(y=np.r_[np.zeros(92), 1:9]), time="day", model="boosting")
    predicted = fit_chain(train).predict(train.frame)
    assert 0 <= predicted[:50].max() < predicted[-8:].min()


def test_long_steps_do_not_overshoot_on_a_rare_class():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(40_000, 3)), columns=["a", "b", "c"])
    y = (rng.logistic(size=len(X)) < 2 * X.a - 8).to_numpy(int)
    stated = Boosting("binary", quick=True).fit(X[::2], y[::2]).predict_proba(X[1::2])
    assert log_loss(y[1::2], stated) < log_loss(y, np.full(len(y), y.mean()))


def test_a_larger_table_gets_fewer_rounds_and_at_last_needs_no_folds():
    small, large = (Budget.of((rows, 60), 1, quick=False) for rows in (1000, 1_000_000))
    assert small.rounds > 10 * large.rounds
    assert large.hurried and not small.hurried
    assert large.folds(StoppingFolds(rows=None), np.empty(0)) == []


def test_the_better_model_gets_the_larger_share():
    truth, first, second = np.random.default_rng(0).normal(size=(3, 2000))
    assert best_share(truth + first, truth + 2 * second, truth) == 0.8
    assert best_share(truth + first, truth, truth) == 0
    assert best_share(first, first, truth) == 0.5
