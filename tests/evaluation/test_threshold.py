import numpy as np
import pytest

from data_quality_project.evaluation.metrics import METRICS
from data_quality_project.evaluation.predictions import Predictions
from data_quality_project.evaluation.threshold import best_threshold


def test_the_threshold_follows_the_base_rate_unless_the_probabilities_are_off():
    rng = np.random.default_rng(0)
    chance = rng.beta(1, 9, 5000)
    actual = (rng.random(5000) < chance).astype(int)

    def chosen(stated, metric):
        held_out = Predictions(actual, actual, np.column_stack([1 - stated, stated]), ("a", "b"), 1)
        return best_threshold(held_out, METRICS[metric], base_rate=0.1)

    assert chosen(chance, "roc_auc") == 0.1
    assert chosen(chance, "accuracy") == 0.5
    assert chosen(np.sqrt(chance), "roc_auc") == pytest.approx(np.sqrt(0.1), abs=0.06)
