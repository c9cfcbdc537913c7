"""Deleting artifacts that nothing needs any more."""

import shutil
import time
import uuid
from pathlib import Path

from ..io.atomic import UNFINISHED
from ..io.engine import IN_MEMORY
from ..storage.releases import current, releases
from ..storage.samples import SAMPLE, TABLES, write_sample
from ..storage.store import Store
from .released import REFERENCE, Released

DAY = 24 * 60 * 60


type Name = tuple[str, str]
"""An artifact's asset and key."""


def prune(store: Store, days: float) -> tuple[int, int]:
    """Delete artifacts unused for `days`, other than the latest and those of releases. A release that is not
    in use keeps its model, and gives up its table for a sample.

    Returns how many, and their bytes.
    """
    unused = _unused(store, days)
    for release in releases(store):
        released, tables = Released(store, release), {(name, release.lineage[name]) for name in TABLES}
        if tables & unused.keys() and not store.artifact(SAMPLE, released.key):
            write_sample(store, released.key, released.fitted_on(*released.tables(IN_MEMORY, scheduler=None)))
        for name in {*release.lineage.items(), (SAMPLE, released.key), (REFERENCE, released.key)} - tables:
            unused.pop(name, None)
    size = sum(file.stat().st_size for folder in unused.values() for file in folder.rglob("*"))
    for folder in unused.values():
        # Renamed first, so that a crash cannot leave half an artifact under its real name.
        shutil.rmtree(folder.rename(folder.with_name(UNFINISHED + uuid.uuid4().hex)))
    return len(unused), size


def _unused(store: Store, days: float) -> dict[Name, Path]:
    """The old artifacts that neither the current release nor the latest of any asset was made from."""
    needed = set(in_use.lineage.items() if (in_use := current(store)) else ())
    for asset, key in store.latest_keys().items():
        artifact = store.artifact(asset, key)
        needed |= {(asset, key), *(artifact.lineage.items() if artifact else ())}
    recent = "SELECT asset, key FROM steps WHERE julianday('now') - julianday(at) < ?"
    needed |= set(map(tuple, store.read(recent, days)))
    return {
        name: folder
        for folder in store.root.glob("artifacts/*/*")
        if (name := (folder.parent.name, folder.name)) not in needed
        and folder.stat().st_mtime < time.time() - days * DAY
    }
