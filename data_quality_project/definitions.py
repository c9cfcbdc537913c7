"""What `workspace.yaml` points Dagster at."""

from .orchestration.studies import workspace_definitions
from .workspace import Workspace

defs = workspace_definitions(Workspace.at())
