"""What `workspace.yaml` points Dagster at. Each study's assets are in `orchestration/assets.py`."""

from .config.workspace import Workspace
from .orchestration.studies import workspace_definitions

defs = workspace_definitions(Workspace.at())
