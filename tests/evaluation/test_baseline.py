from functools import partial

import numpy as np
import pandas as pd
import pytest

from data_quality_project.evaluation.baseline import baseline_for
from data_quality_project.evaluation.metrics import METRICS, metrics_for
from data_quality_project.evaluation.predictions import Predictions


def test_a_majority_guess_fools_accuracy_but_no_default():
    y = pd.Series(["common"] * 990 + ["rare"] * 10, dtype="category")
    like = Predictions(
        y.cat.codes.to_numpy(int), np.zeros(1000, int), np.zeros((1000, 2)), ("common", "rare"), 1
    )
    scores = {name: metric(baseline_for(y, like, metric)) for name, metric in metrics_for("binary").items()}
    assert (scores["accuracy"], scores["roc_auc"], scores["balanced_accuracy"]) == (0.99, 0.5, 0.5)
    assert scores["f1"] == pytest.approx(2 * 10 / 1010)


def test_the_numeric_baseline_comes_from_training_targets():
    like = Predictions.of_numbers([100, 200], [0, 0])
    made = partial(baseline_for, pd.Series([1.0, 2.0, 9.0]), like)
    assert made(METRICS["rmse"]).predicted.tolist() == [4, 4]
    assert made(METRICS["mae"]).predicted.tolist() == [2, 2]
