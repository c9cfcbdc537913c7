"""No output lands on anything that a study reads or keeps."""

import os
import shutil
from xml.etree import ElementTree

import pytest

from data_quality_project import Study, run
from tests.tables import customers
from tests.workspaces import Shop

COMMANDS = [
    "predict shop new.csv --out",
    "report shop --out",
    "expectations shop --out",
    "check shop --junit",
]
STUDIES = {
    "folder": "source: ../../parts\ntarget: y\ntest: held.csv\nbatches: ../../inbox",
    "glob": "source: ../../logs/**/day-*.csv\ntarget: y",
    "database": "source: sql\ntarget: y\nread: {url_env: SHOP_URL, query: SELECT 1}",
    "misspelt": "sorce: ../../my table.csv\ntarget: y",
    "unclosed": "target: [y\nsource: '../../unclosed.csv'",
}
FILES = "new.csv", "parts/1.csv", "data/folder/held.csv", "inbox/1.csv", "logs/day-1.csv", "shop.db"
FILES += "my table.csv", "unclosed.csv", "python.csv", "linked.csv"


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    root = (shop := Shop(tmp_path_factory.mktemp("outputs"))).root
    for name, text in STUDIES.items():
        (root / "data" / name).mkdir()
        (root / "data" / name / "study.yaml").write_text(text)
    for name in FILES:
        (root / name).parent.mkdir(exist_ok=True)
        customers(100).to_csv(root / name, index=False)
    (root / "shortcut").symlink_to("data/shop")
    (root / "alias.csv").symlink_to("data/shop/table.csv")
    (root / "parts/2.csv").symlink_to("../linked.csv")
    assert shop.dq("run", "shop").status == 0
    run(
        Study.of(name="mine", source=str(root / "python.csv"), target="y", model="linear"), root, cv_only=True
    )
    return shop


def assert_refused(shop, command, out):
    before = contents(shop.root)
    answer = shop.dq(*command.split(), out)
    assert (answer.status, answer.out) == (2, "")
    assert answer.err.startswith(f"dq: {command.split()[-1]} would ")
    assert contents(shop.root) == before


def contents(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


@pytest.mark.parametrize("command", [*COMMANDS, "run shop --junit"])
def test_every_command_is_guarded(filled, command):
    assert_refused(filled, command, "data/shop/table.csv")


@pytest.mark.parametrize(
    "out",
    [
        *FILES[1:],
        *("data/shop/table.csv", "shortcut/table.csv", "alias.csv", "absent/../data/shop/table.csv"),
        *("parts/new/3.parquet", "logs/2024/05/day-2.csv", "inbox/2.csv", "data/shop/batches/1.csv"),
        *("data/unclosed/study.yaml", "data/next/study.yaml", "shop.db-wal", ".env"),
        *(".dq/studies/shop/journal.sqlite", ".dq/dagster/dagster.yaml"),
    ],
)
def test_an_output_that_would_harm_a_study_is_refused_before_any_work(filled, monkeypatch, out):
    monkeypatch.setenv("SHOP_URL", "sqlite:///../../shop.db")
    assert_refused(filled, "check shop --junit", out)


@pytest.mark.parametrize(
    "arguments",
    [
        "check new.csv --target y --junit new.csv",
        "run python.csv --target y --test new.csv --junit ./new.csv",
        "predict shop logs --out logs/scored.csv",
    ],
)
def test_a_table_on_the_command_line_is_not_written_to(filled, arguments):
    answer = filled.dq(*arguments.split())
    assert answer.status == 2 and "this command's input" in answer.err


def test_only_a_regular_file_is_replaced(filled):
    os.mkfifo(filled.root / "pipe")
    assert "not a regular file" in filled.dq("report", "shop", "--out", "pipe").err


@pytest.mark.parametrize(
    ("command", "out"),
    list(
        zip(
            COMMANDS,
            ["data/shop/predictions.csv", "logs/r.html", "data/unclosed/s.json", "a/b.xml"],
            strict=True,
        )
    ),
)
def test_an_ordinary_output_is_written_and_written_again(filled, command, out):
    for _ in range(2):
        assert filled.dq(*command.split(), out).status == 0
        assert (filled.root / out).stat().st_size


def test_a_report_may_lie_in_a_folder_source(filled):
    assert filled.dq("report", "shop", "--out", "parts/report.html").status == 0


def suites(shop, *arguments):
    status = shop.dq(*arguments, "--junit", "checks.xml").status
    root = ElementTree.parse(shop.root / "checks.xml").getroot()
    return status, {suite.get("name"): suite.get("errors") for suite in root}, root


def test_junit_has_an_error_for_a_study_that_could_not_run(shop):
    assert suites(shop, "check")[:2] == (0, {"shop": "0"})
    shutil.copytree(shop.folder, shop.root / "data/gone", ignore=shutil.ignore_patterns("*.csv"))
    status, errors, root = suites(shop, "check")
    assert (status, errors, root.get("errors")) == (2, {"shop": "0", "gone": "1"}, "1")
    assert "table.csv does not exist" in root.find(".//error").get("message")
    assert suites(shop, "run", "absent.csv", "--target", "y")[:2] == (2, {"absent.csv": "1"})
