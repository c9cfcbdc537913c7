"""The task, and a target's classes."""

import numpy as np
import pandas as pd
import pytest

from data_quality_project import audit
from tests.io.saving import raw_of
from tests.tables import customers


def repeated(**rows):
    return [label for label, count in rows.items() for _ in range(count)]


def shares(*rows):
    return np.repeat(np.arange(len(rows)), rows).tolist()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cells", "task", "labels"),
    [
        ([0, 1] * 10, "binary", ["0", "1"]),
        ([0.0, 1.0, np.nan] * 10, "binary", ["0", "1"]),
        ([True, False] * 10, "binary", ["False", "True"]),
        (["yes", "yes", "Yes", "no", "?"] * 10, "binary", ["no", "yes"]),
        (["01", "02", "03"] * 10, "multiclass", ["01", "02", "03"]),
        ([3, 4, 5, 6] * 10, "multiclass", ["3", "4", "5", "6"]),
        (list(range(15)) * 10, "regression", None),
        ([0.5, 1.0, 1.5] * 10, "regression", None),
        (repeated(good=30, bad=20, Good=1), "binary", ["bad", "good"]),
        (repeated(good=30, bad=20, GOOD=25, Bad=15), "binary", ["bad", "good"]),
        (["<=50K", ">50K"] * 20 + ["<=50K.", ">50K."] * 10, "binary", ["<=50K", ">50K"]),
        (["not paid", "paid"] * 20 + ["not\u00a0 paid"] * 10, "binary", ["not paid", "paid"]),
        (["1", "0"] * 20 + ["True", "False"] * 10, "binary", ["0", "1"]),
        (repeated(M=30, F=30, m=20, f=20), "binary", ["F", "M"]),
        (repeated(good=60, bad=40, goood=1), "binary", ["bad", "good"]),
        ([0, 1] * 50 + [9], "binary", ["0", "1"]),
        (repeated(good=60, bad=40, fair=5), "multiclass", ["bad", "fair", "good"]),
        (repeated(AA=30, Aa=40, aa=20), "multiclass", ["AA", "Aa", "aa"]),
        (repeated(T=30, F=40, N=20), "multiclass", ["F", "N", "T"]),
        (shares(900, 95, 5), "regression", None),
        (shares(800, 150, 35, 10, 5), "regression", None),
        (shares(220, 330, 250, 130, 50, 15, 5), "regression", None),
        (shares(720, 240, 40), "regression", None),
        ([-1, *shares(800, 150, 35, 10, 5)], "regression", None),
        ([500 * n for n in shares(800, 150, 35, 10, 5)], "regression", None),
        (shares(0, 500, 300, 120, 50, 20, 10), "regression", None),
        (shares(477, 122, 1), "binary", ["0", "1"]),
        (["1", "0"] * 40 + ["True", "False"] * 10 + ["unknown"], "binary", ["0", "1"]),
        (shares(0, 500, 300, 120, 50, 20), "multiclass", ["1", "2", "3", "4", "5"]),
        (shares(700, 200, 100), "multiclass", ["0", "1", "2"]),
        (shares(300, 300, 300, 5), "multiclass", ["0", "1", "2", "3"]),
    ],
    ids=lambda value: str(sorted(set(map(str, value))))[:30] if isinstance(value, list) else value,
)
def test_the_task_and_the_labels(cells, task, labels, tmp_path):
    frame = pd.DataFrame({"x": 1, "y": cells})
    frame.to_csv(tmp_path / "t.csv", index=False)
    frame.to_parquet(tmp_path / "t.parquet")
    for raw in map(raw_of, (frame, *tmp_path.iterdir())):
        y = raw.table.frame["y"]
        assert raw.schema.task == task
        assert y.cat.categories.tolist() == labels if labels else y.dtype == "float64"


def test_the_name_or_the_study_can_say_that_small_numbers_are_classes():
    frame = pd.DataFrame({"x": 1, "y": shares(800, 150, 35, 10, 5)})
    assert raw_of(frame, task="multiclass").schema.task == "multiclass"
    assert raw_of(frame.rename(columns={"y": "class"}), target="class").schema.task == "multiclass"


def test_a_rare_label_is_reported_unless_the_study_wants_it():
    frame = customers(300)
    frame.loc[7, "y"] = "lfet"
    result = audit(frame, "y")
    assert (result.split.schema.task, result.split.left_out) == ("binary", {"no target": 1})
    assert "'lfet'" in result["schema"].message
    assert "lfet" in set(audit(frame, "y", task="multiclass").split.train.y)
