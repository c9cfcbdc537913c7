from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as reference

from data_quality_project.config.errors import InputError
from data_quality_project.config.study import Study
from data_quality_project.evaluation.intervals import Blocks, replicates, score_interval
from data_quality_project.evaluation.metrics import METRICS, metric_for, metrics_for
from data_quality_project.evaluation.predictions import Predictions


def classified(seed, count):
    """Probabilities come from a coarse grid, so that many rows tie."""
    rng = np.random.default_rng(seed)
    votes = rng.integers(1, 5, (60, count))
    proba, actual = (
        votes / votes.sum(1, keepdims=True),
        np.r_[np.arange(count), rng.integers(0, count, 60 - count)],
    )
    return Predictions(actual, proba.argmax(1), proba, tuple("abcd"[:count]), 1 if count == 2 else None)


@given(st.integers(0, 10**6), st.sampled_from([2, 4]))
def test_class_metrics_agree_with_scikit_learn(seed, count):
    p, binary = classified(seed, count), count == 2
    scores = p.proba[:, 1] if binary else p.proba
    expected = {
        "roc_auc": reference.roc_auc_score(p.actual, scores, multi_class="ovr"),
        "balanced_accuracy": reference.balanced_accuracy_score(p.actual, p.predicted),
        "accuracy": reference.accuracy_score(p.actual, p.predicted),
        "f1": reference.f1_score(p.actual, p.predicted, average="binary" if binary else "macro"),
        "mcc": reference.matthews_corrcoef(p.actual, p.predicted),
        "log_loss": reference.log_loss(p.actual, p.proba),
        "brier": reference.brier_score_loss(p.actual, p.proba),
    }
    if binary:
        expected["average_precision"] = reference.average_precision_score(p.actual, scores)
    ours = {name: metric(p) for name, metric in metrics_for("binary" if binary else "multiclass").items()}
    assert ours == pytest.approx(expected)


@given(st.integers(0, 10**6))
def test_number_metrics_agree_with_scikit_learn(seed):
    actual, predicted = np.random.default_rng(seed).normal(size=(2, 30))
    theirs = {
        "r2": reference.r2_score,
        "mae": reference.mean_absolute_error,
        "rmse": reference.root_mean_squared_error,
    }
    ours = {
        name: m(Predictions.of_numbers(actual, predicted)) for name, m in metrics_for("regression").items()
    }
    assert ours == pytest.approx({name: score(actual, predicted) for name, score in theirs.items()})


def test_a_multiclass_brier_score_above_one_lies_within_its_interval():
    p = classified(0, 4)
    wrong = replace(p, proba=np.eye(4)[(p.actual + (np.arange(60) > 9)) % 4])
    metric = metric_for(Study.of(source="", target="y", metric="brier", score_ceiling=1.5), "multiclass")
    low, high = score_interval(metric, wrong, replicates(metric, wrong, Blocks(np.arange(60), "")))
    assert 1 < low < reference.brier_score_loss(wrong.actual, wrong.proba) < high < 2


@pytest.mark.parametrize("name", metrics_for("binary"))
def test_rows_of_one_class_have_no_score(name):
    p = classified(0, 2)
    assert METRICS[name](p[p.actual == 0]) is None
    assert METRICS[name](p[:0]) is None


@pytest.mark.parametrize(
    ("settings", "task", "cause"),
    [
        ({"metric": "rocauc"}, "binary", "Did you mean 'roc_auc'"),
        ({"metric": "r2"}, "binary", "does not suit a binary task"),
        ({"metric": "average_precision"}, "multiclass", "does not suit a multiclass task"),
        ({"score_ceiling": 95}, "binary", "score_ceiling: roc_auc runs from 0 to 1"),
    ],
)
def test_unusable_metric_settings_are_refused(settings, task, cause):
    with pytest.raises(InputError, match=cause):
        metric_for(Study.of(source="", target="y", **settings), task)
