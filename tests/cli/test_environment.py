"""Every command sees the same settings."""

import os

import dagster as dg
import pytest

from data_quality_project import run
from tests.orchestration.test_daemon import ui, until
from tests.receivers import Webhook, free_port
from tests.tables import customers
from tests.workspaces import with_leak


def runs_in(home):
    with dg.DagsterInstance.local_temp(str(home), overrides={"telemetry": {"enabled": False}}) as instance:
        return instance.get_runs()


@pytest.mark.slow
@pytest.mark.parametrize("start", [lambda shop: shop.dq("run"), lambda shop: run("shop", shop.root)])
def test_a_run_reads_the_env_file_and_expands_the_home_folder(shop, monkeypatch, start):
    monkeypatch.setenv("HOME", str(shop.root / "home"))
    shop.set_table(with_leak(customers(400)))
    with Webhook() as webhook:
        webhook.start()
        (shop.root / ".env").write_text(f"DAGSTER_HOME=~/dagster\nDQ_ALERT_URLS={webhook.url}\n")
        start(shop)
    assert len(webhook.received) == len(runs_in(shop.root / "home/dagster")) == 1
    assert "DQ_ALERT_URLS" not in os.environ and not (shop.root / "~").exists()


@pytest.mark.slow
@pytest.mark.soak
def test_the_ui_uses_the_instance_that_a_run_does(shop):
    (shop.root / ".env").write_text("DAGSTER_HOME=instance\n")  # Dagster itself refuses a relative one.
    assert shop.dq("run", "--cv-only").status == 0
    shop.set_table(customers(410))
    with ui(shop, free_port()):
        until(lambda: len(runs_in(shop.root / "instance")) == 2, "the sensor's run")


def test_a_folder_called_env_is_no_settings_file(shop):
    (shop.root / ".env").mkdir()
    assert shop.dq("alerts").status == 0


def test_one_damaged_journal_does_not_stop_the_other_studies(shop):
    shop.make("raw")
    (damaged := shop.root / ".dq/studies/damaged").mkdir()
    (damaged / "journal.sqlite").write_text("no database" * 100)
    answer = shop.dq("prune")
    assert answer.status and "damaged:" in answer.err and "shop: deleted" in answer.out
