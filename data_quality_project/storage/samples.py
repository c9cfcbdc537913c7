"""What a release keeps of its table once that is pruned: a sample, stored as a small raw and split."""

from pathlib import Path

import numpy as np

from ..data.splitting.sampling import sample_rows
from ..data.splitting.sides import Train
from ..data.splitting.split import assemble
from ..io.raw import Raw
from ..io.schema import Notes, Table
from . import tables
from .store import Artifact, Store

SAMPLE = "sample"
TABLES = ("raw", "split")
"""The artifacts that a sample stands in for."""
ROWS = 2000
"""Enough to check a batch against."""


def write_sample(store: Store, key: str, fitted: Train) -> None:
    frame = fitted.fetch(sample_rows(fitted.y, ROWS)).sort_index().reset_index(drop=True)
    raw = Raw(fitted.study, fitted.schema, Table(frame, Notes(rows=len(frame))), None, lambda: frame)

    def write(folder: Path) -> None:
        tables.write_raw(raw, folder)
        tables.write_split(assemble(raw, frame, frame.take(np.arange(0)), SAMPLE, {}), folder)

    store.put(Artifact(asset=SAMPLE, key=key, settings="", lineage={SAMPLE: key}), write)
