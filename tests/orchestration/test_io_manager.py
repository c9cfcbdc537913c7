import sqlite3

import pandas as pd
import pytest

from data_quality_project import InputError, LeakageError, load_model
from data_quality_project.config.errors import Stopped
from data_quality_project.reporting.stored import run_result
from data_quality_project.serving import pruning
from data_quality_project.storage import history, releases
from tests.tables import customers
from tests.workspaces import with_leak

DATA = ("raw", "split", "train", "test")
FITS = ("cross_validation", "imputer", "scaler", "selector", "model", "evaluation")


def test_an_old_imputer_is_refused_with_a_new_split(shop):
    shop.make()
    shop.set_table(customers(500, seed=1))
    shop.make(*DATA)
    for name in ("scaler", "evaluation"):
        with pytest.raises(LeakageError, match="was made from another train"):
            shop.make(name)
    shop.make("imputer")
    assert shop.make("scaler").artifact("scaler").lineage["split"] == shop.store.latest_keys()["split"]


@pytest.mark.slow
def test_a_failed_check_stops_an_asset_launched_alone_later(shop):
    shop.make()
    before = shop.answers()
    shop.set_table(with_leak(customers(400)))
    assert shop.make("raw", "split").checks("split").blockers == ["target_leakage"]
    for name in ("train", "model", "evaluation", "release"):
        with pytest.raises(Stopped, match="split failed target_leakage"):
            shop.make(name)
    assert shop.answers() == before


def test_an_asset_made_under_other_settings_is_refused(shop):
    shop.make()
    shop.set_study(unavailable=["age"])
    with pytest.raises(Stopped, match="settings changed since raw"):
        shop.make("model")


@pytest.mark.slow
def test_assets_made_one_run_each_give_the_same_score_as_one_run(shop, tmp_path):
    for name in (*DATA, *FITS):
        alone = shop.make(name)
    whole = type(shop)(tmp_path / "other").make()
    assert alone.load("evaluation") == whole.load("evaluation")


def test_an_unchanged_rerun_fits_nothing_and_spends_no_test_rows(shop):
    shop.make()
    assert shop.make().reused >= set(FITS)
    assert len(shop.store.read("SELECT * FROM uses")) == len(history.timeline(shop.store)) == 1


@pytest.mark.slow
def test_tuning_keeps_the_split_and_is_noticed(shop):
    statuses = []
    for k in (1, 2, 3, 4, 5, 6):
        shop.set_study(select={"k": k})
        statuses.append(run_result(shop.make(), "evaluation")["holdout_reuse"].status)
    assert (statuses[0], statuses[-1]) == ("pass", "warn")
    assert len(list(shop.store.root.glob("artifacts/split/*"))) == 1


def test_dropping_or_renaming_a_column_moves_no_row(shop):
    before = shop.make(*DATA).load("test").frame.income
    shop.set_table(customers(400).drop(columns="visits").rename(columns={"age": "years"}))
    for _ in range(2):
        assert set(shop.make(*DATA).load("test").frame.income) == set(before)


def test_a_refused_delivery_does_not_move_the_time_boundary(shop):
    frame = customers(400).assign(day=pd.date_range("2020", periods=400))
    shop.set_study(time="day")
    shop.set_table(with_leak(frame).assign(day=frame.day + pd.Timedelta(days=9000)))
    assert shop.make("raw", "split").checks("split").blockers
    shop.set_table(frame)
    assert len(shop.make(*DATA).load("test")) == 80


@pytest.mark.slow
def test_interleaved_runs_keep_to_their_own_split(shop):
    managers = []
    for size in (400, 450, 500):
        shop.set_table(customers(500).head(size))
        shop.make("raw", manager=(manager := shop.start()))
        managers.append(manager)
    for names in (DATA[1:], FITS[:3], (*FITS[3:], "release")):
        for manager in reversed(managers):
            shop.make(*names, manager=manager)
    runs = [manager.run for manager in managers]
    for run, size in zip(runs, (400, 450, 500), strict=True):
        split = run.load("split")
        assert len(split.train) + len(split.test) == size
        assert {part.provenance.rows for part in run.load("model").parts} == {split.train.fingerprint}
    assert releases.current(shop.store).lineage == runs[-1].artifact("evaluation").lineage


@pytest.mark.slow
def test_a_restored_release_stays_until_a_new_model_passes(shop):
    shop.make()
    first = shop.answers()
    shop.set_table(customers(500, seed=1))
    shop.make()
    assert shop.answers() != first
    assert "current" in shop.dq("releases", "shop", "--restore", 1).out.splitlines()[0]
    shop.set_table(customers(500, seed=1).iloc[::-1])  # The same model, from another file.
    shop.make()
    assert shop.answers() == first
    shop.set_table(customers(500, seed=2))
    shop.make()
    assert releases.current(shop.store).number == 3
    assert shop.dq("releases", "shop", "--restore", 9).status == 2


@pytest.mark.slow
def test_pruning_spares_every_release(shop):
    shop.make()
    first = shop.answers()
    shop.set_table(with_leak(customers(400)))
    stopped = shop.make("raw", "split").artifact("split")
    shop.set_table(customers(500, seed=1))
    shop.make()
    assert pruning.prune(shop.store, days=1) == (0, 0)
    assert shop.dq("prune", "--days", 0).status == 0
    assert shop.store.artifact("split", stopped.key) is None
    releases.restore(shop.store, 1)
    assert shop.answers() == first


@pytest.mark.slow
def test_the_released_chain_is_one_estimator(shop):
    shop.make()
    shop.answers()
    new, written = pd.read_csv(shop.root / "new.csv"), pd.read_csv(shop.root / "out.csv")
    model = load_model("shop", shop.root)
    assert list(model.classes_) == ["left", "stayed"]
    assert model.predict(new.iloc[:, ::-1]).tolist() == written.prediction.tolist()
    assert model.predict_proba(new)[:, 0] == pytest.approx(written.probability_left)


def test_state_is_in_lasting_formats_and_a_newer_format_is_refused(shop):
    shop.make()
    suffixes = {path.suffix for path in shop.store.root.rglob("*") if path.is_file()}
    assert suffixes == {".parquet", ".json", ".lock", ".skops", ".sqlite", ".html"}
    with sqlite3.connect(shop.store.root / "journal.sqlite") as journal:
        journal.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="format 99"):
        shop.make()
