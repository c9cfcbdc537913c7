import re

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

from data_quality_project.checks.beats_baseline import beats_baseline
from data_quality_project.checks.calibration import calibration
from data_quality_project.checks.catalog import checks_at
from data_quality_project.checks.holdout_reuse import holdout_reuse
from data_quality_project.checks.overfitting import overfitting
from data_quality_project.checks.rare_class_recall import rare_class_recall
from data_quality_project.checks.suspicious_score import suspicious_score
from data_quality_project.checks.weak_segments import weak_segments
from tests.evaluation.scoring import noise, scored_of, verdict
from tests.tables import customers


def linear(frame, test=None, **settings):
    return scored_of(frame, test, **{"model": "linear", **settings})


def with_hint(frame, name="refund", blur=0.15, seed=5):
    return frame.assign(
        **{name: (frame.y == "left") + np.random.default_rng(seed).normal(0, blur, len(frame))}
    )


def signs(scored):
    return {row["sign"] for row in verdict(suspicious_score, scored).details["signs"] if row["seen"]}


@pytest.mark.parametrize("task", ["binary", "multiclass", "regression"])
def test_every_score_check_is_silent_on_an_honest_model(task):
    scored = scored_of(customers(1500, task=task))
    statuses = {check.name: verdict(check, scored).status for check in checks_at("score")}
    assert len(statuses) == 7
    assert set(statuses.values()) <= {"pass", "skipped"}, statuses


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


@pytest.mark.parametrize("metric", ["roc_auc", "accuracy", "log_loss"])
def test_a_model_of_noise_does_not_beat_the_baseline(metric):
    assert verdict(beats_baseline, linear(noise(500, 5), metric=metric)).status == "warn"
    assert verdict(beats_baseline, linear(customers(2000), metric=metric)).status == "pass"


def test_a_rare_class_is_missed_at_even_odds_and_found_at_the_chosen_threshold():
    frame = customers(3000)
    frame["y"] = np.where(np.random.default_rng(1).random(3000) < (frame.age > 55) * 0.15, "fraud", "fine")
    missed = verdict(rare_class_recall, linear(frame, threshold=0.9))
    assert (missed.status, missed.observed) == ("warn", 0)
    assert "never predicts 'fraud'" in missed.message
    assert verdict(rare_class_recall, linear(frame)).status == "pass"


def test_a_rare_class_with_no_test_row_is_reported():
    train = customers(300, task="multiclass")
    train.loc[:4, "y"] = "odd"
    finding = verdict(rare_class_recall, linear(train, customers(200, 1, "multiclass")))
    assert "No scored test row is 'odd'" in finding.message


@pytest.mark.parametrize("task", ["binary", "multiclass"])
def test_a_memorising_tree_overfits_and_is_overconfident(task):
    scored = scored_of(customers(task=task), model=DecisionTreeClassifier())
    assert [verdict(check, scored).status for check in (overfitting, calibration)] == ["warn", "warn"]


def test_rows_that_miss_together_are_not_taken_for_miscalibration():
    people = customers(150).assign(person=np.arange(150))
    visits = people.loc[people.index.repeat(30)].assign(visit=np.tile(np.arange(30), 150))
    finding = verdict(calibration, linear(visits, group="person"))
    assert finding.status == "pass"
    assert finding.observed > calibration.thresholds["largest_gap"]


def test_a_region_whose_labels_are_reversed_is_a_weak_segment():
    test = customers(1000, seed=1)
    reversed_ = test.assign(
        y=test.y.mask(test.region == "west", test.y.map({"left": "stayed", "stayed": "left"}))
    )
    finding = verdict(weak_segments, linear(customers(), reversed_))
    assert (finding.status, finding.columns) == ("warn", ["region"])
    assert "region is 'west'" in finding.message
    assert verdict(weak_segments, linear(customers(), test)).status == "pass"


def test_rows_that_lack_the_key_column_are_a_weak_segment():
    frame = noise(2000, 3)
    frame = frame.assign(y=frame.x0 + frame.x1 / 4, x0=frame.x0.mask(frame.index % 8 == 0))
    assert "x0 is missing" in verdict(weak_segments, linear(frame.assign(x1=0))).message


def test_the_band_where_one_class_gives_way_to_the_other_is_no_weak_segment():
    frame = noise(5000, 3)
    scored = linear(frame.assign(y=frame.x0 + frame.x1 / 3 > 0), ignore=["x1"])
    band = scored.evaluation.segments[0]
    assert band.loss > 2 * band.loss_elsewhere
    assert verdict(weak_segments, scored).status == "pass"


def tuning(frames_and_settings, test=None):
    uses = []
    for frame, settings in frames_and_settings:
        scored = linear(frame, test, earlier=uses, **settings)
        uses = [*uses, scored.use]
    return verdict(holdout_reuse, scored)


SCALES = [{"scale": scale} for scale in ("standard", "minmax", "robust", "none")]


def test_a_fourth_model_on_one_test_set_is_tuning():
    tries = [(customers(200), settings) for settings in SCALES]
    assert tuning(tries[:3]).status == "pass"
    assert (tuning(tries).status, tuning(tries).observed) == ("warn", 4)


def test_reruns_and_refits_on_a_grown_table_do_not_count():
    frame = customers(300)
    assert tuning([(frame[:rows], {}) for rows in (200, 200, 250, 300)], customers(100, seed=1)).observed == 1


def test_tuning_is_still_seen_when_the_test_set_grows_but_not_when_it_is_new():
    def after_three_models(test):
        earlier = [linear(customers(200), customers(100, seed=1), **settings).use for settings in SCALES[:3]]
        return verdict(holdout_reuse, linear(customers(200), test, earlier=earlier, **SCALES[3])).observed

    assert after_three_models(pd.concat([customers(100, seed=1), customers(50, seed=2)])) == 4
    assert after_three_models(customers(100, seed=2)) == 1
