"""What `workspace.yaml` points Dagster at."""

from .config.workspace import Workspace
from .orchestration.studies import workspace_definitions

defs = workspace_definitions(Workspace.at())
