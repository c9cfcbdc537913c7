"""A folder of studies, with their state under `.dq/`."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import yaml

from .environment import workspace_root
from .errors import InputError, suggestion
from .settings import digest
from .study import Study, study_name

CHECKS_FILE = "dq_checks.py"
WORKSPACE_YAML = """\
load_from:
  - python_module:
      module_name: data_quality_project.definitions
      location_name: data_quality_project
"""
DAGSTER_YAML = """\
telemetry:
  enabled: false
nux:
  enabled: false
"""
_WRITTEN = "# Written by `dq run`. Once you edit this file, it is never overwritten. Mark: {mark}\n"


@dataclass(frozen=True)
class Workspace:
    root: Path

    @classmethod
    def at(cls, root: Path | str | None = None) -> Self:
        return cls(workspace_root(root))

    @property
    def state(self) -> Path:
        return self.root / ".dq"

    @property
    def dagster_home(self) -> Path:
        """DAGSTER_HOME, or else `.dq/dagster`."""
        return self.root / os.path.expanduser(os.environ.get("DAGSTER_HOME") or self.state / "dagster")

    @property
    def ui_url_file(self) -> Path:
        return self.state / "ui_url"

    @property
    def ui_url(self) -> str:
        """DQ_UI_URL, or else where `dq ui` last listened."""
        last = self.ui_url_file.read_text() if self.ui_url_file.exists() else "http://127.0.0.1:3000"
        return (os.environ.get("DQ_UI_URL") or last).rstrip("/")

    def study_files(self) -> dict[str, Path]:
        files: dict[str, Path] = {}
        for path in sorted(self.root.glob("data/*/study.yaml")):
            name = study_name(path.parent.name)
            while name in files:  # Kept apart here, so that `study` can refuse the later one alone.
                name += "_"
            files[name] = path
        return files

    def key(self, name: str) -> str:
        """The study that a typed `name` means. An exact name comes first: several are cut down alike."""
        files = self.study_files()
        by_folder = {path.parent.name: key for key, path in files.items()}
        if name in by_folder:
            return by_folder[name]
        stored = (folder.name for folder in self.state.glob("studies/*"))
        return name if name in files or name in stored else study_name(name)

    def study(self, name: str) -> Study:
        files, key = self.study_files(), self.key(name)
        if key not in files:
            raise InputError(f"There is no study {name!r} under data/.{suggestion(name, files)}")
        study = Study.load(files[key])
        if study.name != key:
            raise InputError(
                f"{files[key].parent} and {files[study.name].parent} name one study: rename one."
            )
        return study

    def write_study(self, name: str, settings: dict[str, Any]) -> Path:
        """Write a study file, unless that would lose someone's edits."""
        path = self.study_files().get(name, self.root / "data" / name / "study.yaml")
        body = yaml.safe_dump(settings, sort_keys=False, allow_unicode=True)
        if path.exists():
            first, _, rest = path.read_text("utf-8", "replace").partition("\n")
            if first + "\n" != _WRITTEN.format(mark=digest(rest)):
                raise InputError(
                    f"{path.relative_to(self.root)} was edited, so it is left as it is. "
                    f"Run it with `dq run {name}`, or start another study with --name."
                )
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(_WRITTEN.format(mark=digest(body)) + body, "utf-8")
        return path

    def initialise(self) -> list[Path]:
        """Add the example studies and Dagster's files. Returns what was added; nothing is overwritten."""
        package = Path(__file__).parents[1]
        examples = package / "examples" if (package / "examples").is_dir() else package.parent / "data"
        added = []
        for example in sorted(examples.glob("*/study.yaml")):
            if not (folder := self.root / "data" / example.parent.name).exists():
                added.append(Path(shutil.copytree(example.parent, folder)))
        texts = {"workspace.yaml": WORKSPACE_YAML, "dagster.yaml": DAGSTER_YAML, ".gitignore": ".dq/\n.env\n"}
        for name, text in texts.items():
            if not (path := self.root / name).exists():
                path.write_text(text)
                added.append(path)
        return added
