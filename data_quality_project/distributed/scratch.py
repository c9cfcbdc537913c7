"""Folders for files that last only as long as the work that needs them."""

import shutil
import uuid
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout


class Scratch:
    """A folder that goes when this object does. If its process is killed, the next one made removes it."""

    def __init__(self, parent: Path) -> None:
        self.path = parent / uuid.uuid4().hex
        parent.mkdir(parents=True, exist_ok=True)
        for folder in filter(Path.is_dir, parent.iterdir()):
            with suppress(Timeout):
                _remove(folder, _locked(folder))
        lock = _locked(self.path)
        self.path.mkdir()
        weakref.finalize(self, _remove, self.path, lock)


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """A name to write under, so that a task that dies or runs twice leaves no half of `path`."""
    unfinished = path.with_name(f".{uuid.uuid4().hex}")
    yield unfinished
    unfinished.replace(path)


def _locked(folder: Path) -> FileLock:
    lock = FileLock(folder.with_suffix(".lock"), timeout=0, thread_local=False)
    lock.acquire()
    return lock


def _remove(folder: Path, lock: FileLock) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.with_suffix(".lock").unlink(missing_ok=True)
    lock.release()
