"""Dagster's UI and daemon, kept in step with the study files."""

import json
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from ..config.errors import InputError
from ..config.workspace import CHECKS_FILE, WORKSPACE_YAML, Workspace
from ..io.atomic import replace_text
from .instance import dagster_home

HOST = "127.0.0.1"
"""Dagster's UI has no login, so it is never offered to other machines."""


def serve(workspace: Workspace, port: int, ready: Callable[[str], None]) -> int:
    """Run until interrupted. Calls `ready` with the address once it answers."""
    try:
        socket.create_server((HOST, port)).close()
    except OSError, OverflowError:
        raise InputError(f"Port {port} is in use or not allowed. Choose another with --port.") from None
    url, locations = f"http://{HOST}:{port}", workspace.state / "workspace.yaml"
    replace_text(locations, WORKSPACE_YAML)
    replace_text(workspace.ui_url_file, url)
    settings = {
        "DAGSTER_HOME": str(dagster_home(workspace)),
        "DQ_WORKSPACE": str(workspace.root),
        "DAGSTER_DISABLE_TELEMETRY": "1",
    }
    command = [
        sys.executable,
        "-m",
        "dagster",
        "dev",
        "-w",
        str(locations),
        "-h",
        HOST,
        "-p",
        str(port),
        "--log-level",
        "warning",
    ]
    environment = {"PYTHONWARNINGS": "ignore"} | dict(os.environ) | settings
    loaded, up = _study_files(workspace), False
    # Set first, or the child could inherit a shell's order to ignore SIGINT, by which it stops itself.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: dagster.terminate())
    # Not in the workspace's own folder, where Dagster would lay `.env` over the settings above.
    with subprocess.Popen(command, env=environment, cwd=workspace.state, stdin=subprocess.DEVNULL) as dagster:
        while dagster.poll() is None:
            if not up and (up := _ask(port, "{ version }")):
                ready(url)
            if (
                up
                and (now := _study_files(workspace)) != loaded
                and _ask(port, "mutation { reloadWorkspace { __typename } }")
            ):
                loaded = now
            with suppress(subprocess.TimeoutExpired):
                dagster.wait(1)
    return 1 if dagster.returncode > 0 else 0


def _study_files(workspace: Workspace) -> dict[Path, bytes]:
    """What the definitions are made from."""
    studies = workspace.study_files().values()
    files = {}
    for path in (workspace.root / CHECKS_FILE, *studies, *(file.with_name(CHECKS_FILE) for file in studies)):
        with suppress(OSError):
            files[path] = path.read_bytes()
    return files


def _ask(port: int, query: str) -> bool:
    connection = HTTPConnection(HOST, port, timeout=120)
    try:
        connection.request(
            "POST", "/graphql", json.dumps({"query": query}), {"Content-Type": "application/json"}
        )
        return connection.getresponse().status == 200
    except OSError, HTTPException:
        return False
    finally:
        connection.close()
