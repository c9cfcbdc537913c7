"""Writes that either happen whole or not at all."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

UNFINISHED = ".unfinished-"


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Fill a scratch folder, which then becomes `path`. If another process is first, its folder stays."""
    scratch = path.with_name(UNFINISHED + uuid.uuid4().hex)
    scratch.mkdir(parents=True)
    try:
        yield scratch
        for file in filter(Path.is_file, scratch.rglob("*")):
            _flush(file)
        try:
            scratch.rename(path)
        except OSError:
            if not path.is_dir():
                raise
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def replace_text(path: Path, text: str) -> None:
    scratch = path.with_name(UNFINISHED + uuid.uuid4().hex)
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        scratch.write_text(text, "utf-8")
        _flush(scratch)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def _flush(file: Path) -> None:
    with file.open("rb+") as handle:
        os.fsync(handle.fileno())
