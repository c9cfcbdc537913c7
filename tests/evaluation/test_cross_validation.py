import numpy as np
import pandas as pd
import pytest

from data_quality_project.config.errors import LeakageError
from data_quality_project.data.splitting.sampling import sample_rows
from data_quality_project.evaluation import cross_validation
from data_quality_project.evaluation.cross_validation import CrossValidation, cross_validate
from data_quality_project.evaluation.trial import FoldScores
from data_quality_project.modeling.chain import Choice, fit_chain
from tests.evaluation.scoring import noise
from tests.tables import customers, split_of


def folded(frame, **settings):
    return cross_validate(split_of(frame, **settings).train)


@pytest.mark.slow
@pytest.mark.parametrize("metric", ["r2", "rmse"])
def test_the_model_that_suits_the_table_is_chosen(metric):
    frame = customers(500, task="regression")
    straight = folded(frame.assign(y=frame.age + frame.height), metric=metric)
    bent = folded(frame.assign(y=(frame.age - 45) * (frame.height - 170)), metric=metric)
    assert (straight.choice.model, bent.choice.model) == ("linear", "boosting")
    assert bent.score == bent.candidates["boosting"] == pytest.approx(np.mean(bent.fold_scores))
    assert CrossValidation.model_validate_json(bent.model_dump_json()) == bent


@pytest.mark.parametrize(("linear", "chosen"), [([0.9, 0.62, 0.73], "blend"), ([0.81, 0.72, 0.72], "linear")])
def test_only_a_steady_lead_displaces_the_blend(linear, chosen):
    scores = {"linear": linear, "blend": [0.8, 0.7, 0.7]}
    assert cross_validation._best({n: FoldScores(np.mean(s), s) for n, s in scores.items()}, 1) == chosen


def test_a_blend_that_is_asked_for_by_name_is_weighted_too():
    frame = customers(200, task="regression")
    choice = folded(frame.assign(y=frame.age + frame.height), model="blend").choice
    assert choice.model == "blend" and choice.linear_share > 0.8


@pytest.mark.slow
def test_selection_is_refitted_in_each_fold_so_noise_scores_at_chance():
    results = [folded(noise(100, 400, seed), select=10, model="linear") for seed in range(4)]
    assert np.mean([result.score for result in results]) == pytest.approx(0.5, abs=0.1)
    assert len({tuple(kept) for kept in results[0].fold_selections}) == 5


def test_test_rows_are_refused():
    with pytest.raises(LeakageError):
        cross_validate(split_of(customers(100)).test)


def test_a_fold_may_lack_a_class():
    frame = customers(200, task="multiclass")
    frame.loc[0, "y"] = "alone"
    assert 0.3 < folded(frame, model="linear").score < 0.7


def test_without_folds_a_model_and_threshold_are_still_chosen():
    train = split_of(customers(200).assign(site=np.arange(200) % 2), group="site").train
    result = cross_validate(train)
    assert (result.score, result.fold_scores, result.choice.model) == (None, [], "linear")
    assert result.choice.threshold == pytest.approx((train.y == train.positive).mean())
    assert "too few" in result.notes[0]


def test_a_large_table_is_sampled_and_says_so(monkeypatch):
    monkeypatch.setattr(cross_validation, "MOST_ROWS", 300)
    train = split_of(customers(), model="linear").train
    result = cross_validate(train)
    assert (result.rows, result.rows_used) == (train.fingerprint, 300)
    assert "sample of 300 of the 800" in result.notes[0]


def test_a_sample_keeps_proportions_and_loses_no_class():
    y = pd.Series(["a"] * 7000 + ["b"] * 2997 + ["c"] * 3, dtype="category")
    assert y.iloc[sample_rows(y, 100)].value_counts().to_dict() == {"a": 70, "b": 30, "c": 3}


def test_augmentation_that_hurts_is_reported():
    cells = noise(300, 4).drop(columns="y")
    frame = cells.assign(y=cells.x0 > cells.x3)  # Turning the grid swaps these two corners.
    result = folded(frame, augment={"grid": list(cells)}, model="linear")
    assert "Augmentation made the cross-validated score worse" in result.notes[0]


@pytest.mark.parametrize(("labels", "sought"), [("aab", "b"), ("abb", "a"), ("ab", "b")])
def test_folds_and_the_final_model_look_for_the_same_class(labels, sought):
    frame = customers(120).assign(y=list(labels) * (120 // len(labels)))
    train = split_of(frame).train
    assert train.positive == fit_chain(train, Choice(model="linear")).positive == sought


def test_a_threshold_in_the_study_is_kept():
    assert folded(customers(200), threshold=0.7, model="linear").choice.threshold == 0.7
