import dataclasses
import json
import signal
import subprocess
import sys
from xml.etree import ElementTree

import pandas as pd
import pytest

from data_quality_project import audit
from data_quality_project.checks import catalog
from data_quality_project.storage import splits
from tests.tables import customers
from tests.workspaces import dq, with_leak


def test_help_imports_no_heavy_library():
    code = "import sys, data_quality_project.cli.main as cli; cli.parser().format_help(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"pandas", "numpy", "dagster", "pydantic"} & set(loaded.split())


@pytest.mark.slow
@pytest.mark.soak
def test_init_then_run_as_a_real_process(tmp_path):
    assert dq(tmp_path, "init").status == 0
    done = subprocess.run(
        [sys.executable, "-m", "data_quality_project", "run", "--json"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    flights, penguins = json.loads(done.stdout)
    assert (flights["split"]["method"], penguins["evaluation"]["metric"]) == ("time", "roc_auc")
    assert "dep_delay" not in flights["features"] and penguins["evaluation"]["score"] > 0.9
    assert "DEBUG" not in done.stderr and "Warning" not in done.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("task", "metric"), [("binary", "roc_auc"), ("multiclass", "balanced_accuracy"), ("regression", "r2")]
)
def test_a_table_becomes_a_study_and_then_predicts(tmp_path, task, metric):
    frame = customers(400, task=task)
    frame["note"] = [f"called about order {n} on the phone" for n in range(400)]
    frame["joined"] = pd.date_range("2020", periods=400).to_numpy()[frame.height.argsort()]
    frame.to_parquet(tmp_path / "my table.parquet")
    answer = dq(tmp_path, "run", "my table.parquet", "--target", "Y", "--json")
    assert answer.status == 0 and "Wrote data/my_table/study.yaml" in answer.err
    scored = answer.json["evaluation"]
    assert (
        scored["metric"] == metric
        and scored["baseline"] < scored["interval"][0] < scored["score"] < scored["interval"][1]
    )

    frame.head(20).drop(columns="y").iloc[:, ::-1].assign(prediction="=1+1").to_csv(
        tmp_path / "new.csv", index=False
    )
    predicted = dq(tmp_path, "predict", "my_table", "new.csv", "--out", "out.csv")
    out = pd.read_csv(tmp_path / "out.csv")
    assert out.income.tolist() == frame.income.head(20).tolist() and out.prediction.notna().all()
    assert "prediction" in predicted.err and not out.input_prediction.str.startswith("=").any()
    assert len(out.filter(like="probability_").columns) == (0 if task == "regression" else frame.y.nunique())


@pytest.mark.slow
def test_an_edited_study_file_is_never_overwritten(tmp_path):
    customers(200).to_csv(tmp_path / "t.csv", index=False)
    arguments = ("run", "t.csv", "--target", "y", "--cv-only")
    assert dq(tmp_path, *arguments).status == dq(tmp_path, *arguments, "--id", "income").status == 0
    path = tmp_path / "data" / "t" / "study.yaml"
    path.write_text(edited := path.read_text() + "ignore: [age]\n")
    answer = dq(tmp_path, *arguments)
    assert answer.status == 2 and "was edited" in answer.err and path.read_text() == edited


def test_check_stores_nothing_and_agrees_with_audit(shop):
    before = set(shop.root.rglob("*"))
    answer = shop.dq("check", "shop", "--json")
    assert answer.json == audit(shop.folder / "table.csv", "y", name="shop").to_dict()
    assert answer.json["evaluation"] is None and set(shop.root.rglob("*")) == before


@pytest.mark.slow
def test_cv_only_spends_no_test_rows_and_releases_nothing(shop):
    result = shop.dq("run", "shop", "--cv-only", "--json").json
    assert result["evaluation"] is None and result["cross_validation"]["score"] > 0.7
    assert not shop.store.read("SELECT * FROM uses")
    assert "no released model" in shop.dq("predict", "shop", "data/shop/table.csv", "--out", "o.csv").err


def test_warnings_fail_only_when_strict(shop):
    shop.set_table(customers(400).assign(blank=None))
    assert shop.dq("check").status == 0
    assert shop.dq("check", "--strict", "--junit", "checks.xml").status == 1
    assert ElementTree.parse(shop.root / "checks.xml").find(".//failure") is not None


@pytest.mark.slow
def test_a_stopped_run_reports_all_its_findings_and_has_a_report(shop):
    shop.set_table(with_leak(customers(400)))
    shop.set_study(
        expectations=[{"type": "expect_column_values_to_be_between", "column": "age", "max_value": 50}]
    )
    answer = shop.dq("run", "--json")
    assert (answer.status, answer.json["evaluation"]) == (1, None)
    assert answer.check("expectations")["status"] == answer.check("target_leakage")["status"] == "fail"
    assert shop.dq("report", "shop", "--out", "r.html").status == 0
    assert "refund" in (shop.root / "r.html").read_text()


@pytest.mark.slow
def test_a_test_table_of_nothing_but_copies_stops_the_run_with_its_findings(shop):
    shop.set_table(customers(400).head(60), "test.csv")
    shop.set_study(test="test.csv")
    answer = shop.dq("run", "--json")
    assert (answer.status, answer.check("duplicates_across_split")["status"]) == (1, "fail")


def test_a_waiver_covers_only_its_column(shop):
    shop.set_table(customers(400).assign(blank=None, empty=None))
    waiver = {"check": "useless_columns", "column": "blank", "reason": "Filled from May"}
    shop.set_study(waivers=[waiver])
    assert shop.dq("check", "--json").check("useless_columns")["columns"] == ["empty"]
    shop.set_study(waivers=[waiver, waiver | {"column": "empty"}])
    answer = shop.dq("check", "--json", "--strict")
    assert (answer.status, answer.check("useless_columns")["status"]) == (0, "waived")


@pytest.mark.slow
def test_a_check_that_raises_is_an_error_and_the_others_still_report(shop, monkeypatch):
    def expectations(profile):
        """Crashes."""
        raise ZeroDivisionError("oops")

    with monkeypatch.context() as patch:
        crashing = [
            dataclasses.replace(c, judge=expectations) if c.name == "expectations" else c
            for c in catalog.CHECKS
        ]
        patch.setattr(catalog, "CHECKS", crashing)
        answer = shop.dq("run", "--json")
    assert (answer.status, answer.json["evaluation"]) == (1, None)
    assert (answer.check("expectations")["status"], answer.check("outliers")["status"]) == ("error", "pass")
    assert shop.dq("run").status == 0
    assert "model" in shop.make().reused


def test_a_broken_study_file_does_not_stop_predictions(shop):
    shop.make()
    before = shop.answers()
    shop.set_study(typo=1)
    assert shop.answers() == before


@pytest.mark.slow
def test_one_broken_study_does_not_stop_the_next(shop):
    (broken := shop.root / "data" / "broken").mkdir()
    (broken / "study.yaml").write_text("source: gone.csv\ntarget: y\n")
    answer = shop.dq("run", "--json")
    assert answer.status == 2 and "gone.csv" in answer.err
    assert [result["study"] for result in answer.json] == ["shop"]


def test_the_suite_is_exported(shop):
    assert shop.dq("expectations", "shop", "--out", "suite.json").status == 0
    assert json.loads((shop.root / "suite.json").read_text())["expectations"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("run shpo", "Did you mean 'shop'"),
        ("run data/shop/table.csv --task binary", "without a `target`"),
        ("run shop --target y", "study.yaml"),
        ("run gone.csv --target y", "gone.csv"),
        ("run data/shop/table.csv --target incme", "Did you mean 'income'"),
        ("run data/shop/table.csv --target y --name ../../up", "cannot name a study"),
        ("check data/shop/table.csv --target y --time region", "neither dates nor numbers"),
        ("report shop --out r.html", "has not been run"),
        ("predict shop data/shop/table.csv --out data/shop/table.csv", "overwrite"),
    ],
)
def test_a_mistake_gets_exit_2_and_one_line(shop, arguments, said):
    answer = shop.dq(*arguments.split())
    assert (answer.status, answer.out) == (2, "")
    assert said in answer.err.splitlines()[-1] and "Traceback" not in answer.err
    assert [path.name for path in (shop.root / "data").iterdir()] == ["shop"]


@pytest.mark.slow
def test_ctrl_c_during_a_run_is_no_crash(shop, monkeypatch):
    monkeypatch.setattr(splits, "assign", lambda *_: signal.raise_signal(signal.SIGINT))
    answer = shop.dq("run")
    assert (answer.status, "crashed" in answer.err) == (130, False)
