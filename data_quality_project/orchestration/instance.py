"""The Dagster instance that `dq run` writes to and `dq ui` shows."""

from pathlib import Path

import dagster as dg

from ..config.workspace import DAGSTER_YAML, Workspace
from ..io.atomic import new_folder

BATCHES_TAG = "dq/batches"
"""A study's batch runs have it, so that they go one at a time and in order."""
# Whatever dagster.yaml says, nothing is sent. Output is not captured, so that progress reaches the terminal.
_OVERRIDES = {
    "telemetry": {"enabled": False},
    "compute_logs": {
        "module": "dagster._core.storage.noop_compute_log_manager",
        "class": "NoOpComputeLogManager",
    },
}
_NEW_SETTINGS = f"""\
{DAGSTER_YAML}concurrency:
  runs:
    max_concurrent_runs: 2
    tag_concurrency_limits:
      - {{key: {BATCHES_TAG}, value: {{applyLimitPerUniqueValue: true}}, limit: 1}}
python_logs:
  python_log_level: INFO
run_monitoring:
  enabled: true
  start_timeout_seconds: 600
"""


def dagster_home(workspace: Workspace) -> Path:
    """The instance's folder. A new one appears whole, with its databases, or not at all."""
    home = workspace.dagster_home
    if not home.exists():
        with new_folder(home) as scratch:
            (scratch / "dagster.yaml").write_text(_NEW_SETTINGS)
            with dg.DagsterInstance.local_temp(str(scratch)) as instance:
                _ = instance.run_storage, instance.event_log_storage, instance.schedule_storage
    elif not (home / "dagster.yaml").exists():
        (home / "dagster.yaml").write_text(_NEW_SETTINGS)
    return home


def open_instance(workspace: Workspace) -> dg.DagsterInstance:
    return dg.DagsterInstance.local_temp(str(dagster_home(workspace)), overrides=_OVERRIDES)
