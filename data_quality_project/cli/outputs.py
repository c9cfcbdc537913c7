"""The guard on every file that a command writes at the user's word."""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

from ..config.errors import InputError
from ..config.study import Study
from ..config.workspace import Workspace
from ..io.sources.files import files_of, is_part_of_folder
from ..io.sources.sql import sqlite_file
from ..storage import origins
from ..storage.origins import Origin
from ..storage.store import Store

_SETTINGS_FILES = (".env", "dagster.yaml", "workspace.yaml")
_SQLITE_SIDE_FILE = re.compile(r"-(wal|shm|journal)$")


def output_path(name: str, flag: str, workspace: Workspace, *tables: str | None) -> Path:
    """`name` as a path, unless writing there could harm a study or one of the command's own `tables`."""
    path = Path(name)
    if path.exists() and not path.is_file():
        raise InputError(f"{flag}: {path} is not a regular file. Give a file's name.")
    # If the path is a link, both the link and what it leads to may be in use.
    for place in {_real(path.parent) / path.name, _real(path)}:
        if use := next(_uses(place, workspace, tables), None):
            harm = "overwrite {}, which is" if path.exists() else "write {}, which would become"
            raise InputError(f"{flag} would {harm.format(path)} {use}. Choose another name.")
    return path


def _uses(place: Path, workspace: Workspace, tables: Sequence[str | None]) -> Iterator[str]:
    root, stored = workspace.root, sorted(workspace.state.glob("studies/*"))
    if any(_in_table(place, table, Path()) for table in tables):
        yield "part of this command's input"
    if any(map(place.is_relative_to, map(_real, (workspace.state, workspace.dagster_home, *stored)))):
        yield "part of the stored state"
    if place in [_real(root / name) for name in _SETTINGS_FILES]:
        yield "a settings file of the workspace"
    if place.name == "study.yaml" and place.parent.parent == _real(root / "data"):
        yield "a study file"
    for name, origin in _origins(workspace, stored):
        folder = root / origin.folder
        database = origin.url_env and sqlite_file(origin.url_env, folder)
        if place == _real(folder / "study.yaml"):
            yield f"the study file of {name}"
        if _in_table(place, origin.source, root) or _in_table(place, database, root):
            yield f"part of the source of {name}"
        if _in_table(place, origin.test, root):
            yield f"part of the test table of {name}"
        for what, inbox in (("a batch", origin.batches), ("a label file", origin.labels)):
            if inbox and (
                place.parent == _real(root / inbox) or place in map(_real, (root / inbox).glob("*"))
            ):
                yield f"{what} of {name}"


def _origins(workspace: Workspace, stored: list[Path]) -> Iterator[tuple[str, Origin]]:
    """What each study reads by its file, and what it read when it last ran."""
    for name, file in workspace.study_files().items():
        for study in _readings(file):
            with suppress(ValueError):  # A path with a null character names no file.
                yield name, Origin.of(study, workspace)
    for folder in stored:
        with suppress(Exception):  # One study's damaged state must not stop every command.
            yield from ((folder.name, one) for one in origins.possible(Store(workspace, folder.name)))


def _readings(file: Path) -> list[Study]:
    """The study. If its file is broken, any value in it may be the source, so a study for each."""
    with suppress(InputError):
        return [Study.load(file)]
    text = ""
    with suppress(OSError):
        text = re.sub(r"(?m)(^|\s)#.*", "", file.read_text("utf-8-sig", "replace").replace("\0", ""))
    values = {value.strip() for value in re.split(r"[:,{}\"'\n]", text)} | set(text.split())
    bare = Study.of(source="study.yaml", target="", folder=file.parent)
    return [bare] + [
        bare.with_(source=value, read=bare.read.with_(url_env=value))
        for value in values
        if value.strip("/~")  # Or a stray slash would stand for the whole disk.
    ]


def _in_table(place: Path, source: Path | str | None, folder: Path) -> bool:
    """Whether `source` reads the file at `place`, or would once that is written."""
    if not source:
        return False
    path = folder / os.path.expanduser(source)
    with suppress(InputError, OSError, ValueError):
        files = {_real(file) for file in files_of(source, folder)}
        if place in files or Path(_SQLITE_SIDE_FILE.sub("", str(place))) in files:
            return True
    if os.path.isdir(path):
        return place.is_relative_to(_real(path)) and is_part_of_folder(place.relative_to(_real(path)))
    return place == _real(path) or _in_glob(place, os.path.expanduser(source), folder)


def _in_glob(place: Path, pattern: str, folder: Path) -> bool:
    parts = Path(pattern).parts
    first = next((at for at, part in enumerate(parts) if glob.escape(part) != part), len(parts))
    start = _real(folder.joinpath(*parts[:first]))
    return place.is_relative_to(start) and _matches(place.relative_to(start).parts, parts[first:])


def _matches(names: Sequence[str], patterns: Sequence[str]) -> bool:
    """As `glob` matches, but for a file that need not exist."""
    if not names or not patterns:
        return not names and not patterns
    if patterns[0] == "**":
        return any(_matches(names[skipped:], patterns[1:]) for skipped in range(len(names) + 1))
    return fnmatchcase(names[0], patterns[0]) and _matches(names[1:], patterns[1:])


def _real(path: Path) -> Path:
    """Unlike `Path.resolve`, this bears a loop of links."""
    return Path(os.path.realpath(path))
