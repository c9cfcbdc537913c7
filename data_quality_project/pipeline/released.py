"""The released model, and predicting with it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from ..fitting.chain import Chain
from ..storage import formats
from ..storage.releases import Release, require_current
from ..storage.store import Store
from ..tables.raw import typed
from ..tables.reading import Cells
from ..tables.schema import Schema, Table


@dataclass(frozen=True)
class Released:
    store: Store
    release: Release

    @classmethod
    def of(cls, store: Store) -> "Released":
        return cls(store, require_current(store))

    def folder(self, asset: str) -> Path:
        return self.store.folder(asset, self.release.lineage[asset])

    @cached_property
    def schema(self) -> Schema:
        return formats.read_split_schema(self.folder("split"))

    @cached_property
    def chain(self) -> Chain:
        folders = map(self.folder, self.release.lineage)
        return Chain([formats.read_part(folder) for folder in folders if (folder / "part.json").exists()])

    def typed(self, cells: Cells) -> Table:
        """`cells` with the training table's column kinds. Only the model's inputs must be there."""
        return typed(cells, self.schema, optional=set(self.schema.columns) - set(self.chain.inputs))

    def predictions(self, cells: Cells, table: Table) -> pd.DataFrame:
        """The input's own cells, then `prediction` and the probability of each class."""
        added = {"prediction": self.chain.predict(table.frame)}
        if self.schema.task != "regression":
            chances = self.chain.predict_proba(table.frame).T
            added |= {
                f"probability_{label}": chance
                for label, chance in zip(self.chain.classes_, chances, strict=True)
            }
        clashing = {name: _free_name(name, cells.frame) for name in added if name in cells.frame}
        return cells.frame.rename(columns=clashing).assign(**added)


def _free_name(name: str, frame: pd.DataFrame) -> str:
    while name in frame:
        name = f"input_{name}"
    return name
