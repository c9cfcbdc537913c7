"""JSON files."""

import json
from pathlib import Path
from typing import Any


def write_json(value: Any, path: Path) -> None:
    path.write_text(json.dumps(value), "utf-8")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())
