import numpy as np
import pandas as pd
import pytest

from data_quality_project import run
from tests.tables import customers
from tests.workspaces import Shop

pytestmark = pytest.mark.slow


def result_for(frame, tmp_path):
    Shop(tmp_path, frame)
    return run("shop", tmp_path)


def test_flipped_labels_come_first_with_the_right_one(tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(2000, 4))).add_prefix("x")
    truth, flipped = frame.sum(axis=1) + rng.normal(0, 0.4, 2000) > 0, rng.random(2000) < 0.05
    result = result_for(frame.assign(y=np.where(truth ^ flipped, "up", "down")), tmp_path)
    first = result.rows("label_errors").loc["train"][:40]
    assert result["label_errors"].status == "warn" and flipped[first.index].mean() > 0.9
    assert (first.likelier != first.y).all() and not result["label_errors"].offending["test"]


def test_a_wrong_number(tmp_path):
    frame = customers(task="regression")
    frame.loc[:9, "y"] += 100
    rows = result_for(frame, tmp_path).rows("label_errors").loc["train"]
    assert len(rows) >= 5 and rows.index.max() < 10 and (rows.y - rows.likelier > 50).all()


def test_ordinary_noise_is_a_note(tmp_path):
    assert result_for(customers(2000), tmp_path)["label_errors"].status == "note"
