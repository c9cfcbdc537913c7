"""Writes that either happen whole or not at all."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ..config.errors import InputError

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


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """Write a scratch file, which then replaces `path`."""
    scratch = path.with_name(UNFINISHED + uuid.uuid4().hex)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with ExitStack() as cleanup:
            cleanup.callback(scratch.unlink, missing_ok=True)
            yield scratch
            _flush(scratch)
            scratch.replace(path)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror or error}.") from error


def replace_text(path: Path, text: str) -> None:
    with new_file(path) as scratch:
        scratch.write_text(text, "utf-8")


def _flush(file: Path) -> None:
    with file.open("rb+") as handle:
        os.fsync(handle.fileno())
