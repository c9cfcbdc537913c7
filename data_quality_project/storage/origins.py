"""Where a study last read from. For a study made in Python, nothing else says."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from ..config.reading import SQL_SOURCE
from ..config.study import Study
from ..config.workspace import Workspace
from ..io.atomic import replace_text
from ..storage.files import read_json
from . import tables
from .store import Store


@dataclass(frozen=True)
class Origin:
    """Paths within the workspace start from it, so that it can be moved. Others are absolute."""

    folder: str
    source: str | None
    """None where a query or an asset gives the table."""
    asset: str | None
    test: str | None
    batches: str
    url_env: str | None
    query: str | None
    sheet: str | None
    target: str
    labels: str | None = None

    @classmethod
    def of(cls, study: Study, workspace: Workspace, asset: str | None = None) -> Self:
        def located(path: str) -> str:
            full = Path(os.path.normpath(study.folder.resolve() / os.path.expanduser(path)))
            root = workspace.root.resolve()
            return str(full.relative_to(root) if full.is_relative_to(root) else full)

        return cls(
            folder=located("."),
            source=None if asset or study.source == SQL_SOURCE else located(study.source),
            asset=asset,
            test=study.test and located(study.test),
            batches=located(study.batches),
            labels=located(study.labels),
            target=study.target,
            **study.read.model_dump(include={"url_env", "query", "sheet"}),
        )

    def file(self, workspace: Workspace) -> str | None:
        return self.source and os.path.realpath(workspace.root / self.source)

    def table(self, workspace: Workspace) -> tuple[str | None, ...]:
        """What tells one table from another."""
        return self.file(workspace), self.asset, self.url_env, self.query, self.sheet

    def question(self, workspace: Workspace) -> tuple[str | None, ...]:
        return *self.table(workspace), self.target.strip().casefold()

    def __str__(self) -> str:
        return f"{self.target or 'the rows'} in {self.source or self.asset or 'a query'}"


def record(store: Store, origin: Origin) -> None:
    replace_text(store.root / "origin.json", json.dumps(asdict(origin)))


def recorded(store: Store) -> Origin | None:
    path = store.root / "origin.json"
    return Origin(**read_json(path)) if path.exists() else None


def possible(store: Store, asset: str | None = None) -> list[Origin]:
    """The record, or for state that has none, each place from which its relative paths may have started."""
    if origin := recorded(store):
        return [origin]
    if not (key := store.latest_keys().get("raw")):
        return []
    study, root = tables.read_study(store.folder("raw", key)), store.workspace.root
    starts = (Path(), root, root / "data" / store.name)
    return [Origin.of(study.with_(folder=start), store.workspace, asset) for start in starts]
