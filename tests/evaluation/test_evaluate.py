from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix, roc_auc_score
from sklearn.neighbors import KNeighborsClassifier

from data_quality_project.config.errors import InputError, LeakageError
from data_quality_project.data.splitting.sides import Holdout
from data_quality_project.evaluation.evaluate import evaluate, score_rows
from data_quality_project.evaluation.results import Evaluation
from tests.evaluation.scoring import linear, noise, scored_of
from tests.tables import customers


@pytest.fixture(scope="module")
def scored():
    return scored_of(customers(), model="linear")


def test_the_figures_are_those_of_the_chains_own_predictions(scored):
    result, chain, test = scored.evaluation, scored.chain, scored.split.test
    assert result.score == pytest.approx(roc_auc_score(test.y == "stayed", chain.predict_proba(test.X)[:, 1]))
    assert result.confusion == confusion_matrix(test.y, chain.predict(test.X)).tolist()
    assert result.baseline == 0.5 < result.interval[0] < result.score < result.interval[1] < 1
    assert sum(each.rows for each in result.calibration.bins) == result.rows == len(test)
    assert (result.importance[0].column, result.inflated_score) == ("age", None)


@pytest.mark.parametrize("task", ["binary", "multiclass", "regression"])
@pytest.mark.parametrize("rows", [12, 150])
def test_an_evaluation_survives_json_even_on_a_tiny_table(task, rows):
    result = scored_of(customers(rows, task=task), task=task, model="linear").evaluation
    assert Evaluation.model_validate_json(result.model_dump_json()) == result
    assert result.interval[0] <= result.score <= result.interval[1]
    assert bool(result.residuals) == (task == "regression") != bool(result.classes)


def test_a_lower_error_is_a_positive_gain():
    result = scored_of(customers(task="regression"), metric="mae", model="linear").evaluation
    assert not result.higher_is_better
    assert 0 < result.gain_interval[0] < result.baseline - result.score < result.gain_interval[1]


@pytest.mark.slow
def test_copies_of_training_rows_stay_out_of_the_headline():
    train, fresh, memoriser = customers(500), customers(200, seed=1), KNeighborsClassifier(1)
    honest = scored_of(train, fresh, model=memoriser).evaluation
    mixed = scored_of(train, pd.concat([fresh, train[:200]]), model=memoriser).evaluation
    assert (mixed.score, mixed.rows, mixed.copied_rows) == (honest.score, 200, 200)
    assert mixed.inflated_score > mixed.score + 0.1


def test_test_rows_that_are_all_copies_are_refused():
    with pytest.raises(InputError, match="repeats_are_real"):
        scored_of(customers(300), customers(300)[:60], model="linear")


def test_fresh_rows_of_one_class_are_refused():
    train = customers(300)
    with pytest.raises(InputError, match="all have the same value of 'y'"):
        scored_of(train, pd.concat([train[:30], customers(30, seed=1).assign(y="left")]), model="linear")


@pytest.mark.parametrize("change", [{"split": {"seed": 1}}, {"scale": "robust"}])
def test_parts_and_folds_of_another_split_or_recipe_are_refused(scored, change):
    other = scored_of(customers(), model="linear", **change)
    with pytest.raises(LeakageError, match="was fitted"):
        evaluate(other.chain, scored.split, scored.cross_validation)
    with pytest.raises(LeakageError, match="cross-validation"):
        evaluate(scored.chain, scored.split, other.cross_validation)


def test_a_class_unseen_in_training_counts_as_missed():
    test = customers(200, 1, "multiclass").replace({"y": {"low": "new"}})
    new = scored_of(customers(300, task="multiclass"), test, model="linear").evaluation.classes[-1]
    assert (new.label, new.train_share, new.recall, new.precision) == ("new", 0, 0, None)


def test_importance_finds_the_one_useful_column_among_many_and_says_it_chose():
    frame = noise(600, 120)
    result = scored_of(frame.assign(y=frame.x97 + frame.x3 / 5), model="linear").evaluation
    assert [each.column for each in result.importance[:2]] == ["x97", "x3"]
    assert "40 of 120 columns" in result.notes[0]


def test_a_batch_is_scored_on_its_labelled_rows(scored):
    test = scored.split.test
    partly = replace(test, frame=test.frame.assign(y=test.y.where(np.arange(len(test)) < 100)))
    first = Holdout(test.frame[:100], test.schema, test.study)
    assert score_rows(scored.chain, partly) == score_rows(scored.chain, first) > 0.6
    for rows in (test.frame[test.y == "left"], test.frame[:0]):
        assert score_rows(scored.chain, replace(test, frame=rows)) is None


def test_a_panel_keeps_its_later_rows_and_scores_new_subjects_apart():
    frame = customers(1000, task="regression").assign(month=np.arange(1000) // 50, shop=np.arange(1000) % 50)
    frame.loc[900:, "shop"] += 50
    found = linear(frame, time="month", group="shop").evaluation
    assert found.rows == 200 and [(s.kind, s.rows) for s in found.subjects] == [
        ("returning", 100),
        ("new", 100),
    ]


def test_the_interval_widens_when_the_score_moves_between_periods():
    steady = customers(3000, task="regression").assign(day=np.arange(3000))
    noise = np.random.default_rng(0).normal(0, 25, 3000) * (steady.day // 300 % 2) * (steady.day < 2400)
    calm, moving = (linear(f, time="day").evaluation for f in (steady, steady.assign(y=steady.y + noise)))
    assert moving.interval[0] < calm.interval[0] - 0.15 and "backtest" in moving.interval_method


def test_too_few_periods_give_no_interval():
    found = linear(customers(600).assign(year=np.arange(600) // 200), time="year").evaluation
    assert found.interval is None and "too few periods" in found.interval_method
