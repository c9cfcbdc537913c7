"""One study's stored state: its artifacts and its journal."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from ..checks.finding import Finding
from ..config.errors import InputError, suggestion
from ..config.workspace import Workspace
from ..io.atomic import new_folder
from . import migration

FORMAT = 2
"""The version of everything under a study's folder, kept as the journal's `user_version`."""

_NOW = "TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))"
_TABLES = [
    "runs (run TEXT PRIMARY KEY, batch TEXT, settled INTEGER NOT NULL DEFAULT 0)",
    f"failures (run TEXT PRIMARY KEY, cause TEXT, at {_NOW})",
    "completed (subject TEXT PRIMARY KEY, began REAL)",
    f"steps (id INTEGER PRIMARY KEY, run TEXT, asset TEXT, key TEXT, at {_NOW})",
    "ledgers (name TEXT PRIMARY KEY, columns TEXT, boundary REAL, keys BLOB, in_test BLOB)",
    "structures (name TEXT PRIMARY KEY, raw TEXT, structure TEXT)",
    "waived (waiver TEXT PRIMARY KEY, faults TEXT)",
    "uses (id INTEGER PRIMARY KEY, use TEXT UNIQUE)",
    f"releases (number INTEGER PRIMARY KEY, lineage TEXT UNIQUE, metric TEXT, score REAL, at {_NOW})",
    "holds (release INTEGER PRIMARY KEY, reason TEXT)",
    f"promotions (id INTEGER PRIMARY KEY, release INTEGER, model TEXT, step INTEGER, at {_NOW})",
    f"history (id INTEGER PRIMARY KEY, kind TEXT, name TEXT, point TEXT, at {_NOW}, UNIQUE (kind, name))",
    "periods (id INTEGER PRIMARY KEY, name TEXT UNIQUE, period TEXT)",
    "alarms (subject TEXT, name TEXT, alarm TEXT, PRIMARY KEY (subject, name))",
    f"alerts (id INTEGER PRIMARY KEY, run TEXT, level TEXT, title TEXT, body TEXT, at {_NOW})",
    "deliveries (alert INTEGER, destination TEXT, done INTEGER DEFAULT 0, PRIMARY KEY (alert, destination))",
    "attempts (alert INTEGER, destination TEXT, count INTEGER, at REAL, PRIMARY KEY (alert, destination))",
]


class Artifact(BaseModel):
    """What one asset, or the checks of one, produced. Once written it never changes."""

    asset: str
    key: str
    settings: str
    """A digest of the study settings that it depends on; for a batch, the version of its file."""
    lineage: dict[str, str]
    """The key of each artifact that it was made from, directly or not, upstream first; then its own."""
    findings: list[Finding] = []

    @property
    def blockers(self) -> list[str]:
        return [finding.name for finding in self.findings if finding.blocks]


def checks_name(asset: str) -> str:
    """The name under which an asset's findings are stored."""
    return f"{asset}.checks"


