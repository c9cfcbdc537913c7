"""The engine for tables in parts, and the choice of engine for a study."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from ..config.errors import ClusterError
from ..config.reading import ReadOptions
from ..config.study import Study
from ..config.workspace import Workspace
from ..io.engine import Engine, LazyCells, Source
from ..io.frames import Dtypes, Frame
from ..io.reading import parquet_files
from .partitioned import Partitioned, Selection
from .parts import parts_of
from .scratch import Scratch
from .source import open_parquet


def engine_for(study: Study, workspace: Workspace) -> Engine:
    return PartitionedEngine(study.scheduler, workspace.state)


@dataclass(frozen=True)
class PartitionedEngine(Engine):
    address: str | None
    """The Dask scheduler. Without one, tasks run in this process and tables are held in memory. The
    exception is a table that an earlier run stored in parts, which may be too large for that."""
    state: Path
    """A workspace's `.dq/`, which the workers see under the same path."""

    def map[Item, T](self, task: Callable[[Item], T], items: Iterable[Item], needs: int = 0) -> Iterator[T]:
        if not self.address:
            return map(task, items)
        return _dask().on_workers(self.address, task, items, needs)

    def open_lazily(self, source: Source, options: ReadOptions, folder: Path) -> LazyCells | None:
        if not self.address:
            return None
        _dask().connected(self.address)  # Fail now, and not after reading a large file.
        files = parquet_files(source, folder.absolute())
        return open_parquet(files, folder.absolute() / source, options, self) if files else None

    def hold(self, frame: Frame) -> Frame:
        return frame if isinstance(frame, Partitioned) or not self.address else Partitioned.of(frame, self)

    def read_frame(self, path: Path, dtypes: Dtypes) -> Frame:
        if not path.is_dir() and not self.address:
            return super().read_frame(path, dtypes)
        files = sorted(path.iterdir()) if path.is_dir() else [path]
        return Partitioned(self, Selection.whole(parts_of(files)), dtypes)

    def scratch(self) -> Scratch:
        return Scratch(self.state / "scratch")


def _dask() -> ModuleType:
    if not find_spec("distributed"):
        raise ClusterError(
            "`scheduler` needs Dask, which is not installed. Install this package with its `dask` extra."
        )
    from . import scheduler

    return scheduler
