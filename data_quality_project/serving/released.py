"""The released model."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..config.errors import InputError
from ..config.reading import ReadOptions
from ..config.recipe import STEP_SETTINGS
from ..config.study import Study
from ..data.reference import Reference
from ..data.splitting.sides import Side, Split, Train
from ..data.splitting.split import all_rows
from ..evaluation.results import Evaluation
from ..io.engine import Engine
from ..io.raw import Raw
from ..io.schema import Schema
from ..io.values.labels import in_own_type
from ..modeling.chain import Chain
from ..storage import tables
from ..storage.estimators import read_step
from ..storage.files import read_json, write_json
from ..storage.releases import Release, releases, require_current
from ..storage.samples import SAMPLE, TABLES
from ..storage.store import Artifact, Store

REFIT = "refit"
"""In a release's lineage, the artifact that holds its steps as they were fitted on all rows."""
REFERENCE = "reference"
"""The artifact that says what a release's inputs were like."""


@dataclass(frozen=True)
class Released:
    store: Store
    release: Release

    @classmethod
    def of(cls, store: Store) -> Released:
        return cls(store, require_current(store))

    @classmethod
    def numbered(cls, store: Store, number: int) -> Released:
        return cls(store, next(release for release in releases(store) if release.number == number))

    @property
    def has_model(self) -> bool:
        return "model" in self.release.lineage

    def folder(self, asset: str) -> Path:
        """A sample stands in for a table that has been pruned."""
        if asset in TABLES and self._sample.exists():
            return self._sample
        return self.store.folder(asset, self.release.lineage[asset])

    @property
    def key(self) -> str:
        """That of the artifact which completes the release."""
        return list(self.release.lineage.values())[-1]

    @property
    def _sample(self) -> Path:
        return self.store.folder(SAMPLE, self.key)

    @cached_property
    def schema(self) -> Schema:
        return tables.read_schema(self.folder("split"))

    @cached_property
    def study(self) -> Study:
        """The data settings that it was made with, and what was inferred."""
        return tables.read_structured_study(self.folder("raw"), self.folder("split"))

    @cached_property
    def evaluation(self) -> Evaluation:
        return Evaluation.model_validate(read_json(self.folder("evaluation") / "value.json"))

    def split(self, engine: Engine, **changes: Any) -> Split | None:
        """The split that it was scored on, or None if only a sample is left. `changes` are to the study."""
        return None if self._sample.exists() else self.tables(engine, **changes)[1]

    def fitted_on(self, raw: Raw, split: Split) -> Train:
        """Of its `tables`, the rows that it has learned from."""
        return all_rows(raw, split) if REFIT in self.release.lineage else split.train

    def reference(self, engine: Engine, scheduler: str | None) -> Reference:
        """What its inputs were like. That is read from the table once, and kept."""
        if not self.store.artifact(REFERENCE, self.key):
            train = self.fitted_on(*self.tables(engine, scheduler=scheduler))
            found = Reference.of(train).model_dump()
            artifact = Artifact(asset=REFERENCE, key=self.key, settings="", lineage={REFERENCE: self.key})
            self.store.put(artifact, lambda folder: write_json(found, folder / "value.json"))
        return Reference.model_validate(read_json(self.store.folder(REFERENCE, self.key) / "value.json"))

    def tables(self, engine: Engine, **changes: Any) -> tuple[Raw, Split]:
        """Its table and split, or a sample if those have been pruned. `changes` are to the study."""
        return tables.read_tables(self.folder("raw"), self.folder("split"), engine, **changes)

    @cached_property
    def labels(self) -> np.ndarray:
        """The model's classes, in the type that the target had in the source."""
        classes = self.chain.classes_
        return classes if self.schema.columns[self.schema.target].strings else in_own_type(list(classes))

    @cached_property
    def chain(self) -> Chain:
        if REFIT not in self.release.lineage:
            return self.scored_chain
        return Chain([read_step(self.folder(REFIT) / step) for step in self._steps])

    @cached_property
    def scored_chain(self) -> Chain:
        """The chain as it was fitted on the training rows."""
        if not self.has_model:
            raise InputError(f"{self.store.name} has no model. Give it a `target`, and run it again.")
        return Chain([read_step(self.folder(step)) for step in self._steps])

    @property
    def inputs(self) -> list[str]:
        """The columns that it predicts from, known without loading it."""
        return Side(pd.DataFrame(), self.schema, self.study).features

    @property
    def _steps(self) -> list[str]:
        return [asset for asset in self.release.lineage if asset in STEP_SETTINGS]

    @property
    def optional(self) -> set[str]:
        """The training table's columns that a prediction does not need."""
        needed = self.chain.inputs if self.has_model else self.inputs
        return set(self.schema.columns) - set(self.study.clean.needs(needed))

    def read_options(self, options: ReadOptions) -> ReadOptions:
        """The study's `options`, for a table that this model is to predict."""
        return options.for_later_table(self.schema.columns)
