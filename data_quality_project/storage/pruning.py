"""Deleting artifacts that nothing needs any more."""

import shutil
import time
import uuid

from ..io.atomic import UNFINISHED
from .releases import releases
from .store import Store

DAY = 24 * 60 * 60


def prune(store: Store, days: float) -> tuple[int, int]:
    """Delete artifacts unused for `days`, other than the latest and those of any release.

    Returns how many, and their bytes.
    """
    needed = {pair for release in releases(store) for pair in release.lineage.items()}
    for asset, key in store.latest_keys().items():
        artifact = store.artifact(asset, key)
        needed |= {(asset, key), *(artifact.lineage.items() if artifact else ())}
    recent = "SELECT asset, key FROM steps WHERE julianday('now') - julianday(at) < ?"
    needed |= set(map(tuple, store.read(recent, days)))
    count = size = 0
    for folder in list(store.root.glob("artifacts/*/*")):
        is_old = folder.stat().st_mtime < time.time() - days * DAY
        if is_old and (folder.parent.name, folder.name) not in needed:
            count, size = count + 1, size + sum(file.stat().st_size for file in folder.rglob("*"))
            # Renamed first, so that a crash cannot leave half an artifact under its real name.
            shutil.rmtree(folder.rename(folder.with_name(UNFINISHED + uuid.uuid4().hex)))
    return count, size
