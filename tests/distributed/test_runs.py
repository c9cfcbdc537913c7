"""Whole runs, and what follows them, over a table in parts."""

import gc

import pandas as pd
import pytest

from data_quality_project.data.splitting import sides
from data_quality_project.distributed.scratch import Scratch
from data_quality_project.storage import ledgers
from tests.distributed.faulty import in_files
from tests.tables import customers
from tests.workspaces import Shop

pytestmark = pytest.mark.slow


def shop_of(root, **settings):
    shop = Shop(root, source="table", **settings)
    in_files(customers(900), shop.folder / "table")
    return shop


@pytest.mark.parametrize("suffix", ["csv", "parquet", "xlsx"])
def test_predictions_in_parts_are_those_made_at_once(tmp_path, here, suffix):
    shop, new = shop_of(tmp_path), customers(800, seed=4).drop(columns="y").assign(remark="=1+1")
    shop.make()
    in_files(new, tmp_path / "new")
    for name, scheduler in (("alone", None), ("spread", here)):
        shop.set_study(source="table", scheduler=scheduler)
        assert shop.dq("predict", "shop", "new", "--out", f"{name}.{suffix}").status == 0
    read = {"csv": pd.read_csv, "parquet": pd.read_parquet, "xlsx": pd.read_excel}[suffix]
    pd.testing.assert_frame_equal(read(f"spread.{suffix}"), read(f"alone.{suffix}"))
    assert read(f"spread.{suffix}").income.tolist() == new.income.tolist()


@pytest.mark.parametrize(
    ("cells", "written"),
    [
        ([2**60 + 1, 0.5], ["1152921504606846977", "0.5"]),
        ([[1], "two"], ["[1]", "two"]),
        ([1, 0.5], [1, 0.5]),
    ],
)
def test_files_that_hold_a_column_in_unlike_types_lose_nothing(tmp_path, here, cells, written):
    shop = shop_of(tmp_path)
    shop.make()
    shop.set_study(source="table", scheduler=here)
    (tmp_path / "new").mkdir()
    for number, cell in enumerate(cells):
        customers(200).assign(x=[cell] * 200).to_parquet(tmp_path / "new" / f"{number}.parquet")
    assert shop.dq("predict", "shop", "new", "--out", "out.parquet").status == 0
    assert pd.read_parquet("out.parquet").x.unique().tolist() == written


def test_a_batch_and_the_report_are_the_same(tmp_path, here):
    told = []
    for name, scheduler in (("alone", None), ("spread", here)):
        shop = shop_of(tmp_path / name, scheduler=scheduler)
        assert shop.dq("run").status == 0
        (batches := shop.folder / "batches").mkdir()
        rows = customers(700, seed=3)
        rows.assign(age=rows.age.mask(rows.index % 2 == 0)).to_parquet(batches / "monday.parquet")
        batch = shop.dq("batch", "shop", "monday.parquet")
        assert shop.dq("report", "shop", "--out", "report.html").status == 0
        [written] = (shop.store.root / "predictions").iterdir()
        told.append((batch.out, pd.read_parquet(written), (shop.root / "report.html").stat().st_size))
    said, predicted, report = zip(*told, strict=True)
    assert said[0] == said[1] and "missingness_shift" in said[0]
    pd.testing.assert_frame_equal(*predicted, rtol=1e-12)
    assert report[1] == pytest.approx(report[0], rel=0.01)


@pytest.mark.parametrize("asked", [True, False])
def test_a_fit_on_a_sample_says_so(tmp_path, here, monkeypatch, asked):
    monkeypatch.setattr(sides, "FIT_CELLS", 7 * 300)
    shop = shop_of(tmp_path, fit_rows=300) if asked else shop_of(tmp_path, scheduler=here)
    answer = shop.dq("run", "--json")
    fitted = answer.json["evaluation"]["fitted_rows"]
    assert fitted == pytest.approx(300, abs=2)
    assert answer.check("fitted_on_train_only")["status"] == "pass"
    assert f"a sample of {fitted}" in shop.store.report.read_text()


def test_a_study_moves_to_a_cluster_and_back_with_its_split_and_its_release(tmp_path, here):
    shop = shop_of(tmp_path)
    before, answers = list(shop.make().load("test").frame.index), shop.answers()
    customers(300, seed=8).to_parquet(shop.folder / "table" / "3.parquet")
    shop.set_study(source="table", scheduler=here)
    assert shop.answers() == answers
    grown = list(shop.make().load("test").frame.index)
    assert {row for row in grown if row < 900} == set(before)
    stored = [len(pd.read_parquet(path)) for path in shop.store.root.glob("artifacts/raw/*/source.parquet")]
    assert sorted(stored) == [900, 1200]
    answers = shop.answers()
    shop.set_study(source="table")
    assert shop.answers() == answers
    assert list(shop.load("test").frame.index) == grown
    assert list(shop.make().load("test").frame.index) == grown


def test_a_long_ledger_goes_on_in_further_rows(shop, monkeypatch):
    monkeypatch.setattr(ledgers, "KEYS_A_ROW", 30)
    before = set(shop.make("raw", "split").load("split").test.frame.index)
    shop.set_table(pd.concat([customers(400), customers(300, seed=8)]))
    after = set(shop.make("raw", "split").load("split").test.frame.index)
    assert {row for row in after if row < 400} == before
    with shop.store.transaction() as journal:
        assert journal.execute("SELECT count(*) FROM ledgers").fetchone()[0] == 24


def test_a_check_leaves_no_files(tmp_path, here):
    assert shop_of(tmp_path, scheduler=here).dq("check").status == 0
    gc.collect()
    assert [path.name for path in (tmp_path / ".dq").rglob("*")] == ["scratch"]


def test_the_files_of_a_killed_process_are_removed_and_those_of_a_live_one_kept(tmp_path):
    (left := tmp_path / "left").mkdir()
    first, second = Scratch(tmp_path), Scratch(tmp_path)
    assert (left.exists(), first.path.exists(), second.path.exists()) == (False, True, True)


def test_groups_copies_and_a_renumbered_export_keep_their_sides_in_parts(shop, here):
    records = customers(300)
    frame = pd.concat(records.assign(site=records.index // 3 + 100 * copy) for copy in range(2))
    shop.set_study(scheduler=here, group="site")
    tested = []
    for export in (frame, frame.sort_values("height").assign(site=lambda rows: pd.factorize(rows.site)[0])):
        shop.set_table(export.assign(row=range(600)))
        split = shop.make("raw", "split").load("split")
        assert not set(split.train.frame["income"]) & set(split.test.frame["income"])
        tested.append(set(split.test.frame["income"]))
    assert tested[0] == tested[1]
