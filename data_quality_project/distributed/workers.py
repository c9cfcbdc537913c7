"""Where tasks run: on a scheduler's workers or, without one, in this process."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import TypeVar

from ..config.errors import ClusterError
from .scratch import Scratch

Item = TypeVar("Item")
Answer = TypeVar("Answer")


def spread(
    address: str | None, task: Callable[[Item], Answer], items: Iterable[Item], needs: int = 0
) -> Iterator[Answer]:
    """`task` of each item, in order. A task may run twice, if its worker dies.

    `needs` is the memory that a task takes, in bytes, where that is more than a part of a table's worth.
    """
    return map(task, items) if address is None else _dask().on_workers(address, task, items, needs)


@dataclass(frozen=True)
class Cluster:
    address: str | None
    state: Path
    """A workspace's `.dq/`, which the workers see under the same path."""

    def map(self, task: Callable[[Item], Answer], items: Iterable[Item], needs: int = 0) -> Iterator[Answer]:
        return spread(self.address, task, items, needs)

    def require_reachable(self) -> None:
        if self.address:
            _dask().connected(self.address)

    def scratch(self) -> Scratch:
        return Scratch(self.state / "scratch")


def _dask() -> ModuleType:
    if not find_spec("distributed"):
        raise ClusterError(
            "`scheduler` needs Dask, which is not installed. Install this package with its `dask` extra."
        )
    from . import scheduler

    return scheduler
