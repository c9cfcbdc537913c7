"""Which model answers predictions, and which ones did before."""

import json
from dataclasses import dataclass

from ..config.errors import InputError
from ..evaluation.results import Use
from .store import Store


@dataclass(frozen=True)
class Release:
    number: int
    lineage: dict[str, str]
    """The artifact of each asset, upstream first."""
    metric: str
    score: float | None
    """None, and the metric is empty, for a table without a target."""
    at: str
    held: str | None = None
    """Why it was not put in use, if it was held back."""


def add(store: Store, lineage: dict[str, str], use: Use | None) -> int:
    """Put a model on the list, but not in use. Returns its number."""
    with store.transaction() as journal:
        text = json.dumps(lineage)
        journal.execute(
            "INSERT OR IGNORE INTO releases (lineage, metric, score) VALUES (?, ?, ?)",
            [text, use.metric if use else "", use and use.score],
        )
        return journal.execute("SELECT number FROM releases WHERE lineage = ?", [text]).fetchone()[0]


def hold(store: Store, number: int, reason: str) -> None:
    store.write("INSERT OR REPLACE INTO holds VALUES (?, ?)", number, reason)


def promote(store: Store, run: str, number: int, model: str) -> None:
    """Put a release in use. `model` is its fingerprint.

    A restored release stays current while runs only repeat their last model, and a run that was
    overtaken by a later one does not displace that one's model.
    """
    with store.transaction() as journal:
        journal.execute("DELETE FROM holds WHERE release = ?", [number])
        [began] = journal.execute(
            "SELECT coalesce(min(id), (SELECT max(id) FROM steps)) FROM steps WHERE run = ?", [run]
        ).fetchone()
        last = journal.execute("SELECT * FROM promotions WHERE step NOT NULL ORDER BY id DESC").fetchone()
        if last and last["step"] > began:
            return
        restored = last and journal.execute("SELECT 1 FROM promotions WHERE id > ?", [last["id"]]).fetchone()
        if last and (last["release"] == number or (restored and last["model"] == model)):
            journal.execute("UPDATE promotions SET step = ? WHERE id = ?", [began, last["id"]])
        else:
            journal.execute(
                "INSERT INTO promotions (release, model, step) VALUES (?, ?, ?)", [number, model, began]
            )


def restore(store: Store, number: int) -> None:
    if number not in [release.number for release in releases(store)]:
        raise InputError(f"{store.name} has no release {number}. `dq releases {store.name}` lists them.")
    with store.transaction() as journal:
        journal.execute("DELETE FROM holds WHERE release = ?", [number])
        journal.execute("INSERT INTO promotions (release) VALUES (?)", [number])


def releases(store: Store) -> list[Release]:
    rows = store.read(
        "SELECT releases.*, reason AS held FROM releases LEFT JOIN holds ON release = number ORDER BY number"
    )
    return [Release(**dict(row) | {"lineage": json.loads(row["lineage"])}) for row in rows]


def current(store: Store) -> Release | None:
    latest = store.read("SELECT release FROM promotions ORDER BY id DESC LIMIT 1")
    return next(r for r in releases(store) if r.number == latest[0]["release"]) if latest else None


def require_current(store: Store) -> Release:
    if release := current(store):
        return release
    raise InputError(f"{store.name} has no released model: `dq run {store.name}` must first pass its checks.")
