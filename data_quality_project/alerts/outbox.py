"""The log of alerts, and their delivery. An alert stays owed to a destination until that one takes it."""

import json
import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from filelock import FileLock, Timeout

from ..checks.finding import Finding
from ..config.settings import digest
from ..storage.store import Store
from . import wording
from .changes import changes

UNADDRESSED_HOURS = 1
"""An alert raised where no destination was set is still sent if a process that has one sees it this soon."""


def destinations() -> list[str]:
    """Apprise URLs. They hold secrets, so only their digests are stored, and nothing logs them."""
    return os.environ.get("DQ_ALERT_URLS", "").split()


def settle(store: Store, run: str, *, crashed: bool, complete: bool) -> None:
    """Log the one alert that a finished run calls for, if any. A second call for the run does nothing."""
    artifacts = store.artifacts_of(run)
    findings = [finding for artifact in artifacts for finding in artifact.findings]
    version = [artifact.settings for artifact in artifacts]
    if complete or (crashed and not any(finding.blocks for finding in findings)):
        findings.append(_run_finding(crashed))
    with store.transaction() as journal:
        journal.execute("INSERT OR IGNORE INTO runs (run) VALUES (?)", [run])
        batch, settled = journal.execute("SELECT batch, settled FROM runs WHERE run = ?", [run]).fetchone()
        outcome = digest(batch, version, [(f.name, f.status, f.columns) for f in findings])
        replayed = (
            batch
            and version
            and journal.execute("SELECT 1 FROM runs WHERE outcome = ?", [outcome]).fetchone()
        )
        journal.execute("UPDATE runs SET settled = 1, outcome = ? WHERE run = ?", [outcome, run])
        if settled or replayed:  # A backfill that finds what the file showed before is no news.
            return
        subject = "batch" if batch else "run"
        rows = journal.execute("SELECT name, alarm FROM alarms WHERE subject = ?", [subject])
        before = {name: Finding.model_validate_json(alarm) for name, alarm in rows}
        # Each batch that fails loses its predictions, so another failing file is news even if it fails alike.
        before = {name: f for name, f in before.items() if not _another_failed(f, batch, findings)}
        found, alarms = changes(before, (_remembered(finding, batch) for finding in findings))
        journal.execute("DELETE FROM alarms WHERE subject = ?", [subject])
        journal.executemany(
            "INSERT INTO alarms VALUES (?, ?, ?)",
            [(subject, n, f.model_dump_json()) for n, f in alarms.items()],
        )
        if found:
            still_open = sorted(alarms.keys() - {change.finding.name for change in found})
            text = wording.title(store.name, found), wording.body(store.name, batch, run, found, still_open)
            journal.execute(
                "INSERT INTO alerts (run, level, title, body) VALUES (?, ?, ?, ?)",
                [run, wording.level(found), *text],
            )


def deliver(store: Store) -> int:
    """Send what is owed, oldest first. Returns how many deliveries are still owed to today's destinations."""
    urls = {digest(url): url for url in destinations()}
    if not urls or not store.exists:
        return 0
    with store.transaction() as journal:
        unaddressed = journal.execute(
            "SELECT id FROM alerts WHERE id NOT IN (SELECT alert FROM deliveries) "
            "AND (julianday('now') - julianday(at)) * 24 < ?",
            [UNADDRESSED_HOURS],
        ).fetchall()
        # What was owed to a URL that has since been corrected or removed goes to those that lack it.
        stranded = "FROM deliveries WHERE NOT done AND destination NOT IN (SELECT value FROM json_each(?))"
        unaddressed += journal.execute(f"SELECT alert {stranded}", [json.dumps(list(urls))]).fetchall()
        journal.execute(f"DELETE {stranded}", [json.dumps(list(urls))])
        owed = [(alert, name) for (alert,) in unaddressed for name in urls]
        journal.executemany("INSERT OR IGNORE INTO deliveries (alert, destination) VALUES (?, ?)", owed)
    try:
        with FileLock(store.root / "delivery.lock", timeout=0):
            return sum(_deliver_to(store, name, url) for name, url in urls.items())
    except Timeout:
        return 0  # Another process is at it.


def log(store: Store) -> list[sqlite3.Row]:
    """Every alert, oldest first, with the number of destinations to which it is `owed`."""
    owed = "SELECT count(*) FROM deliveries WHERE alert = id AND NOT done"
    return store.read(f"SELECT *, ({owed}) AS owed FROM alerts ORDER BY id")


@contextmanager
def _unlogged() -> Iterator[None]:
    """Silence the libraries whose messages quote a destination's URL."""
    loggers = [
        logging.getLogger(name) for name in ("apprise", "urllib3.connection", "urllib3.connectionpool")
    ]
    with ExitStack() as restore:
        for logger in loggers:
            restore.callback(setattr, logger, "disabled", logger.disabled)
            logger.disabled = True
        yield


@_unlogged()
def send(url: str, title: str, body: str, level: str = "info") -> bool:
    import apprise  # Slow to import, and most runs send nothing.

    sender = apprise.Apprise(
        asset=apprise.AppriseAsset(app_id="data_quality_project", image_url_mask="", image_url_logo="")
    )
    if not sender.add(url):
        return False
    sender[0].overflow_mode = apprise.OverflowMode.TRUNCATE  # Or a service might refuse it for ever.
    return bool(sender.notify(body, title, apprise.NotifyType(level), apprise.NotifyFormat.TEXT))


def _deliver_to(store: Store, name: str, url: str) -> int:
    owed = store.read(
        "SELECT * FROM alerts JOIN deliveries ON id = alert WHERE destination = ? AND NOT done ORDER BY id",
        name,
    )
    for sent, alert in enumerate(owed):
        if not send(url, alert["title"], alert["body"], alert["level"]):
            return len(owed) - sent
        store.write("UPDATE deliveries SET done = 1 WHERE alert = ? AND destination = ?", alert["id"], name)
    return 0


def _run_finding(crashed: bool) -> Finding:
    """Whether the run itself got through, in the shape of a check."""
    remedy = "Open the run for the cause, which is left out here as it may quote your data."
    return Finding(
        name="run", stage="table", status="error" if crashed else "pass", message="", remedy=remedy
    )


def _remembered(finding: Finding, batch: str | None) -> Finding:
    """`finding` without anything that may quote a cell."""
    return finding.model_copy(
        update={"message": "", "fix": {}, "issues": [], "offending": {}, "details": {"batch": batch}}
    )


def _another_failed(alarm: Finding, batch: str | None, findings: list[Finding]) -> bool:
    return alarm.details["batch"] != batch and any(
        f.name == alarm.name and f.status == "fail" for f in findings
    )
