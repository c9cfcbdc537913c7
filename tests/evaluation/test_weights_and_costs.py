import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from data_quality_project import InputError, load_model
from data_quality_project.evaluation.metrics import METRICS
from data_quality_project.evaluation.predictions import Predictions
from tests.tables import customers, split_of
from tests.workspaces import Shop

rng = np.random.default_rng(0)
ACTUAL, STATED, WEIGHTS = (
    rng.integers(2, size=200),
    rng.random(200).round(1) * 0.9 + 0.05,
    rng.gamma(1, 1, 200),
)


@pytest.mark.parametrize(
    ("name", "oracle"),
    {
        "roc_auc": metrics.roc_auc_score,
        "average_precision": metrics.average_precision_score,
        "log_loss": metrics.log_loss,
        "brier": metrics.brier_score_loss,
        "accuracy": metrics.accuracy_score,
        "balanced_accuracy": metrics.balanced_accuracy_score,
        "f1": metrics.f1_score,
        "mcc": metrics.matthews_corrcoef,
        "r2": metrics.r2_score,
        "mae": metrics.mean_absolute_error,
        "rmse": metrics.root_mean_squared_error,
    }.items(),
)
def test_a_weighted_metric_is_scikit_learns(name, oracle):
    metric, decided = METRICS[name], (STATED > 0.5).astype(int)
    said = Predictions(ACTUAL, decided, np.column_stack([1 - STATED, STATED]), ("a", "b"), 1)
    if "regression" in metric.tasks:
        said = Predictions.of_numbers(ACTUAL, STATED)
    expected = oracle(ACTUAL, decided if metric.judges_decisions else STATED, sample_weight=WEIGHTS)
    assert metric(said.weighted(WEIGHTS)) == pytest.approx(expected)


@pytest.mark.parametrize("balance", ["none", "weights"])
def test_weights_reach_the_fit_and_the_score(tmp_path, balance):
    frame = customers(600)
    shop = Shop(tmp_path, frame.assign(w=np.where(frame.y == "left", 5, 1)), weight="w", balance=balance)
    shop.make()
    model, test = load_model("shop", tmp_path), shop.load("test").frame
    left = model.predict_proba(test.drop(columns="w"))[:, 0]
    assert np.average(left, weights=test.w) == pytest.approx(
        np.average(test.y == "left", weights=test.w), abs=0.06
    )
    brier = metrics.brier_score_loss(test.y == "left", left, sample_weight=test.w)
    assert shop.load("evaluation").other_metrics["brier"] == pytest.approx(brier)


def test_costs_choose_the_threshold_for_the_positive_class(tmp_path):
    shop = Shop(tmp_path, positive="Stayed", costs={"false_positive": 4, "false_negative": 1})
    shop.make()
    found = shop.load("evaluation")
    assert (found.positive, found.threshold) == ("stayed", 0.8)
    (_, false_positives), (false_negatives, _) = found.confusion
    assert found.cost == pytest.approx((4 * false_positives + false_negatives) / found.rows)


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"weight": "region"}, "does not hold numbers"),
        ({"weight": "visits"}, "above 0 in every row"),
        ({"positive": "gone"}, "not one of the classes"),
        ({"threshold": 0.3, "costs": {"false_negative": 2}}, "not both"),
    ],
)
def test_a_mistake_is_named(settings, said):
    with pytest.raises(InputError, match=said):
        split_of(customers(300), **settings)


def test_a_numbers_interval_holds_new_rows_and_widens_with_the_noise(tmp_path):
    def draw(seed):
        rows = customers(2000, seed, "regression")
        return rows.assign(y=rows.age * (1 + np.random.default_rng(seed + 9).normal(0, 0.3, 2000)))

    shop, new = Shop(tmp_path, draw(0)), draw(1)
    shop.make()
    assert shop.load("evaluation").prediction_interval.coverage == pytest.approx(0.9, abs=0.05)
    new.to_csv(tmp_path / "new.csv", index=False)
    shop.dq("predict", "shop", "new.csv", "--out", "out.csv")
    out = pd.read_csv(tmp_path / "out.csv")
    assert out.y.between(out.prediction_low, out.prediction_high).mean() == pytest.approx(0.9, abs=0.03)
    width = out.prediction_high - out.prediction_low
    assert width[out.age > 60].mean() > 1.5 * width[out.age < 30].mean()
    _, ends = load_model("shop", tmp_path).predict(new, return_interval=True)
    assert ends[:, 0] == pytest.approx(out.prediction_low)
