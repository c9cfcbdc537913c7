"""Telling files that have arrived from files that are still being written."""

import os
import time
from pathlib import Path

from ..config.study import Study

QUIET_SECONDS = 10
"""How long a file must have gone unchanged."""
QUIET_SECONDS_MID_LINE = 300
"""The same for a text file whose last line has no end, which is how a stalled writer leaves one."""
_SCRATCH_ENDINGS = (".tmp", ".part", ".partial", ".filepart", ".crdownload", ".swp", "~")


def batch_folder(study: Study) -> Path:
    return study.folder / os.path.expanduser(study.batches)


def label_folder(study: Study) -> Path:
    return study.folder / os.path.expanduser(study.labels)


def batch_files(study: Study) -> list[Path]:
    return files_in(batch_folder(study))


def files_in(folder: Path) -> list[Path]:
    """Hidden files, and the scratch files of editors and transfers, are left out."""
    files = filter(os.path.isfile, sorted(folder.glob("*")))
    return [
        f
        for f in files
        if not f.name.startswith((".", "~")) and not f.name.lower().endswith(_SCRATCH_ENDINGS)
    ]


def file_version(path: Path) -> str:
    stat = path.stat()
    return f"{stat.st_size}-{stat.st_mtime_ns}"


def at_rest(path: Path) -> bool:
    stat = path.stat()
    quiet = time.time() - stat.st_mtime
    if not 0 <= quiet < QUIET_SECONDS_MID_LINE:
        return True
    with path.open("rb") as file:
        file.seek(-min(stat.st_size, 4), os.SEEK_END)
        tail = file.read()
    if path.suffix.lower() in (".csv", ".tsv", ".txt", ".jsonl", ".ndjson"):
        whole = tail.rstrip(b"\0").endswith((b"\n", b"\r"))
    else:
        whole = tail == b"PAR1" or path.suffix.lower() != ".parquet"
    return whole and quiet >= QUIET_SECONDS
