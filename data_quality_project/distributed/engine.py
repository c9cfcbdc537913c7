"""Choosing where a study's work is done."""

from ..config.study import Study
from ..config.workspace import Workspace
from ..io.engine import Engine


def engine_for(study: Study, workspace: Workspace) -> Engine:
    return Engine(study.scheduler, workspace.state)
