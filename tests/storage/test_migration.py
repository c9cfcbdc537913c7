"""A workspace that commit 92a9845 made opens whole. make_format_1.py says what it holds."""

import html
import importlib
import json
import re
import shutil
import signal
import subprocess
import sys
import tarfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from data_quality_project import load_model, run
from tests.receivers import Webhook
from tests.workspaces import dq

pytestmark = pytest.mark.slow

STUDIES = ["shop", "treated", "blended", "timed", "forest", "neighbours", "automatic", "library"]


def unpacked(root):
    with tarfile.open(Path(__file__).with_name("format_1.tar.xz")) as archive:
        archive.extractall(root, filter="data")
    return root


@pytest.fixture
def old(tmp_path):
    return unpacked(tmp_path)


def facts(root):
    return json.loads((root / "expected" / "facts.json").read_text())


def command(root, *arguments):
    answer = dq(root, *arguments)
    assert answer.status == 0, answer.err
    return answer.out


def assert_same_answers(found, root, name, release=1):
    expected = pd.read_csv(root / "expected" / f"{name}-{release}.csv").filter(
        regex="^pr(ediction|obability)"
    )
    pd.testing.assert_frame_equal(found[expected.columns], expected, check_dtype=False, rtol=0, atol=1e-6)


def predicted(root, name, file=None):
    command(root, "predict", name, file or f"expected/{name}.csv", "--out", "out.csv")
    return pd.read_csv(root / "out.csv")


def loaded(root, name):
    model, rows = load_model(name, root), pd.read_csv(root / "expected" / f"{name}.csv")
    assert repr(model)
    answers = pd.DataFrame({"prediction": model.predict(rows)})
    if hasattr(model, "predict_proba"):
        answers[[f"probability_{label}" for label in model.classes_]] = model.predict_proba(rows)
    return answers


def files(root):
    return sorted(path.relative_to(root) for path in (root / ".dq" / "studies").rglob("*"))


@pytest.mark.parametrize("name", STUDIES)
def test_a_release_predicts_the_same(old, name):
    assert_same_answers(loaded(old, name), old, name)
    assert_same_answers(predicted(old, name), old, name)
    assert command(old, "releases", name) == facts(old)["releases"][name]


@pytest.mark.parametrize("name", ["shop", "treated"])
def test_a_new_batch_is_predicted_the_same(old, name):
    (old / "data" / name / "batches").mkdir(exist_ok=True)
    shutil.copy(old / "expected" / f"{name}.csv", old / "data" / name / "batches" / "new.csv")
    command(old, "batch", name, "new.csv")
    assert_same_answers(pd.read_csv(old / ".dq" / "studies" / name / "predictions" / "new.csv"), old, name)


def test_the_release_that_was_not_current_can_be_restored(old):
    command(old, "releases", "shop", "--restore", 2)
    assert_same_answers(predicted(old, "shop"), old, "shop", release=2)


def test_a_user_s_own_estimator_migrates_without_being_imported(old, monkeypatch):
    monkeypatch.syspath_prepend(old)
    assert command(old, "releases", "own") == facts(old)["releases"]["own"]
    assert "own_model" not in sys.modules
    assert not list((old / ".dq" / "studies" / "own").rglob("part.skops"))
    importlib.import_module("own_model")
    assert_same_answers(loaded(old, "own"), old, "own")


def test_a_damaged_model_is_kept_and_blocks_no_other(old):
    for path in (models := list(old.glob(".dq/studies/shop/artifacts/model/*/part.skops")))[:1]:
        path.write_bytes(path.read_bytes()[:1000])
    answers = []
    for release in (1, 2):
        command(old, "releases", "shop", "--restore", release)
        answers.append(dq(old, "predict", "shop", "expected/shop.csv", "--out", "out.csv"))
    assert sorted(answer.status for answer in answers) == [0, 2]
    assert "is damaged" in answers[0].err + answers[1].err
    assert [path.exists() for path in models] == [True, False]


def test_excel_percent_cells_are_read_as_the_model_learned_them(old):
    pd.read_csv(old / "expected" / "automatic.csv").to_excel(old / "new.xlsx", index=False)
    book = openpyxl.load_workbook(old / "new.xlsx")
    for cell in book.active["A"]:
        cell.number_format = "0%"
    book.save(old / "new.xlsx")
    assert_same_answers(predicted(old, "automatic", "new.xlsx"), old, "automatic")


