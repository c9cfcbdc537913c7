"""Splitting a study's table in keeping with its earlier splits."""

from filelock import FileLock

from ..splitting.by_chance import carried_over
from ..splitting.ledger import Ledger, ledger_name
from ..splitting.sides import Split
from ..splitting.split import make_split
from ..storage.ledgers import read_ledger, write_ledger
from ..storage.store import Store
from ..tables.raw import Raw
from .results import stored_split


def deal(store: Store, raw: Raw) -> Split:
    """Split, and record each new row's side. Runs take turns, so that two of them deal a row alike."""
    store.root.mkdir(parents=True, exist_ok=True)
    with FileLock(store.root / "split.lock"):
        split, ledger = make_split(raw, _ledger(store, raw))
        if ledger.columns:
            with store.transaction() as journal:
                write_ledger(journal, raw.study, ledger)
    return split


def preview(store: Store, raw: Raw) -> Split:
    """The split that a run would make. Nothing is stored."""
    return make_split(raw, _ledger(store, raw) if store.exists else None)[0]


def keep_boundary(store: Store, split: Split) -> None:
    """Call once a time split has passed its checks, so that one delivery of wrong dates moves nothing."""
    if split.boundary is not None:
        with store.transaction() as journal:
            earlier = read_ledger(journal, split.study).boundary
            if earlier is None or earlier < split.boundary:
                write_ledger(journal, split.study, Ledger(boundary=split.boundary))


def _ledger(store: Store, raw: Raw) -> Ledger:
    with store.transaction() as journal:
        ledger = read_ledger(journal, raw.study)
        step = journal.execute("SELECT key FROM steps WHERE asset = 'split' ORDER BY id DESC").fetchone()
    if set(ledger.columns) <= set(raw.schema.columns):
        return ledger
    if step and (artifact := store.artifact("split", step["key"])):
        last = stored_split(store, artifact.lineage, scheduler=raw.study.scheduler)
        if ledger_name(last.study) == ledger_name(raw.study):
            return carried_over(ledger, last, raw.schema.columns)
    return ledger
