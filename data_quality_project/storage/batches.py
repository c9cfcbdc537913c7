"""What is on record of each batch: its findings, the predictions that were served, and their score."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import BaseModel

from ..checks.finding import Finding, worst_first
from ..config.settings import digest
from .files import read_json, write_json
from .store import Artifact, Store

CHECKED, SERVED, SCORED = "batch", "served", "scored"


class Served(BaseModel):
    release: int
    inputs: str
    """The fingerprint of the rows without their target."""
    rows: int
    has_labels: bool
    metric: str
    estimated_score: float | None


@dataclass(frozen=True)
class BatchRecord:
    """Each of its three artifacts is the latest one, if that belongs to the one before."""

    store: Store
    name: str

    def asset(self, step: str) -> str:
        return f"{step}-{digest(self.name)}"

    @property
    def checked(self) -> Artifact | None:
        return self.store.latest(self.asset(CHECKED))

    @property
    def served(self) -> Artifact | None:
        """A batch that has since failed has withdrawn its predictions."""
        checked = self.checked
        return self.store.latest(self.asset(SERVED)) if checked and not checked.blockers else None

    @property
    def scored(self) -> Artifact | None:
        served, scored = self.served, self.store.latest(self.asset(SCORED))
        return scored if served and scored and scored.lineage[served.asset] == served.key else None

    @property
    def published(self) -> Path:
        """The input's name stays whole, so two inputs never share an output."""
        keeps_format = Path(self.name).suffix in (".csv", ".parquet")
        return self.store.root / "predictions" / (self.name if keeps_format else f"{self.name}.out.csv")

    def put(self, run: str, artifact: Artifact, value: Any, rows: pd.DataFrame) -> None:
        def write(folder: Path) -> None:
            write_json(value, folder / "value.json")
            rows.to_parquet(folder / "rows.parquet", index=False)

        self.store.put(artifact, write)
        self.store.record_steps(run, artifact)

    def value_of(self, artifact: Artifact) -> Any:
        return read_json(self.store.folder(artifact.asset, artifact.key) / "value.json")

    def rows_of(self, artifact: Artifact) -> pd.DataFrame:
        return pd.read_parquet(self.store.folder(artifact.asset, artifact.key) / "rows.parquet")

    def result(self) -> BatchResult:
        served, scored = self.served, self.scored
        findings = [
            finding for artifact in (self.checked, scored) if artifact for finding in artifact.findings
        ]
        known = (self.value_of(served) if served else {}) | (self.value_of(scored) if scored else {})
        return BatchResult(batch=self.name, checks=worst_first(findings), **known)


class BatchResult(BaseModel):
    batch: str
    checks: list[Finding]
    release: int | None = None
    """That of the predictions; None if there are none."""
    rows: int | None = None
    metric: str | None = None
    estimated_score: float | None = None
    score: float | None = None
    labelled_rows: int = 0

    @property
    def failed(self) -> bool:
        return any(finding.blocks for finding in self.checks)


def batch_records(store: Store) -> list[BatchRecord]:
    """In the order in which they first came."""
    rows = store.read("SELECT batch FROM runs WHERE batch NOT NULL GROUP BY batch ORDER BY min(rowid)")
    return [BatchRecord(store, row["batch"]) for row in rows]


def last_served(store: Store) -> int | None:
    """A number that grows whenever a batch is served."""
    return (
        store.read("SELECT max(id) FROM steps WHERE asset GLOB ?", f"{SERVED}-*")[0][0]
        if store.exists
        else None
    )
