"""Users' own checks, from the Python files of a workspace."""

import runpy
import traceback
from pathlib import Path

from ..config.errors import InputError
from ..config.study import Study
from ..config.workspace import CHECKS_FILE, Workspace
from .catalog import CHECKS
from .check import Check


def with_workspace_checks(study: Study, workspace: Workspace) -> Study:
    """`study`, with the checks of the workspace's `dq_checks.py` and of the one beside its study file."""
    paths = dict.fromkeys(folder.resolve() / CHECKS_FILE for folder in (workspace.root, study.folder))
    found = [check for path in paths if path.exists() for check in _checks_in(path)]
    given = {check.name for check in study.checks}  # Perhaps imported from the same file.
    return study.with_(checks=[*study.checks, *(check for check in found if check.name not in given)])


def _checks_in(path: Path) -> list[Check]:
    try:
        names = runpy.run_path(str(path), run_name=path.stem)
    except (Exception, SystemExit) as error:
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)
        ]
        if isinstance(error, SyntaxError) and error.filename == str(path):
            lines = [error.lineno]
        where = f"{path}, line {lines[-1]}" if lines else path
        raise InputError(f"{where}: {type(error).__name__}: {error}") from None
    return list(
        dict.fromkeys(value for value in names.values() if isinstance(value, Check) and value not in CHECKS)
    )
