"""`dq fix` and `dq clean`, and the rules at work wherever rows are predicted."""

import io

import numpy as np
import pandas as pd
import pytest
import yaml

from data_quality_project import InputError, Study, audit, clean, load_model
from data_quality_project.config.editing import edited
from data_quality_project.serving.released import Released
from tests.tables import customers, split_of
from tests.workspaces import Shop, with_leak

RULES = {
    "missing": {"age": [-999]},
    "spellings": {"region": {"NORTH": "north"}},
    "rescale": {"height": [{"above": 1000, "times": 0.001}]},
    "drop_copies": True,
}


def dirty(frame):
    at = np.arange(len(frame))
    return frame.assign(
        age=frame.age.mask(at % 20 == 0, -999),
        height=frame.height.mask(at % 30 == 1, (frame.height * 1000).round()),
        region=frame.region.mask((at % 5 == 2) & (frame.region == "north"), "NORTH"),
    )


def mended(frame):
    return frame.assign(age=frame.age.mask(np.arange(len(frame)) % 20 == 0))


@pytest.mark.slow
def test_fix_then_clean_restores_the_table_and_leaves_the_source(tmp_path):
    shop = Shop(tmp_path, pd.concat([dirty(customers()), dirty(customers())[:30]]))
    source, study = shop.folder / "table.csv", shop.folder / "study.yaml"
    before = source.read_bytes()
    study.write_text("# Who leaves?\ntarget: y  # as of May\nsource: table.csv\n")
    assert shop.dq("fix", "shop", "--yes").status == 0
    assert study.read_text().startswith("# Who leaves?\ntarget: y  # as of May\nsource: table.csv\nclean:")
    assert "Made 0 edits" in shop.dq("fix", "shop", "--yes").out
    assert shop.dq("run", "shop", "--strict").status == 0
    assert shop.dq("clean", "shop", "--out", "out.csv", "--log", "log.csv").status == 0
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "out.csv"), mended(customers()))
    log = pd.read_csv(tmp_path / "log.csv")
    assert log.iloc[0].fillna("").tolist() == [0, "age", "-999.0", "", "missing"]
    assert log[log.rule == "drop_copies"].row.tolist() == list(range(1000, 1030))
    assert source.read_bytes() == before and shop.dq("clean", "shop", "--out", source).status == 2


@pytest.mark.parametrize(
    ("flags", "typed", "unavailable"), [(["--yes"], "y", []), ([], "", []), ([], "y", ["refund"])]
)
def test_whether_a_column_is_known_in_time_is_asked(tmp_path, monkeypatch, flags, typed, unavailable):
    shop = Shop(tmp_path, with_leak(customers()))
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    answer = shop.dq("fix", "shop", *flags)
    assert shop.study.unavailable == unavailable and ("Still open" in answer.out) == (not unavailable)


@pytest.mark.slow
def test_the_rules_apply_alike_to_predictions_batches_and_the_loaded_model(tmp_path):
    shop, new = Shop(tmp_path, dirty(customers()), clean=RULES), customers(200, seed=1)
    assert {"rule": "missing", "column": "age", "cells": 50} in shop.make().load("clean")
    model = load_model("shop", tmp_path)
    expected = model.predict_proba(mended(new))[:, 0]
    assert model.predict_proba(dirty(new))[:, 0] == pytest.approx(expected)
    path = shop.set_table(dirty(new), "batches/new.csv")
    assert "warn" not in shop.dq("batch", "shop", "new.csv").out
    shop.dq("predict", "shop", path, "--out", "out.csv")
    for written in (tmp_path / "out.csv", shop.store.root / "predictions" / "new.csv"):
        assert pd.read_csv(written).probability_left.to_numpy() == pytest.approx(expected)


def test_a_new_rule_moves_no_row(tmp_path):
    shop = Shop(tmp_path, dirty(customers()))
    before = set(shop.make("raw", "split").load("split").test.frame.index)
    assert set(shop.make("raw", "split", clean=RULES).load("split").test.frame.index) == before


def test_a_code_in_the_target_leaves_its_rows_out():
    frame = customers(task="regression")
    split = split_of(frame.assign(y=frame.y.mask(frame.index < 50, -200)), clean={"missing": {"y": -200}})
    assert split.left_out == {"no target": 50}


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_cells_that_no_rule_touches_stay_as_they_were(tmp_path, suffix):
    frame = dirty(customers(100)).assign(code="007", visits=lambda f: f.visits.mask(f.index == 3, 99))
    getattr(frame, f"to_{suffix}")(path := tmp_path / f"t.{suffix}", index=False)
    table, log = clean(Study.of(source=str(path), target="y", clean={"missing": {"visits": 99}}), tmp_path)
    assert log.row.tolist() == [3] and table.visits.isna().sum() == 1
    assert (table.code == "007").all() and str(table.visits[0]) == str(frame.visits[0])


def test_a_rule_that_does_not_suit_its_column_is_refused():
    with pytest.raises(InputError, match=r"clean\.rescale.*'region'"):
        audit(customers(), "y", clean={"rescale": {"region": [{"above": 1, "times": 2}]}})


@pytest.mark.parametrize(
    "text", ["source: t.csv\nignore: a  # why\n", '{"source": "t.csv", "ignore": ["a"]}']
)
def test_an_edit_keeps_awkward_words_as_text(text):
    words = dict.fromkeys(("no", "007", "1e3", "12:30", "<<", "null", "a\nb", "é #"), "x: y")
    result = yaml.safe_load(edited(text, {"ignore": ["b"], "clean": {"spellings": {"c": words}}}))
    assert result == {"source": "t.csv", "ignore": ["a", "b"], "clean": {"spellings": {"c": words}}}


@pytest.mark.parametrize("out", ["out.csv", "out.parquet"])
def test_decimal_commas_come_out_as_the_same_numbers(tmp_path, out):
    shop, frame = Shop(tmp_path, read={"decimal": ","}), customers(100).assign(kg=3.125)
    frame.to_csv(shop.folder / "table.csv", sep=";", decimal=",", index=False)
    assert shop.dq("clean", "shop", "--out", out).status == 0
    table = (pd.read_csv if out == "out.csv" else pd.read_parquet)(tmp_path / out)
    assert table[["kg", "income", "visits"]].to_numpy(float) == pytest.approx(
        frame[["kg", "income", "visits"]].to_numpy()
    )


def test_copies_are_judged_by_ignored_columns_too_and_left_out_of_a_refit(tmp_path):
    frame = customers(500).assign(day=pd.date_range("2020", periods=500))
    table = pd.concat([frame, frame[:20], frame[20:25].assign(height=1.0)])
    shop = Shop(tmp_path, table, ignore=["age", "income", "height"], time="day", clean={"drop_copies": True})
    assert shop.make().load("split").left_out == {"copies": 20}
    assert Released.of(shop.store).chain.parts[-1].provenance.count == 505
