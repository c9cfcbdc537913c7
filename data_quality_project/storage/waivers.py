"""Remembering which faults each waiver was written for."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from pydantic import TypeAdapter

from ..checks.finding import Fault, Finding
from ..checks.waivers import Waivers
from .store import Store

_FAULTS = TypeAdapter(list[Fault])


def waivers_of(store: Store) -> Waivers:
    @cache
    def on_record() -> list[Finding]:
        artifacts = (store.artifact(asset, key) for asset, key in store.latest_keys().items())
        return [finding for artifact in artifacts if artifact for finding in artifact.findings]

    rows = store.read("SELECT * FROM waived")
    return Waivers({row["waiver"]: _FAULTS.validate_json(row["faults"]) for row in rows}, on_record)


@contextmanager
def remembering_waivers(store: Store) -> Iterator[Waivers]:
    """What the waivers meet inside the block is stored at its end."""
    waivers = waivers_of(store)
    before = dict(waivers.seen)
    yield waivers
    for key, faults in waivers.seen.items():
        if faults is not before.get(key):
            store.write("INSERT OR REPLACE INTO waived VALUES (?, ?)", key, _FAULTS.dump_json(faults))
