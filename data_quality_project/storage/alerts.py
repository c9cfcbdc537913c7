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
    attempts: int = 0
    """How often a destination has refused it."""
    last_attempt: float = 0.0


@dataclass(frozen=True)
class Alarms:
    """One transaction on the open alarms of the study's runs, a batch, or a thing watched."""

    journal: sqlite3.Connection
    subject: str

    def settle(self, run: str) -> bool:
        """False if the run was settled before."""
        unsettled = "UPDATE runs SET settled = 1 WHERE run = ? AND NOT settled"
        return self.journal.execute(unsettled, [run]).rowcount > 0

    def complete(self, began: float) -> None:
        self.journal.execute(
            "INSERT INTO completed VALUES (?, ?) "
            "ON CONFLICT DO UPDATE SET began = max(began, excluded.began)",
            [self.subject, began],
        )

    def fail(self, run: str) -> None:
        self.journal.execute("INSERT OR IGNORE INTO failures (run) VALUES (?)", [run])

    def is_overtaken(self, began: float) -> bool:
        """Whether a run that began later has completed."""
        later = "SELECT 1 FROM completed WHERE subject = ? AND began > ?"
        return bool(self.journal.execute(later, [self.subject, began]).fetchone())

    def open(self) -> dict[str, Finding]:
        rows = self.journal.execute("SELECT name, alarm FROM alarms WHERE subject = ?", [self.subject])
        return {name: Finding.model_validate_json(alarm) for name, alarm in rows}

    def replace(self, alarms: dict[str, Finding]) -> None:
        self.journal.execute("DELETE FROM alarms WHERE subject = ?", [self.subject])
        rows = [(self.subject, name, alarm.model_dump_json()) for name, alarm in alarms.items()]
        self.journal.executemany("INSERT INTO alarms VALUES (?, ?, ?)", rows)

    def log(self, run: str, level: str, title: str, body: str) -> None:
        self.journal.execute(
            "INSERT INTO alerts (run, level, title, body) VALUES (?, ?, ?, ?)", [run, level, title, body]
        )


@contextmanager
def alarms_of(store: Store, subject: str) -> Iterator[Alarms]:
    with store.transaction() as journal:
        yield Alarms(journal, subject)


def batch_of(store: Store, run: str) -> str | None:
    return store.read("SELECT batch FROM runs WHERE run = ?", run)[0]["batch"]


def record_cause(store: Store, run: str, cause: str) -> None:
    """Why a run failed, where that is known to quote no data."""
    store.record_run(run, None)
    cause = cause.replace(f"{store.workspace.root}/", "")
    store.write("INSERT OR REPLACE INTO failures (run, cause) VALUES (?, ?)", run, cause)


def cause_of(store: Store, run: str) -> str | None:
    return next((row["cause"] for row in store.read("SELECT cause FROM failures WHERE run = ?", run)), None)


def failed_at(store: Store) -> str | None:
    """When the study's latest run ended in an error, if it did."""
    latest = "SELECT run FROM runs WHERE batch IS NULL ORDER BY rowid DESC LIMIT 1"
    return next((row["at"] for row in store.read(f"SELECT at FROM failures WHERE run = ({latest})")), None)


def unsettled_runs(store: Store, most: int) -> list[str]:
    rows = store.read("SELECT run FROM runs WHERE NOT settled ORDER BY rowid DESC LIMIT ?", most)
    return [row["run"] for row in rows]


def may_be_owed(store: Store, hours: float) -> bool:
    """Whether any alert is undelivered, or was raised in the last `hours`."""
    return bool(
        store.read(
            "SELECT 1 FROM alerts WHERE (julianday('now') - julianday(at)) * 24 < ? "
            "OR id IN (SELECT alert FROM deliveries WHERE NOT done) LIMIT 1",
            hours,
        )
    )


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
        "SELECT alerts.*, coalesce(count, 0) AS attempts, coalesce(attempts.at, 0) AS last_attempt "
        "FROM alerts JOIN deliveries ON id = alert LEFT JOIN attempts USING (alert, destination) "
        "WHERE destination = ? AND NOT done ORDER BY id",
        destination,
    )
    return [Alert(**row) for row in rows]


def record_attempt(store: Store, alert: Alert, destination: str, at: float) -> None:
    store.write(
        "INSERT OR REPLACE INTO attempts VALUES (?, ?, ?, ?)", alert.id, destination, alert.attempts + 1, at
    )


def mark_delivered(store: Store, alert: Alert, destination: str) -> None:
    store.write("UPDATE deliveries SET done = 1 WHERE alert = ? AND destination = ?", alert.id, destination)


def log(store: Store) -> list[tuple[Alert, int | None]]:
    """Every alert, oldest first. If a destination has not taken it, also how often it has been tried."""
    owed = store.read(
        "SELECT alert, min(coalesce(count, 0)) FROM deliveries LEFT JOIN attempts USING (alert, destination) "
        "WHERE NOT done GROUP BY alert"
    )
    tried = dict(map(tuple, owed))
    return [(Alert(**row), tried.get(row["id"])) for row in store.read("SELECT * FROM alerts ORDER BY id")]
