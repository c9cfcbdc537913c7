import errno
import subprocess
import sys

import dagster as dg
import pytest
import yaml

from data_quality_project.orchestration.instance import open_instance
from tests.postgres import postgres_url  # noqa: F401
from tests.tables import customers


@pytest.mark.slow
def test_a_killed_run_loses_nothing_and_is_reported(shop):
    shop.make()
    before = shop.answers()
    shop.set_table(customers(400, seed=1))
    command = [sys.executable, "-m", "data_quality_project", "run"]
    with subprocess.Popen(command, cwd=shop.root, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if line.endswith("imputer\n"))
        process.kill()
    assert shop.answers() == before
    assert shop.dq("run").status == 0
    assert shop.answers() != before
    with open_instance(shop.workspace) as instance:
        statuses = [run.status for run in instance.get_runs()]
    assert statuses == [dg.DagsterRunStatus.SUCCESS, dg.DagsterRunStatus.FAILURE]
    assert "New: run ended in an error" in shop.dq("alerts").out


@pytest.mark.slow
def test_a_full_disk_is_named_and_leaves_no_half_artifact(shop, monkeypatch):
    def write_half(part, folder):
        (folder / "part.skops").write_bytes(b"PK")
        raise OSError(errno.ENOSPC, "No space left on device")

    shop.make()
    before = shop.answers()
    shop.set_table(customers(400, seed=1))
    monkeypatch.setattr("data_quality_project.storage.estimators.write_step", write_half)
    answer = shop.dq("run")
    assert answer.status == 2 and "The disk is full" in answer.err
    assert len(list(shop.store.root.glob("artifacts/imputer/*"))) == 1
    assert shop.answers() == before


@pytest.mark.slow
def test_dagster_can_keep_its_runs_in_postgresql(shop, monkeypatch, postgres_url):  # noqa: F811
    pytest.importorskip("dagster_postgres", reason="dagster-postgres is not installed")
    (home := shop.root / "team").mkdir()
    storage = {"postgres": {"postgres_url": {"env": "DAGSTER_PG_URL"}}}
    (home / "dagster.yaml").write_text(yaml.safe_dump({"storage": storage}))
    monkeypatch.setenv("DAGSTER_HOME", str(home))
    monkeypatch.setenv("DAGSTER_PG_URL", postgres_url.replace("postgresql:", "postgresql+psycopg2:"))
    answer = shop.dq("run")
    assert answer.status == 0, answer.err
    with open_instance(shop.workspace) as instance:
        assert instance.get_latest_materialization_event(dg.AssetKey(["shop", "evaluation"]))
    assert not list(home.rglob("*.db")) and not (shop.workspace.state / "dagster").exists()
