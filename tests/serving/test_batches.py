import os
import time
import warnings

import numpy as np
import pandas as pd
import pytest

from data_quality_project import load_model
from data_quality_project.config.errors import Stopped
from data_quality_project.serving import pruning
from data_quality_project.serving.arrivals import at_rest, batch_files
from data_quality_project.serving.batches import Batch, is_done
from data_quality_project.serving.labels import score_served
from data_quality_project.storage import history
from tests.tables import customers
from tests.workspaces import Shop

AGE_RULE = [{"type": "expect_column_values_to_be_between", "column": "age", "min_value": -20}]


def arrive(shop, frame, name="monday.csv"):
    shop.set_table(frame, f"batches/{name}")
    return Batch(shop.start().run, name)


def alarms(batch):
    return {finding.name: finding for finding in batch.check().findings if finding.alarms}


def score(batch):
    batch.predict()
    score_served(batch.run, batch.name)
    return batch.record.result().score


@pytest.fixture
def released(shop):
    shop.set_study(expectations=AGE_RULE)
    shop.make()
    return shop


def test_a_clean_batch_is_predicted_in_order_and_scored_if_labelled(released):
    rows = customers(200, seed=5)
    batch = arrive(released, rows.drop(columns="y"))
    assert (alarms(batch), score(batch)) == ({}, None)
    assert pd.read_csv(batch.published).income.tolist() == rows.income.tolist()
    batch = arrive(released, rows)
    assert not alarms(batch)
    assert 0.7 < score(batch) < 0.9
    assert [point["kind"] for point in history.timeline(released.store)] == ["run", "batch"]
    assert {point["metric"] for point in history.timeline(released.store)} == {"roc_auc"}


@pytest.mark.parametrize(
    ("spoil", "harms"),
    [
        (lambda rows: rows.assign(age=rows.age * 365), True),
        (lambda rows: rows.assign(age=np.nan), True),
        (lambda rows: rows.assign(height=np.nan), False),  # The model hardly uses it.
        (lambda rows: rows[rows.age > 50], False),
    ],
)
def test_a_batch_fails_by_the_harm_to_the_model(released, spoil, harms):
    found = alarms(arrive(released, spoil(customers(300, seed=5).drop(columns="y"))))
    assert found
    assert [(f.name, f.columns) for f in found.values() if f.blocks] == [("harmful_inputs", ["age"])] * harms


def test_a_row_count_can_be_expected_of_batches_alone(shop):
    count = {"type": "expect_table_row_count_to_be_between", "min_value": 50, "max_value": 150}
    shop.set_study(expectations=[count | {"only": "batches"}])
    shop.make()
    assert "expectations" not in alarms(arrive(shop, customers(100, seed=5)))
    assert alarms(arrive(shop, customers(12, seed=5), "small.csv"))["expectations"].status == "fail"


def test_a_model_says_when_its_input_is_unlike_training(released):
    model, rows = load_model("shop", released.root), customers(50, seed=5)
    for spoilt, said in [
        (rows.assign(age=np.nan), "age is missing in 50 of 50"),
        (rows.assign(income=rows.income / 1000), "income lies far"),
        (rows[:1].assign(region="abroad"), "such as 'abroad'"),
    ]:
        with pytest.warns(UserWarning, match=said):
            model.predict(spoilt)
    with warnings.catch_warnings(action="error"):
        model.predict(rows)


def test_pruning_does_not_forget_that_a_batch_is_done(released):
    batch = arrive(released, customers(100, seed=5))
    batch.check()
    batch.predict()
    pruning.prune(released.store, days=0)
    assert is_done(released.store, batch.path)


def test_rows_that_the_model_was_fitted_on_are_not_scored(released):
    fitted_on = released.load("train").frame.index
    batch = arrive(released, customers(400).loc[fitted_on])
    batch.check()
    assert score(batch) is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("spoil", "check"),
    [
        (lambda rows: rows.assign(age=-rows.age), "expectations"),
        (lambda rows: rows.drop(columns="age"), "schema"),
    ],
)
def test_a_failing_batch_publishes_nothing_and_withdraws_its_earlier_version(released, spoil, check):
    good = arrive(released, customers(100, seed=5))
    good.check()
    good.predict()
    bad = arrive(released, spoil(customers(100, seed=5)))
    with pytest.raises(Stopped, match="not been checked"):
        bad.predict()
    assert (alarms(bad)[check].status, alarms(bad)[check].columns) == ("fail", ["age"])
    with pytest.raises(Stopped, match=check):
        bad.predict()
    assert not bad.published.exists()


@pytest.mark.slow
def test_history_tells_a_slow_creep_from_a_usual_wobble(tmp_path):
    def last_alarms(name, rates):
        def gappy(seed, rate):
            rows = customers(1500, seed=seed)
            return rows.assign(
                age=rows.age.mask(np.random.default_rng(seed + 100).permutation(1500) < rate * 1500)
            )

        shop = Shop(tmp_path / name, gappy(0, 0.10))
        shop.make()
        return [set(alarms(arrive(shop, gappy(n + 1, rate), f"{n}.csv"))) for n, rate in enumerate(rates)][-1]

    assert "missingness_shift" in last_alarms("sudden", [0.17])
    assert "missingness_shift" not in last_alarms(
        "wobble", [0.03, 0.18, 0.06, 0.15, 0.02, 0.19, 0.08, 0.13, 0.17]
    )
    assert "missingness_shift" in last_alarms("creep", np.linspace(0.10, 0.14, 12))


def test_a_file_that_is_still_being_written_is_not_picked_up(shop):
    def aged(name, content, seconds):
        (path := shop.folder / "batches" / name).parent.mkdir(exist_ok=True)
        path.write_bytes(content)
        os.utime(path, (time.time() - seconds,) * 2)
        return path

    assert at_rest(aged("whole.csv", b"a,b\n1,2\n", 60))
    assert not at_rest(aged("fresh.csv", b"a,b\n1,2\n", 0))
    assert not at_rest(aged("cut.csv", b"a,b\n1,", 60))
    assert not at_rest(aged("cut.parquet", b"PAR1....", 60))
    assert at_rest(aged("unended.csv", b"a,b\n1,2", 600))
    for name in (".hidden.csv", "upload.csv.part", "~$book.xlsx"):
        assert aged(name, b"a\n", 600) not in batch_files(shop.study)
