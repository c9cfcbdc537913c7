"""The journal's record of open alarms, of alerts, and of which destinations have taken them."""

import json
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ..checks.finding import Finding
from .store import Store


@dataclass(frozen=True)
class Alert:
    id: int
    run: str
    level: str
    title: str
    body: str
    at: str


@dataclass(frozen=True)
class Settlement:
    """One transaction, in which a finished run changes the open alarms and may log an alert."""

    journal: sqlite3.Connection
    run: str
    batch: str | None

    def is_news(self, outcome: str, *, once: bool) -> bool:
        """Settle the run. False if that was done before, or if `outcome` counts `once` and is a repeat."""
        [settled] = self.journal.execute("SELECT settled FROM runs WHERE run = ?", [self.run]).fetchone()
        seen = once and self.journal.execute("SELECT 1 FROM runs WHERE outcome = ?", [outcome]).fetchone()
        self.journal.execute("UPDATE runs SET settled = 1, outcome = ? WHERE run = ?", [outcome, self.run])
        return not settled and not seen

    def alarms(self) -> dict[str, Finding]:
        rows = self.journal.execute("SELECT name, alarm FROM alarms WHERE subject = ?", [self._subject])
        return {name: Finding.model_validate_json(alarm) for name, alarm in rows}

    def replace_alarms(self, alarms: dict[str, Finding]) -> None:
        self.journal.execute("DELETE FROM alarms WHERE subject = ?", [self._subject])
        rows = [(self._subject, name, alarm.model_dump_json()) for name, alarm in alarms.items()]
        self.journal.executemany("INSERT INTO alarms VALUES (?, ?, ?)", rows)

    def log(self, level: str, title: str, body: str) -> None:
        self.journal.execute(
            "INSERT INTO alerts (run, level, title, body) VALUES (?, ?, ?, ?)", [self.run, level, title, body]
        )

    @property
    def _subject(self) -> str:
        """Batches have alarms of their own."""
        return "batch" if self.batch else "run"


@contextmanager
def settlement(store: Store, run: str) -> Iterator[Settlement]:
    with store.transaction() as journal:
        journal.execute("INSERT OR IGNORE INTO runs (run) VALUES (?)", [run])
        [batch] = journal.execute("SELECT batch FROM runs WHERE run = ?", [run]).fetchone()
        yield Settlement(journal, run, batch)


def unsettled_runs(store: Store, most: int) -> list[str]:
    rows = store.read("SELECT run FROM runs WHERE NOT settled ORDER BY rowid DESC LIMIT ?", most)
    return [row["run"] for row in rows]


def address(store: Store, destinations: Collection[str], hours: float) -> None:
    """Owe `destinations` each alert of the last `hours` that has none, and those owed to a former one."""
    names = json.dumps(list(destinations))
    with store.transaction() as journal:
        unaddressed = journal.execute(
            "SELECT id FROM alerts WHERE id NOT IN (SELECT alert FROM deliveries) "
            "AND (julianday('now') - julianday(at)) * 24 < ?",
            [hours],
        ).fetchall()
        stranded = "FROM deliveries WHERE NOT done AND destination NOT IN (SELECT value FROM json_each(?))"
        unaddressed += journal.execute(f"SELECT alert {stranded}", [names]).fetchall()
        journal.execute(f"DELETE {stranded}", [names])
        rows = [(alert, name) for (alert,) in unaddressed for name in destinations]
        journal.executemany("INSERT OR IGNORE INTO deliveries (alert, destination) VALUES (?, ?)", rows)


def owed_to(store: Store, destination: str) -> list[Alert]:
    """Oldest first."""
    rows = store.read(
        "SELECT alerts.* FROM alerts JOIN deliveries ON id = alert "
        "WHERE destination = ? AND NOT done ORDER BY id",
        destination,
    )
    return [Alert(**row) for row in rows]


def mark_delivered(store: Store, alert: Alert, destination: str) -> None:
    store.write("UPDATE deliveries SET done = 1 WHERE alert = ? AND destination = ?", alert.id, destination)


def log(store: Store) -> list[tuple[Alert, bool]]:
    """Every alert, oldest first, and whether it is still owed to a destination."""
    owed = {row["alert"] for row in store.read("SELECT alert FROM deliveries WHERE NOT done")}
    return [(Alert(**row), row["id"] in owed) for row in store.read("SELECT * FROM alerts ORDER BY id")]
