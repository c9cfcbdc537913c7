"""The real `dq ui`, left to itself."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager

import dagster as dg
import pytest
import requests

from data_quality_project.orchestration.instance import open_instance
from data_quality_project.storage import releases
from tests.receivers import SECRET, Mailbox, Webhook, free_port
from tests.tables import customers

BACKFILL = """mutation { launchPartitionBackfill(backfillParams:
    {assetSelection: [{path: ["shop", "batch"]}, {path: ["shop", "predictions"]}], partitionNames: ["1.csv"]}
) { __typename } }"""


def until(condition, what):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.5)


@contextmanager
def ui(shop, port, *receivers):
    settings = {"DQ_ALERT_URLS": " ".join(receiver.url for receiver in receivers), "DQ_SENSOR_SECONDS": "2"}
    command = [sys.executable, "-m", "data_quality_project", "ui", "--port", str(port)]
    with (
        (shop.root / "ui.log").open("a") as log,
        subprocess.Popen(
            command, cwd=shop.root, env=os.environ | settings, stdout=log, stderr=log
        ) as process,
    ):
        try:
            yield
        finally:
            process.terminate()


@pytest.mark.slow
@pytest.mark.soak
def test_a_schedule_ticks_and_a_bad_batch_alerts_once_then_recovers(shop):
    def finished(**tags):
        runs = instance.get_runs(dg.RunsFilter(tags={f"dagster/{key}": value for key, value in tags.items()}))
        return [run for run in runs if run.is_success]

    def process(name, seed, gaps):
        rows = customers(300, seed).drop(columns="y")
        os.utime(
            shop.set_table(rows.assign(height=rows.height.mask(rows.index < gaps)), f"batches/{name}"),
            (1e9, 1e9),
        )

    shop.set_study(schedule="* * * * *")
    assert shop.dq("run", "--strict").status == 0
    port = free_port()
    with Webhook() as webhook, Mailbox() as mailbox, open_instance(shop.workspace) as instance:
        mailbox.start()
        with ui(shop, port, webhook, mailbox):
            process("1.csv", seed=1, gaps=120)
            until(lambda: mailbox.received, "the mail")
        assert not webhook.received

        webhook.start()
        with ui(shop, port, webhook, mailbox):
            until(lambda: webhook.received, "the webhook, after a restart")
            process("1.csv", seed=1, gaps=0)
            until(lambda: len(webhook.received) == len(mailbox.received) == 2, "the recovery")

            (published := shop.store.root / "predictions" / "1.csv").unlink()
            with requests.Session() as loopback:
                loopback.trust_env = False
                assert (
                    "Success"
                    in loopback.post(f"http://127.0.0.1:{port}/graphql", json={"query": BACKFILL}).text
                )
            until(published.exists, "the backfill")
            until(lambda: finished(schedule_name="shop_schedule"), "a scheduled run")

    alert, recovery = (message["message"] for message in webhook.received)
    assert "New: missingness_shift warns on height" in alert and f"127.0.0.1:{port}/runs/" in alert
    assert "Recovered: missingness_shift on height" in recovery
    assert ["new" in mail["Subject"] for mail in mailbox.received] == [True, False]
    assert len(releases.releases(shop.store)) == len(shop.store.read("SELECT * FROM uses")) == 1
    assert SECRET not in (shop.root / "ui.log").read_text()
