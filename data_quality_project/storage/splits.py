"""Splitting a study's table in keeping with its earlier splits."""

from dataclasses import replace
from functools import cache

import numpy as np
from filelock import FileLock

from ..config.study import Study
from ..data.splitting.ledger import Ledger, ledger_name
from ..data.splitting.recognition import sides_in
from ..data.splitting.sides import Split
from ..data.splitting.split import make_split, structured
from ..data.splitting.strata import TRAIN
from ..evaluation.structure.choice import first_split
from ..io.engine import Engine
from ..io.frames import stacked
from ..io.raw import Raw
from . import tables
from .ledgers import read_ledger, write_ledger
from .store import Store
from .structures import record_structure, structure_of

Lineage = dict[str, str]


def assign(store: Store, raw: Raw, raw_key: str, engine: Engine) -> Split:
    """Split, and record each new row's side. Runs take turns, so that two of them assign a row alike."""
    store.root.mkdir(parents=True, exist_ok=True)
    with FileLock(store.root / "split.lock"):
        split, ledger = _continued(store, raw, engine, raw_key)
        record_structure(store, raw.study, raw_key, split.inferred)
        if ledger.columns:
            with store.transaction() as journal:
                write_ledger(journal, split.study, ledger)
    return split


def preview(store: Store, raw: Raw, engine: Engine) -> Split:
    """The split that a run would make. Nothing is stored."""
    return _continued(store, raw, engine)[0] if store.exists else first_split(raw)


def keep_boundary(store: Store, split: Split) -> None:
    """Call once a time split has passed its checks. If another run overtook it, the later one stays."""
    if split.boundary is not None:
        with store.transaction() as journal:
            stored = read_ledger(journal, split.study).boundary
            if stored is None or stored < split.boundary or stored == split.earlier_boundary:
                write_ledger(journal, split.study, Ledger(boundary=split.boundary))


def _continued(store: Store, raw: Raw, engine: Engine, raw_key: str | None = None) -> tuple[Split, Ledger]:
    """Rows are sought in the last split, and in the last one that was fitted on: the former may be of a
    broken export that lacks most of them."""
    inferred = structure_of(store, raw, raw_key)
    study = structured(raw, inferred).study
    with store.transaction() as journal:
        ledger = read_ledger(journal, study)
    fitted, last = (_latest(store, study, asset) for asset in ("cross_validation", "split"))

    @cache
    def load(raw: str, split: str) -> Split:
        folders = store.folder("raw", raw), store.folder("split", split)
        return tables.read_tables(*folders, engine, scheduler=study.scheduler)[1]

    def earlier() -> list[Split]:
        if last and last["raw"] == raw_key and not study.is_ordered:  # The ledger has every row.
            return []
        return list(dict.fromkeys(load(each["raw"], each["split"]) for each in (fitted, last) if each))

    split, updated = make_split(raw, ledger, earlier, inferred)
    split = replace(split, earlier_boundary=ledger.boundary)
    if split.method == "time" and fitted and fitted["raw"] != raw_key:
        rows = stacked(split.train.frame, split.test.frame)
        was = sides_in(
            load(fitted["raw"], fitted["split"]), rows, changed=[study.time] if study.time else None
        )
        split = replace(split, trained_before=np.flatnonzero(was[len(split.train) :] == TRAIN))
    return split, updated


def _latest(store: Store, study: Study, asset: str) -> Lineage | None:
    """What lies behind the latest `asset` that is still stored and was made under this study's ledger."""
    for step in store.read("SELECT key FROM steps WHERE asset = ? GROUP BY key ORDER BY max(id) DESC", asset):
        artifact = store.artifact(asset, step["key"])
        folders = (
            [store.folder(name, artifact.lineage[name]) for name in ("raw", "split")] if artifact else []
        )
        if artifact and all(folder.exists() for folder in folders):
            then = tables.read_structured_study(*folders)
            if not then.test and ledger_name(then) == ledger_name(study):
                return artifact.lineage
    return None
