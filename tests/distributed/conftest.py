import logging
import pickle
from contextlib import contextmanager
from types import SimpleNamespace

import cloudpickle
import pytest
from distributed import LocalCluster

from data_quality_project.distributed import engine, parts, scheduler, survey


@pytest.fixture(autouse=True)
def small_parts(monkeypatch, tmp_path):
    """So that a table of a thousand rows lies in several parts, and its kinds are learned from a sample."""
    monkeypatch.setattr(parts, "PART_CELLS", 2000)
    monkeypatch.setattr(survey, "FEWEST_ROWS", 150)
    monkeypatch.setattr(survey, "MOST_ROWS", 150)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def here(monkeypatch):
    """An address whose tasks are pickled as for a worker, but run in this process, which is quicker."""

    def sent(value):
        return pickle.loads(cloudpickle.dumps(value))

    def on_workers(address, task, items, needs):
        return (sent(sent(task)(sent(item))) for item in items)

    monkeypatch.setattr(engine, "_dask", lambda: SimpleNamespace(connected=str, on_workers=on_workers))
    return "tcp://127.0.0.1:1"


@contextmanager
def on_loopback(count):
    with LocalCluster(
        n_workers=count,
        threads_per_worker=1,
        memory_limit="1GiB",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        silence_logs=logging.CRITICAL,
    ) as started:
        yield started
        scheduler.connected(started.scheduler_address).close()  # Or it goes on calling that port.


@pytest.fixture(scope="module")
def cluster():
    """A real scheduler with two worker processes."""
    with on_loopback(2) as started:
        yield started


@pytest.fixture
def deserted():
    with on_loopback(0) as started:
        yield started
