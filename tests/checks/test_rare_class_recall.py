import numpy as np

from data_quality_project.checks.rare_class_recall import rare_class_recall
from tests.evaluation.scoring import linear, verdict
from tests.tables import customers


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
