"""The only importer of Dask: sending tasks to a scheduler, and explaining what goes wrong there."""

import logging
import pickle
import sys
import time
import uuid
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import partial
from typing import Any

import cloudpickle
from distributed import Client, Future, KilledWorker

from ..config import progress
from ..config.errors import ClusterError
from ..config.version import code_version

CONNECT_SECONDS = 5
"""Dask would wait 30, which is long for a mistyped address."""
WORKERLESS_SECONDS = 60
"""How long to wait while no worker can take a task. A restart takes seconds."""
POLL_SECONDS = 1
"""How often a wait checks that there still are workers."""
TASKS_PER_THREAD = 2
"""So many are under way at once, which keeps workers busy but lets no answers pile up on them."""
USABLE_MEMORY = 0.8
"""Dask pauses a worker at this share of its memory limit."""
IDLE_MEMORY = 250 * 2**20
"""What a worker holds once it has imported our libraries."""

_clients: dict[str, Client] = {}
_same_python: set[str] = set()
"""The schedulers and workers that are known to run this process's version of Python."""


def connected(address: str) -> Client:
    """One client for each scheduler, kept for the life of the process."""
    if address not in _clients or _clients[address].status != "running":
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        try:
            _clients[address] = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, TypeError, ValueError) as error:
            reason = str(error.__cause__ or "") or error
            raise ClusterError(
                f"The Dask scheduler at {address} cannot be reached ({reason}). "
                f"Start it, correct `scheduler`, or remove that setting to run on this machine."
            ) from None
    return _clients[address]


def on_workers(
    address: str, task: Callable[[Any], Any], items: Iterable[Any], needs: int = 0
) -> Iterator[Any]:
    """If a worker has too little memory for a task, this process does the tasks itself."""
    workers = _ready_workers(address)
    capacities = [
        (w["memory_limit"] * USABLE_MEMORY - IDLE_MEMORY, w["nthreads"]) for w in workers if w["memory_limit"]
    ]
    if needs and any(needs > room for room, _ in capacities):
        answers: Iterator[Any] = map(task, items)
        where = " here, as they would not fit in a worker"
    else:
        # Where a worker's threads would not all fit, they take turns.
        alone = any(
            needs * threads > room or (not needs and room < threads * IDLE_MEMORY)
            for room, threads in capacities
        )
        window = TASKS_PER_THREAD * sum(worker["nthreads"] for worker in workers)
        answers = _answers(address, partial(_on_arrival(), cloudpickle.dumps(task), alone), items, window)
        where = ""
    total = f" of {len(items):,}" if isinstance(items, Sized) else ""
    for done, answer in enumerate(answers, 1):
        progress.tell(f"{done:,}{total} tasks of this pass done{where}")
        yield answer


def _answers(address: str, run: Callable[[bytes], Any], items: Iterable[Any], window: int) -> Iterator[Any]:
    client, pending = connected(address), deque[Future]()
    for item in items:
        with warnings.catch_warnings(action="ignore"):  # Dask warns of large tasks.
            pending.append(client.submit(partial(run, cloudpickle.dumps(item)), key=f"dq-{uuid.uuid4().hex}"))
        if len(pending) >= window:
            yield _answer(address, pending.popleft())
    while pending:
        yield _answer(address, pending.popleft())


def _on_arrival() -> Callable[[bytes, bool, bytes], bytes | None]:
    """A nested function travels by value, so that a machine without this package can still unpack it."""
    ours = code_version()

    def run(task: bytes, alone: bool, item: bytes) -> bytes | None:
        try:
            from data_quality_project.config.version import code_version as theirs
            from data_quality_project.distributed.task import answered
        except ImportError:
            return None
        return answered(task, item, alone) if theirs() == ours else None

    return run


def _answer(address: str, future: Future) -> Any:
    try:
        sent = _awaited(address, future)
    except KilledWorker as killed:
        _workers(address)  # One with another Python may have joined since the task was sent.
        raise ClusterError(
            f"One task ended {killed.allowed_failures + 1} workers of {address} in turn, most likely for "
            f"lack of memory. Give each worker more memory or fewer threads."
        ) from None
    except CancelledError, OSError:
        raise _lost(address) from None
    if sent is None:
        raise ClusterError(
            f"A worker of {address} lacks this package, or has another version of it or of scikit-learn. "
            f"Install the same versions as here, and restart the workers."
        )
    answer, error = pickle.loads(sent)
    if isinstance(error, FileNotFoundError):
        raise ClusterError(
            f"A worker of {address} cannot find a file ({error}). The workers must see the table and the "
            f"workspace under the same paths as this machine."
        )
    if isinstance(error, ImportError):
        raise ClusterError(f"A worker of {address} lacks a module ({error}). Install it on every worker.")
    if error:
        raise error
    return answer


def _awaited(address: str, future: Future) -> bytes | None:
    while True:
        with suppress(TimeoutError):
            return future.result(timeout=POLL_SECONDS)
        _ready_workers(address)


def _ready_workers(address: str) -> list[dict[str, Any]]:
    """The workers, once one of them can take a task. Dask itself would wait for ever."""
    deadline = time.monotonic() + WORKERLESS_SECONDS
    while time.monotonic() < deadline:
        workers = _workers(address)
        if any(worker["status"] == "running" for worker in workers):
            return workers
        progress.tell("waiting for a worker")
        time.sleep(POLL_SECONDS)
    raise ClusterError(
        f"The Dask scheduler at {address} has had no worker free for {WORKERLESS_SECONDS} seconds: none is "
        f"connected, or all are paused for lack of memory."
    )


def _workers(address: str) -> list[dict[str, Any]]:
    try:
        cluster = connected(address).scheduler_info(n_workers=-1)
        if not _same_python.issuperset(members := [cluster["id"], *cluster["workers"]]):
            _require_same_python(address)
            _same_python.update(members)
        return list(cluster["workers"].values())
    except KeyError, OSError:
        raise _lost(address) from None


def _require_same_python(address: str) -> None:
    """Tasks travel as bytecode, which crashes another minor version of Python."""
    versions: Any = connected(address).get_versions()
    members = {"The Dask scheduler at": [versions["scheduler"]], "A worker of": versions["workers"].values()}
    ours = f"{sys.version_info.major}.{sys.version_info.minor}"
    for who, reports in members.items():
        for report in reports:
            if (theirs := ".".join(report["host"]["python"].split(".")[:2])) != ours:
                raise ClusterError(
                    f"{who} {address} runs Python {theirs}, and this is Python {ours}. "
                    f"Start the scheduler and its workers with Python {ours}."
                )


def _lost(address: str) -> ClusterError:
    return ClusterError(
        f"The connection to the Dask scheduler at {address} was lost. Run again once it is back."
    )
