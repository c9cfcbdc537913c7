"""On a real scheduler on loopback, with two worker processes."""

import json
import os
import signal
import sys
from importlib import import_module

import pytest
from distributed import Client

from data_quality_project import ClusterError, InputError, Study, audit
from data_quality_project.distributed import scheduler
from data_quality_project.distributed.scheduler import on_workers
from tests.distributed.faulty import faulty, in_files, seen
from tests.receivers import free_port
from tests.workspaces import Shop

pytestmark = pytest.mark.slow


def pids(cluster):
    with Client(cluster, set_as_default=False) as client:
        client.wait_for_workers(2)
        return set(client.run(os.getpid).values())


@pytest.mark.soak
def test_a_run_gives_the_same_split_findings_and_score(tmp_path, cluster, monkeypatch):
    fitted_in = []

    def watched(address, task, items, needs):
        for pid, answer in on_workers(address, lambda item: (os.getpid(), task(item)), items, needs):
            if getattr(task, "__module__", "").startswith("data_quality_project.evaluation"):
                fitted_in.append(pid)
            yield answer

    def run(name, **settings):
        shop = Shop(tmp_path / name, source="table", model="auto", **settings)
        in_files(faulty(), shop.folder / "table")
        printed = json.loads(shop.dq("run", "--json").out, parse_float=lambda text: round(float(text), 10))
        return printed, list(shop.load("test").frame.index)

    alone = run("alone")
    monkeypatch.setattr(scheduler, "on_workers", watched)
    assert run("spread", scheduler=cluster.scheduler_address) == alone
    assert alone[0]["evaluation"]["score"] > 0.6
    assert set(fitted_in) == pids(cluster)


@pytest.mark.parametrize("stage", ["ParquetSource._by_parts", "_sorted"])
@pytest.mark.soak
def test_a_worker_killed_in_mid_task_changes_nothing(tmp_path, cluster, monkeypatch, stage):
    table, spared, before = in_files(faulty(), tmp_path / "table"), tmp_path / "spared", pids(cluster)

    def deadly(address, task, items, needs):
        def once(item):
            answer = task(item)
            if not spared.exists():
                spared.touch()
                os.kill(os.getpid(), signal.SIGKILL)
            return answer

        return on_workers(address, once if f"function {stage}" in repr(task) else task, items, needs)

    monkeypatch.setattr(scheduler, "on_workers", deadly)
    assert seen(audit(table, "y", scheduler=cluster.scheduler_address)) == seen(audit(table, "y"))
    assert before - pids(cluster)


def test_a_task_too_large_for_a_worker_is_done_here(cluster):
    def where(needs):
        return set(on_workers(cluster.scheduler_address, lambda _: os.getpid(), range(4), needs))

    assert where(2**31) == {os.getpid()}
    assert where(2**20) <= pids(cluster)


def test_a_workers_error_arrives_as_it_was_raised(cluster):
    def refuse(_):
        raise InputError("no such column")

    with pytest.raises(InputError, match="no such column"):
        list(on_workers(cluster.scheduler_address, refuse, [1]))
    with pytest.raises(ClusterError, match="under the same paths"):
        list(on_workers(cluster.scheduler_address, open, ["absent.parquet"]))
    with pytest.raises(ClusterError, match="Install it on every worker"):
        list(on_workers(cluster.scheduler_address, import_module, ["absent_estimator"]))


def test_workers_with_other_code_are_refused(cluster, monkeypatch):
    monkeypatch.setattr(scheduler, "code_version", lambda: "another")
    with pytest.raises(ClusterError, match="Install the same versions"):
        list(on_workers(cluster.scheduler_address, abs, [1]))


def test_a_scheduler_without_workers_is_not_waited_for_for_ever(deserted, monkeypatch):
    monkeypatch.setattr(scheduler, "WORKERLESS_SECONDS", 0.5)
    with pytest.raises(ClusterError, match="no worker free"):
        list(on_workers(deserted.scheduler_address, abs, [1]))


@pytest.mark.parametrize("command", ["check", "run"])
def test_an_unreachable_scheduler_is_named(shop, monkeypatch, command):
    monkeypatch.setattr(scheduler, "CONNECT_SECONDS", 0.3)
    shop.set_study(scheduler=(address := f"tcp://127.0.0.1:{free_port()}"))
    answer = shop.dq(command)
    assert answer.status == 2
    assert f"The Dask scheduler at {address} cannot be reached" in answer.err


@pytest.mark.parametrize("address", ["localhost", "http://localhost:8787", "localhost:84322", ""])
def test_what_is_no_address_is_refused(address):
    with pytest.raises(InputError, match="not a Dask scheduler's address"):
        Study.of(source="", target="y", scheduler=address)


def test_without_dask_the_extra_is_named(shop, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    answer = shop.dq("check", shop.folder / "table.csv", "--target", "y", "--scheduler", "tcp://127.0.0.1:1")
    assert (answer.status, "`dask` extra" in answer.err) == (2, True)


@pytest.mark.parametrize("who", ["The Dask scheduler at", "A worker of"])
def test_another_python_is_refused_before_a_task_is_sent(cluster, monkeypatch, tmp_path, who):
    client = scheduler.connected(cluster.scheduler_address)
    client.wait_for_workers(2)
    versions = client.get_versions()
    odd = versions["scheduler"] if "scheduler" in who else next(iter(versions["workers"].values()))
    odd["host"]["python"] = "3.99.1.final.0"
    monkeypatch.setattr(client, "get_versions", lambda: versions)
    monkeypatch.setattr(scheduler, "_same_python", set())
    with pytest.raises(ClusterError, match=rf"{who} \S+ runs Python 3\.99,"):
        list(on_workers(cluster.scheduler_address, os.mkdir, [tmp_path / "ran"]))
    assert not (tmp_path / "ran").exists()
