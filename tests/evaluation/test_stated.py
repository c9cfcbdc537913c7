"""Judging a model that was fitted elsewhere."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import balanced_accuracy_score, r2_score, roc_auc_score

from data_quality_project import InputError, audit
from tests.tables import customers
from tests.workspaces import dq

INPUTS = ["age", "member"]


def fitted(task="binary", relabel=None):
    train, test = (customers(300, seed, task) for seed in (0, 1))
    if relabel:
        train, test = (rows.assign(y=rows.y.map(relabel)) for rows in (train, test))
    model = (LinearRegression() if task == "regression" else LogisticRegression()).fit(train[INPUTS], train.y)
    return train, test, model


@pytest.mark.parametrize("relabel", [None, {"left": 10, "stayed": 9}, {"left": False, "stayed": True}])
def test_every_form_of_two_classes_gives_scikit_learns_score(relabel):
    train, test, model = fitted(relabel=relabel)
    proba = model.predict_proba(test[INPUTS])
    named = pd.DataFrame(proba, columns=model.classes_).add_prefix("probability_").iloc[:, ::-1]
    for given in (
        {"predictions": proba[:, 1]},
        {"predictions": proba},
        {"predictions": named},
        {"pipeline": model},
    ):
        result = audit(train, "y", test, **given)
        assert result.evaluation["score"] == pytest.approx(roc_auc_score(test.y, proba[:, 1]))
        assert result["calibration"].status == result["beats_baseline"].status == "pass"
    classes = audit(train, "y", test, predictions=model.predict(test[INPUTS]))
    assert classes.evaluation["score"] == pytest.approx(
        balanced_accuracy_score(test.y, model.predict(test[INPUTS]))
    )
    assert classes["calibration"].status == "skipped"


def test_several_classes():
    train, test, model = fitted("multiclass")
    result = audit(train, "y", test, predictions=model.predict_proba(test[INPUTS]))
    assert result.evaluation["score"] == pytest.approx(
        balanced_accuracy_score(test.y, model.predict(test[INPUTS]))
    )


def test_copies_and_unlabelled_rows_are_left_out_and_a_perfect_score_is_doubted():
    train, test, model = fitted("regression")
    table = pd.concat([test[:5].assign(y=np.nan), train[:40], test[5:]])
    result = audit(train, "y", table, pipeline=model)
    assert result.evaluation["copied_rows"] == 40 and "fitted elsewhere" in repr(result)
    assert result.evaluation["score"] == pytest.approx(r2_score(test.y[5:], model.predict(test[INPUTS][5:])))
    assert audit(train, "y", test, predictions=test.y + 0.01)["suspicious_score"].status == "warn"


@pytest.mark.parametrize("with_training_rows", [True, False])
def test_a_file_with_a_column_of_predictions(tmp_path, with_training_rows):
    train, test, model = fitted()
    train.to_csv(tmp_path / "train.csv", index=False)
    test = test.assign(risk=model.predict_proba(test[INPUTS])[:, 1].round(4))
    test.to_csv(tmp_path / "scored.csv", index=False, sep=";", decimal=",")
    files = ["train.csv", "--test", "scored.csv"] if with_training_rows else ["scored.csv"]
    answer = dq(
        tmp_path,
        "check",
        *files,
        "--target",
        "y",
        "--predictions",
        "risk",
        "--json",
        "--strict",
        "--report",
        "r.html",
    )
    assert answer.status == 0 and "risk" not in answer.json["features"]
    assert answer.json["evaluation"]["score"] == pytest.approx(roc_auc_score(test.y, test.risk))
    assert "fitted elsewhere" in (tmp_path / "r.html").read_text()


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"predictions": np.full(7, 0.5)}, "there are 7, and the test table has 300"),
        ({"predictions": np.full(300, 2.5)}, "from 0 to 1"),
        ({"predictions": np.full(300, np.nan)}, "300 rows have none"),
        ({"predictions": np.full(300, "gone")}, "no class 'gone'"),
        ({"predictions": "risk"}, "no column 'risk'"),
        ({"pipeline": LogisticRegression()}, "not fitted"),
        ({"model": LogisticRegression()}, "as `pipeline=`"),
    ],
)
def test_a_mistake_is_named(given, said):
    with pytest.raises(InputError, match=said):
        audit(customers(300), "y", customers(300, 1), **given)


@pytest.mark.slow
def test_the_manuals_example_runs(tmp_path, monkeypatch):
    root = Path(__file__).parents[2]
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").symlink_to(root / "data")
    names = {}
    exec(re.search(r"```python\n(.*?)```", (root / "docs/own-model.md").read_text(), re.DOTALL)[1], names)
    found = names["result"].evaluation
    assert found["baseline"] < found["interval"][0] < found["score"] and (tmp_path / "report.html").exists()
