"""The released model."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from ..config.reading import ReadOptions
from ..io.schema import Schema
from ..io.values.labels import in_own_type
from ..modeling.chain import Chain
from ..storage import tables
from ..storage.estimators import read_step
from ..storage.releases import Release, require_current
from ..storage.store import Store


@dataclass(frozen=True)
class Released:
    store: Store
    release: Release

    @classmethod
    def of(cls, store: Store) -> Released:
        return cls(store, require_current(store))

    def folder(self, asset: str) -> Path:
        return self.store.folder(asset, self.release.lineage[asset])

    @cached_property
    def schema(self) -> Schema:
        return tables.read_schema(self.folder("split"))

    @cached_property
    def labels(self) -> np.ndarray:
        """The model's classes, in the type that the target had in the source."""
        classes = self.chain.classes_
        return classes if self.schema.columns[self.schema.target].strings else in_own_type(list(classes))

    @cached_property
    def chain(self) -> Chain:
        folders = map(self.folder, self.release.lineage)
        return Chain([read_step(folder) for folder in folders if (folder / "part.json").exists()])

    @property
    def optional(self) -> set[str]:
        """The training table's columns that a prediction does not need."""
        return set(self.schema.columns) - set(self.chain.inputs)

    def read_options(self, options: ReadOptions) -> ReadOptions:
        """The study's `options`, for a table that this model is to predict."""
        return options.for_later_table(self.schema.columns)
