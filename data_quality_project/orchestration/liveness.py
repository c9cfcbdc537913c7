"""Noticing runs whose process was killed. Dagster would count them as running, and queue behind them."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import dagster as dg
from filelock import FileLock, Timeout


@contextmanager
def alive(instance: dg.DagsterInstance, run_id: str) -> Iterator[None]:
    """Hold a lock that the operating system releases if this process dies."""
    _folder(instance).mkdir(parents=True, exist_ok=True)
    path = _folder(instance) / f"{run_id}_{uuid.uuid4().hex}"  # Each study in a run holds its own.
    with FileLock(path.with_suffix(".lock")):
        path.touch()
        try:
            yield
        finally:
            path.unlink(missing_ok=True)
    path.with_suffix(".lock").unlink(missing_ok=True)


def in_one_process(instance: dg.DagsterInstance, run: dg.DagsterRun) -> bool:
    """Under another executor the run outlives its steps, and Dagster notices their deaths itself."""
    plan = run.execution_plan_snapshot_id
    return plan is not None and instance.get_execution_plan_snapshot(plan).executor_name == "in_process"


def fail_dead_runs(instance: dg.DagsterInstance) -> None:
    for path in _folder(instance).glob("*-*"):
        if path.suffix:
            continue
        try:
            with FileLock(path.with_suffix(".lock"), timeout=0):
                killed = path.exists()
                path.unlink(missing_ok=True)
                if (
                    killed
                    and (run := instance.get_run_by_id(path.name.rpartition("_")[0]))
                    and not run.is_finished
                ):
                    instance.report_run_failed(run, "The run's process was killed.")
        except Timeout:
            continue
        path.with_suffix(".lock").unlink(missing_ok=True)


def _folder(instance: dg.DagsterInstance) -> Path:
    return Path(instance.root_directory) / "dq_live_runs"
