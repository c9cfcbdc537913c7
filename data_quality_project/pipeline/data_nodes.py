"""raw, split, train and test."""

import hashlib
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..checks.finding import Finding
from ..checks.runner import run_checks
from ..config.settings import digest
from ..data.fingerprints import row_hashes
from ..data.profile import Profile
from ..data.splitting.sides import Side, Split
from ..data.splitting.split import tables_of
from ..distributed.engine import engine_for
from ..evaluation.metrics import metric_for
from ..io.raw import Raw, read_raw
from ..storage import history, tables
from ..storage.splits import assign, keep_boundary
from .node import Node

if TYPE_CHECKING:
    from .run import Run


class DataNode(Node):
    fits = False
    uses_recipe = False


class RawNode(DataNode):
    reusable = False

    def make(self, run: "Run", inputs: dict[str, Any]) -> Raw:
        raw = run.raw or read_raw(run.study, engine=engine_for(run.study, run.store.workspace))
        return replace(raw, study=run.study.bound_to(list(raw.schema.columns)))

    def identity(self, value: Raw) -> str:
        tables = [(_in_order(row_hashes(t.frame)), t.notes.model_dump()) for t in tables_of(value).values()]
        return digest(tables, value.schema.model_dump(), bool(value.study.scheduler))

    def save(self, run: "Run", value: Raw, folder: Path) -> None:
        tables.write_raw(value, folder)

    def load(self, run: "Run", folder: Path) -> Raw:
        return tables.read_stored_raw(folder, run.study, engine_for(run.study, run.store.workspace))


class SplitNode(DataNode):
    reusable = False

    def make(self, run: "Run", inputs: dict[str, Any]) -> Split:
        split = assign(
            run.store, inputs["raw"], run.artifact("raw").key, engine_for(run.study, run.store.workspace)
        )
        metric_for(split.study, split.schema.task)  # A wrong metric is refused before any slow work.
        return split

    def identity(self, value: Split) -> str:
        rows = [_in_order(np.asarray(side.frame.index)) for side in (value.train, value.test)]
        return digest(rows, value.schema.model_dump())

    def judge(self, run: "Run", value: Split) -> list[Finding]:
        earlier = history.missing_before(run.store, "run", history_name(value), value.study)
        return run_checks(self.checks, Profile(value, earlier), value)

    def save(self, run: "Run", value: Split, folder: Path) -> None:
        tables.write_split(value, folder)

    def load(self, run: "Run", folder: Path) -> Split:
        return tables.read_split(folder, run.value("raw"))

    def publish(self, run: "Run") -> None:
        split = run.value("split")
        if not run.artifact("split").blockers:
            keep_boundary(run.store, split)
        if not history.point_of(run.store, "run", history_name(split)):
            history.record(
                run.store, "run", history_name(split), history.Point.of(split, run.artifact("split").findings)
            )


class SideNode(DataNode):
    def make(self, run: "Run", inputs: dict[str, Any]) -> Side:
        return getattr(inputs["split"], self.name)

    def load(self, run: "Run", folder: Path) -> Side:
        return getattr(run.value("split"), self.name)


def history_name(split: Split) -> str:
    """A run's name in the history. Runs on the same rows share it, so retries do not count as evidence."""
    return digest(split.train.fingerprint, split.test.fingerprint)


def _in_order(values: np.ndarray) -> str:
    return hashlib.sha256(np.ascontiguousarray(values).data).hexdigest()
