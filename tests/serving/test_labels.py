"""The record of what was served, and its score."""

import os

import pandas as pd
import pytest
from sklearn.metrics import r2_score, roc_auc_score

from data_quality_project.serving.batches import Batch, is_done
from data_quality_project.serving.labels import LateLabels, score_served
from data_quality_project.serving.released import Released
from data_quality_project.storage.batches import BatchRecord
from tests.tables import customers
from tests.workspaces import Shop


def orders(rows, seed, task="binary"):
    return customers(rows, seed, task).assign(order=[f"o{seed}-{n}" for n in range(rows)])


def released(root, task="binary"):
    shop = Shop(root, orders(1500, 0, task), id="order")
    shop.make()
    return shop


def deliver(shop, frame, name):
    os.utime(path := shop.set_table(frame, name), (when := 1e9 + len(list(path.parent.iterdir())), when))
    return path


def serve(shop, frame):
    deliver(shop, frame, "batches/1.csv")
    batch = Batch(shop.start().run, "1.csv")
    assert not batch.check().blockers
    batch.predict()
    return scored(shop)


def scored(shop):
    score_served(shop.start().run, "1.csv")
    return BatchRecord(shop.store, "1.csv").result()


def awaiting(shop):
    return bool(LateLabels(shop.study, Released.of(shop.store)).awaited_by(BatchRecord(shop.store, "1.csv")))


def served(shop):
    return pd.read_csv(shop.store.root / "predictions" / "1.csv")


def drop(result):
    return next(finding.status for finding in result.checks if finding.name == "score_drop")


@pytest.mark.parametrize("task", ["binary", "regression"])
def test_late_labels_score_what_was_served(tmp_path, task):
    shop, rows = released(tmp_path, task), orders(500, 1, task)
    early = serve(shop, rows.drop(columns="y"))
    assert (early.score, drop(early), awaiting(shop)) == (None, "skipped", False)

    first = deliver(shop, rows[["order", "y"]][:200][::-1], "labels/a.csv")
    assert awaiting(shop) and scored(shop).labelled_rows == 200 and not awaiting(shop)
    first.unlink()
    deliver(shop, rows[["order", "y"]][200:], "labels/b.csv")
    result, out = scored(shop), served(shop)
    true = (
        roc_auc_score(rows.y == "left", out.probability_left)
        if task == "binary"
        else r2_score(rows.y, out.prediction)
    )
    assert (result.score, result.labelled_rows, drop(result)) == (pytest.approx(true), 500, "pass")
    assert early.estimated_score == pytest.approx(true, abs=0.1)

    deliver(shop, rows[["order"]].assign(y=rows.y.to_numpy()[::-1]), "labels/c.csv")
    assert drop(scored(shop)) == "warn"


def test_the_estimate_falls_when_the_rows_are_harder_to_tell_apart(tmp_path):
    shop, rows = released(tmp_path), orders(4000, 1)
    rows = rows[rows.age.between(42, 48)]
    result = serve(shop, rows)
    assert result.estimated_score == pytest.approx(result.score, abs=0.06)
    assert result.estimated_score < Released.of(shop.store).release.score - 0.08


def test_labels_added_to_an_old_batch_leave_its_predictions_and_corrected_inputs_do_not(tmp_path):
    shop, rows = released(tmp_path), orders(300, 1)
    serve(shop, rows.drop(columns="y"))
    before = served(shop)
    shop.set_table(pd.concat([orders(1500, 0), orders(500, 2)]))
    shop.make()
    result = serve(shop, rows)
    assert served(shop).equals(before) and is_done(shop.store, shop.folder / "batches" / "1.csv")
    assert (result.release, result.score) == (
        1,
        pytest.approx(roc_auc_score(rows.y == "left", before.probability_left)),
    )
    assert serve(shop, rows.assign(age=rows.age + 0.1)).release == 2