@pytest.mark.parametrize("name", ["shop", "treated", "own"])
def test_the_report_has_the_findings_of_the_last_run(old, name):
    command(old, "report", name, "--out", "report.html")
    page = html.unescape((old / "report.html").read_text())
    for check, status, message in facts(old)["findings"][name]:
        assert check in page
        assert status != "warn" or message in page


def test_the_report_has_the_history(old):
    def table(page):
        section = re.search(r'<section id="history">.*?</section>', page.read_text(), re.DOTALL)[0]
        return re.findall(r"<td[^>]*>([^<]+)</td>", section)  # Format 1 has no metric, so that cell is empty.

    before = table(old / ".dq" / "studies" / "shop" / "report.html")  # Written before the batches came.
    command(old, "report", "shop", "--out", "report.html")
    now = table(old / "report.html")
    assert "batch good.csv" in now
    assert before.count("run") == 2 and now[-len(before) :] == before


def test_rows_keep_their_side_when_the_table_grows(old):
    shutil.copy(old / "expected" / "shop-grown.csv", old / "data" / "shop" / "table.csv")
    split, sides = run("shop", old).split, facts(old)["sides"]
    assert set(sides["train"]) < set(split.train.frame.number)
    assert set(sides["test"]) < set(split.test.frame.number)
    assert len(command(old, "releases", "shop").splitlines()) == 3


def test_a_rerun_is_no_new_use_of_the_test_rows(old):
    [before] = [message for name, _, message in facts(old)["findings"]["treated"] if name == "holdout_reuse"]
    assert run("treated", old)["holdout_reuse"].message == before


def test_batches_are_not_redone(old):
    published = old / ".dq" / "studies" / "shop" / "predictions"
    assert command(old, "batch", "shop") == ""
    assert [path.name for path in published.iterdir()] == ["good.csv"]
    assert_same_answers(pd.read_csv(published / "good.csv"), old, "shop")


def test_the_owed_alert_is_delivered(old, monkeypatch):
    assert command(old, "alerts") == facts(old)["alerts"]
    owed = re.findall(r"Z  (.*) \(not yet delivered\)", facts(old)["alerts"])
    with Webhook() as webhook:
        webhook.start()
        monkeypatch.setenv("DQ_ALERT_URLS", webhook.url)
        command(old, "batch", "shop", "good.csv")
    assert owed and [message["title"] for message in webhook.received][: len(owed)] == owed
    assert "not yet delivered" not in command(old, "alerts")


DYING = """
import os, signal, sys
from data_quality_project.cli.main import main

event, name, left = sys.argv[1], sys.argv[2], int(sys.argv[3])

def count(seen, arguments):
    global left
    if seen == event and name in str(arguments):
        left -= 1
        if not left:
            os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(count)
main(["releases", "shop"])
"""


@pytest.mark.parametrize(
    ("event", "name", "count"),
    [
        ("os.rename", "step.skops", 1),
        ("os.rename", "step.json", 4),
        ("os.rename", "step.json", 8),
        ("os.remove", "part.skops", 1),
        ("os.remove", "part.skops", 5),
        ("os.remove", "migrating", 1),
    ],
)
def test_a_migration_that_is_killed_loses_nothing(tmp_path, monkeypatch, event, name, count):
    killed, whole = unpacked(tmp_path / "killed"), unpacked(tmp_path / "whole")
    with monkeypatch.context() as patch:
        patch.setenv("DQ_WORKSPACE", str(killed))
        assert (
            subprocess.run([sys.executable, "-c", DYING, event, name, str(count)]).returncode
            == -signal.SIGKILL
        )
    if event == "os.rename":
        assert set(files(whole)) <= set(files(killed))
    for root in (killed, whole):
        assert command(root, "releases", "shop") == facts(root)["releases"]["shop"]
    assert files(killed) == files(whole)
    for release in (1, 2):
        command(killed, "releases", "shop", "--restore", release)
        assert_same_answers(predicted(killed, "shop"), killed, "shop", release)