@dataclass(frozen=True)
class Store:
    workspace: Workspace
    name: str

    @classmethod
    def named(cls, workspace: Workspace, name: str) -> Store:
        """The store of a study that has run or has a file. The file is not read, so it may be broken."""
        known = {*workspace.study_files(), *(folder.name for folder in workspace.state.glob("studies/*"))}
        if (key := workspace.key(name)) not in known:
            raise InputError(f"There is no study {name!r} here.{suggestion(name, known)}")
        return cls(workspace, key)

    @property
    def root(self) -> Path:
        return self.workspace.state / "studies" / self.name

    @property
    def report(self) -> Path:
        return self.root / "report.html"

    @property
    def exists(self) -> bool:
        return (self.root / "journal.sqlite").exists()

    def folder(self, asset: str, key: str) -> Path:
        return self.root / "artifacts" / asset / key

    def artifact(self, asset: str, key: str) -> Artifact | None:
        manifest = self.folder(asset, key) / "artifact.json"
        return Artifact.model_validate_json(manifest.read_bytes()) if manifest.exists() else None

    def put(self, artifact: Artifact, write: Callable[[Path], None] = lambda folder: None) -> None:
        if self.folder(artifact.asset, artifact.key).exists():
            return
        with new_folder(self.folder(artifact.asset, artifact.key)) as folder:
            write(folder)
            (folder / "artifact.json").write_text(artifact.model_dump_json(), "utf-8")

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """The journal, to this process alone until the block ends. An exception undoes its changes."""
        self.root.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.root / "journal.sqlite", timeout=600)) as journal, journal:
            journal.row_factory = sqlite3.Row
            journal.execute("BEGIN IMMEDIATE")
            version = journal.execute("PRAGMA user_version").fetchone()[0]
            if version > FORMAT:
                raise InputError(
                    f"{self.root} has format {version}, and this release reads {FORMAT}: upgrade."
                )
            for table in _TABLES:
                journal.execute(f"CREATE TABLE IF NOT EXISTS {table}")
            journal.execute("CREATE INDEX IF NOT EXISTS steps_by_run ON steps (run)")
            journal.execute("CREATE INDEX IF NOT EXISTS steps_by_asset ON steps (asset)")
            if version == 0:
                journal.execute(f"PRAGMA user_version = {FORMAT}")
            if version == 1 or migration.is_unfinished(self.root):
                migration.migrate(self.root, journal)
            yield journal

    def write(self, sql: str, *values: Any) -> None:
        with self.transaction() as journal:
            journal.execute(sql, values)

    def read(self, sql: str, *values: Any) -> list[sqlite3.Row]:
        """Reading creates nothing: a study that never ran has no rows."""
        if not self.exists:
            return []
        with self.transaction() as journal:
            return journal.execute(sql, values).fetchall()

    def record_run(self, run: str, batch: str | None) -> None:
        batch = batch and batch.encode(errors="backslashreplace").decode()  # SQLite holds only UTF-8.
        self.write("INSERT OR IGNORE INTO runs (run, batch) VALUES (?, ?)", run, batch)

    def record_steps(self, run: str, *artifacts: Artifact) -> None:
        """All at once, so that no other run sees an asset without its findings."""
        with self.transaction() as journal:
            rows = [(run, artifact.asset, artifact.key) for artifact in artifacts]
            journal.executemany("INSERT INTO steps (run, asset, key) VALUES (?, ?, ?)", rows)

    def last_run(self) -> str | None:
        """The last one that got past `raw`, other than a batch's."""
        steps = self.read(
            "SELECT run FROM steps JOIN runs USING (run) WHERE asset != 'raw' AND batch IS NULL "
            "ORDER BY id DESC LIMIT 1"
        )
        return steps[0]["run"] if steps else None

    def time_of(self, run: str) -> datetime | None:
        """When `run` took its last step. One that has taken none only shows what the last run found."""
        [[at]] = self.read("SELECT max(at) FROM steps WHERE run IN (?, ?)", run, self.last_run())
        return datetime.fromisoformat(at) if at else None

    def keys_seen_by(self, run: str) -> dict[str, str]:
        """For each asset, the artifact that `run` produced, or else the latest."""
        return self.latest_keys() | self.keys_of(run)

    def keys_of(self, run: str) -> dict[str, str]:
        """The artifact that `run` produced for each asset."""
        return dict(map(tuple, self.read("SELECT asset, key FROM steps WHERE run = ? ORDER BY id", run)))

    def artifacts_of(self, run: str) -> list[Artifact]:
        return list(filter(None, (self.artifact(asset, key) for asset, key in self.keys_of(run).items())))

    def latest(self, asset: str) -> Artifact | None:
        """The artifact that an asset produced last, in any run."""
        steps = self.read("SELECT key FROM steps WHERE asset = ? ORDER BY id DESC LIMIT 1", asset)
        return self.artifact(asset, steps[0]["key"]) if steps else None

    def latest_keys(self) -> dict[str, str]:
        """The artifact that each asset produced last, in any run."""
        return {
            row["asset"]: row["key"] for row in self.read("SELECT asset, key, max(id) FROM steps GROUP BY 1")
        }
