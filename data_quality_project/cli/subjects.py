"""Which studies the arguments of `dq run` and `dq check` mean."""

import os
from argparse import Namespace
from pathlib import Path
from typing import Any

from ..config.errors import InputError
from ..config.study import Study, study_name
from ..config.workspace import Workspace

_FLAGS = ("target", "test", "time", "group", "split", "id", "task", "scheduler")


def is_table(arguments: Namespace, workspace: Workspace) -> bool:
    """Whether the subject is a table, as opposed to a study or nothing."""
    subject = arguments.subject
    flags = [f"--{flag}" for flag in (*_FLAGS, "name") if getattr(arguments, flag) is not None]
    names_study = subject is None or _study_named(subject, workspace) in workspace.study_files()
    if (
        names_study
        and flags
        and not (subject and Path(subject).is_file() and Path(subject).name != "study.yaml")
    ):
        raise InputError(
            f"{flags[0]} goes with a table's file name. A study takes its settings from its study.yaml."
        )
    return bool(subject and (flags or (not names_study and Path(subject).is_file())))


def study_names(arguments: Namespace, workspace: Workspace) -> list[str]:
    if arguments.subject:
        return [_study_named(arguments.subject, workspace)]
    if not (names := [name for name in workspace.study_files() if _runs_by_default(name, workspace)]):
        raise InputError("There is no study under data/. Try `dq init`, or `dq run FILE --target COL`.")
    return names


def table_study(arguments: Namespace, workspace: Workspace) -> tuple[Study, dict[str, Any]]:
    """The study for a table named on the command line, and the settings that its study file would hold."""
    name = arguments.name or study_name(Path(arguments.subject.removesuffix(".gz")).stem)
    if not set(name) & set("/\\") and name.strip("."):
        name = study_name(name)
    flags = {flag: getattr(arguments, flag) for flag in _FLAGS if getattr(arguments, flag) is not None}
    settings = {"source": arguments.subject} | flags
    if arguments.split:
        settings["split"] = {"by": arguments.split}
    study = Study.of(name=name, **settings)
    folder = workspace.root / "data" / name
    return study, settings | {
        key: _as_seen_from(folder, settings[key], workspace) for key in ("source", "test") if key in settings
    }


def is_named(arguments: Namespace) -> bool:
    """Whether the user gave the study's very name. Several names can be cut down to one."""
    return bool(arguments.name) and arguments.name == study_name(arguments.name)


def _as_seen_from(folder: Path, path: str, workspace: Workspace) -> str:
    """Relative for a file inside the workspace, so that the workspace can be moved."""
    full = Path(os.path.abspath(path))
    return (
        Path(os.path.relpath(full, folder)).as_posix() if full.is_relative_to(workspace.root) else str(full)
    )


def _study_named(subject: str, workspace: Workspace) -> str:
    """A study may also be named by its folder or its file, as a shell completes them."""
    path = Path(subject).absolute()
    by_path = (name for name, file in workspace.study_files().items() if path in (file, file.parent))
    return next(by_path, subject)


def _runs_by_default(name: str, workspace: Workspace) -> bool:
    try:
        return workspace.study(name).run_by_default
    except Exception:
        return True  # So that its mistake is reported.
