"""The log of alerts, and their delivery. An alert stays owed to a destination until that one takes it."""

import logging
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from filelock import FileLock, Timeout

from ..checks.finding import Finding
from ..config.settings import digest
from ..storage import alerts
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
    with alerts.settlement(store, run) as record:
        batch = record.batch
        outcome = digest(batch, version, [(f.name, f.status, f.columns) for f in findings])
        # A backfill that finds what the file showed before is no news.
        if not record.is_news(outcome, once=bool(batch and version)):
            return
        before = {
            name: alarm
            for name, alarm in record.alarms().items()
            if not _another_failed(alarm, batch, findings)
            and not (complete and _was_removed(alarm, findings))
        }
        found, alarms = changes(before, (_remembered(finding, batch) for finding in findings))
        record.replace_alarms(alarms)
        if found:
            still_open = sorted(alarms.keys() - {change.finding.name for change in found})
            body = wording.body(store.name, batch, run, found, still_open)
            record.log(wording.level(found), wording.title(store.name, found), body)


def deliver(store: Store) -> int:
    """Send what is owed, oldest first. Returns how many deliveries are still owed to today's destinations."""
    urls = {digest(url): url for url in destinations()}
    if not urls or not store.exists:
        return 0
    alerts.address(store, urls, UNADDRESSED_HOURS)
    try:
        with FileLock(store.root / "delivery.lock", timeout=0):
            return sum(_deliver_to(store, name, url) for name, url in urls.items())
    except Timeout:
        return 0  # Another process is at it.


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
    owed = alerts.owed_to(store, name)
    for sent, alert in enumerate(owed):
        if not send(url, alert.title, alert.body, alert.level):
            return len(owed) - sent
        alerts.mark_delivered(store, alert, name)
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
    """Each batch that fails loses its predictions, so another failing file is news even if it fails alike."""
    return alarm.details["batch"] != batch and any(
        f.name == alarm.name and f.status == "fail" for f in findings
    )


def _was_removed(alarm: Finding, findings: list[Finding]) -> bool:
    """Whether the checks of the alarm's stage ran without its own, which the user must have deleted."""
    return any(f.stage == alarm.stage and f.name != "run" for f in findings) and all(
        f.name != alarm.name for f in findings
    )
