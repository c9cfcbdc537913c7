import re

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.naive_bayes import GaussianNB

from data_quality_project.checks.suspicious_score import suspicious_score
from tests.evaluation.scoring import linear, noise, scored_of, verdict
from tests.tables import customers


def with_hint(frame, name="refund", blur=0.15, seed=5):
    return frame.assign(
        **{name: (frame.y == "left") + np.random.default_rng(seed).normal(0, blur, len(frame))}
    )


def signs(scored):
    return {row["sign"] for row in verdict(suspicious_score, scored).details["signs"] if row["seen"]}


def test_a_leak_is_near_perfect_and_rests_on_its_column():
    scored = linear(with_hint(customers()))
    finding = verdict(suspicious_score, scored)
    assert (finding.status, finding.columns) == ("warn", ["refund"])
    assert signs(scored) == {"near perfect", "resting on few columns"}
    assert re.search(r"refitted without it, roc_auc falls from 1 to 0\.[78]", finding.message)


def test_two_leaks_that_cover_for_each_other_are_both_named():
    frame = with_hint(with_hint(customers()), "fee", seed=6)
    assert sorted(verdict(suspicious_score, linear(frame)).columns) == ["fee", "refund"]


def test_an_easy_problem_with_many_causes_names_no_column():
    cells = noise(600, 12).drop(columns="y")
    finding = verdict(suspicious_score, linear(cells.assign(y=cells.sum(axis=1))))
    assert (finding.status, finding.columns) == ("warn", [])


@pytest.mark.slow
@pytest.mark.parametrize(("metric", "tight", "loose"), [("r2", 0.2, 0.8), ("mae", 11, 5)])
def test_the_ceiling_is_a_sign_whichever_way_the_metric_runs(metric, tight, loose):
    frame = customers(task="regression")
    assert "above the ceiling" in signs(linear(frame, metric=metric, score_ceiling=tight))
    assert not signs(linear(frame, metric=metric, score_ceiling=loose))


def test_test_rows_far_easier_than_the_folds_are_a_sign():
    train, test = with_hint(customers(), blur=1.5), customers(1500, seed=1)
    easy = test[(test.y == "left") == (test.age > 50)]
    assert "above cross-validation" in signs(linear(train, with_hint(easy, blur=1.5)))
    assert not signs(linear(train, with_hint(test, blur=1.5)))


@pytest.mark.slow
def test_a_jump_is_measured_from_the_best_earlier_model():
    frame = with_hint(customers(2000), blur=0.45)
    before, poor = linear(frame, ignore=["refund"]).use, linear(frame, ignore=["refund", "age"]).use
    assert "a jump from earlier runs" in signs(linear(frame, earlier=[before]))
    assert not signs(linear(frame, ignore=["refund", "height"], earlier=[before, poor]))


class Primed(ClassifierMixin, BaseEstimator):
    """Ignores the labels that it is fitted on, as an estimator fitted beforehand on the whole table does."""

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def predict(self, X):
        return (X["age"] < 0).to_numpy(int)


def test_skill_that_survives_shuffled_labels_is_a_sign():
    assert "skill on shuffled labels" in signs(scored_of(customers(), model=Primed()))
    assert not signs(scored_of(customers(), model=GaussianNB()))
