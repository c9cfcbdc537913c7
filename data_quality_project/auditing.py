"""The data and split checks on their own: nothing is trained and nothing is stored."""

from typing import Any

from .checks.catalog import table_checks
from .checks.custom import with_workspace_checks
from .checks.runner import run_checks
from .checks.waivers import Waivers
from .config.errors import InputError
from .config.estimators import is_estimator
from .config.study import Study
from .config.workspace import Workspace
from .data.profile import Profile
from .data.splitting.sides import Split
from .distributed.engine import engine_for
from .evaluation.structure.choice import first_split
from .io.engine import Source
from .io.raw import read_raw
from .reporting.result import Result
from .storage.splits import preview
from .storage.store import Store
from .storage.waivers import waivers_of


def audit(
    frame_or_path: Source,
    target: str | None = None,
    test: Source | None = None,
    task: str | None = None,
    time: str | None = None,
    group: str | None = None,
    id: str | None = None,
    predictions: Any = None,
    pipeline: Any = None,
    **settings: Any,
) -> Result:
    """Check a table and, if it has a `target`, its split. `settings` are any other keys of a study file.

    With `predictions` for the test rows, or a fitted `pipeline` to make them, that model is judged too.
    Raises `InputError` if the table or the settings cannot be used.
    """
    if is_estimator(settings.get("model")):
        raise InputError("An audit fits no `model`. Give a fitted one as `pipeline=`, or use `run`.")
    study = Study.of(source="", target=target, task=task, time=time, group=group, id=id, **settings)
    if predictions is not None or pipeline is not None:
        from .judging import judge  # It imports scikit-learn, which an audit otherwise does without.

        return judge(study, frame_or_path, test, predictions, pipeline)
    raw = read_raw(study, frame_or_path, test, engine_for(study, Workspace.at()))
    return audit_split(first_split(raw))


def audit_split(split: Split, waivers: Waivers | None = None) -> Result:
    return Result(split, run_checks(table_checks(split.study), Profile(split), split, waivers))


def audit_study(study: Study, workspace: Workspace) -> Result:
    """What a run's table and split checks would find, given the study's history. Nothing is stored."""
    study, store = with_workspace_checks(study, workspace), Store(workspace, study.name)
    engine = engine_for(study, workspace)
    return audit_split(preview(store, read_raw(study, engine=engine), engine), waivers_of(store))
