"""Sending alerts. One stays owed to each recipient until that one takes it, or has refused it for days."""

import logging
import os
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from filelock import FileLock, Timeout

from ..config.settings import digest
from ..storage import alerts
from ..storage.store import Store

UNADDRESSED_HOURS = 1
"""An alert raised where no destination was set is still sent if a process that has one sees it this soon."""
FIRST_WAIT = 5
MOST_ATTEMPTS = 17
"""The wait, in seconds, doubles after each refusal, so the last attempt comes after about four days."""
SECONDS = 20
"""No further alert is begun after this long, since Dagster ends a sensor's tick after a minute."""


@dataclass(frozen=True)
class Recipient:
    """An Apprise URL, or one of several addresses in it: Apprise tells only whether all took an alert."""

    url: str
    place: int | None = None

    @property
    def name(self) -> str:
        """URLs hold secrets, so only this digest is stored, and nothing logs them."""
        return digest(self.url) if self.place is None else digest(self.url, self.place)

    def send(self, title: str, body: str, level: str = "info") -> bool:
        import apprise

        if not len(sender := _sender(self.url)):
            return False
        sender[0].overflow_mode = apprise.OverflowMode.TRUNCATE  # Or a service might refuse it for ever.
        if self.place is not None:
            sender[0].targets = [sender[0].targets[self.place]]
        return bool(sender.notify(body, title, apprise.NotifyType(level), apprise.NotifyFormat.TEXT))


def destinations() -> list[str]:
    return os.environ.get("DQ_ALERT_URLS", "").split()


@contextmanager
def unlogged() -> Iterator[None]:
    """Silence the libraries whose messages quote a destination's URL."""
    loggers = [
        logging.getLogger(name) for name in ("apprise", "urllib3.connection", "urllib3.connectionpool")
    ]
    with ExitStack() as restore:
        for logger in loggers:
            restore.callback(setattr, logger, "disabled", logger.disabled)
            logger.disabled = True
        yield


def deliver(store: Store) -> int:
    """Send what is due. Returns how many deliveries are still to be retried."""
    if not destinations() or not alerts.may_be_owed(store, UNADDRESSED_HOURS):
        return 0
    try:
        with FileLock(store.root / "delivery.lock", timeout=0), unlogged(), ThreadPoolExecutor(32) as pool:
            recipients = [
                recipient for url in dict.fromkeys(destinations()) for recipient in _recipients(url)
            ]
            alerts.address(store, [recipient.name for recipient in recipients], UNADDRESSED_HOURS)
            return sum(pool.map(partial(_deliver_to, store), recipients))
    except Timeout:
        return 0  # Another process is at it.


def _deliver_to(store: Store, recipient: Recipient) -> int:
    """Once one is due, the others go too while they are taken, which keeps their order after an outage."""
    owed = [alert for alert in alerts.owed_to(store, recipient.name) if alert.attempts < MOST_ATTEMPTS]
    began, left = time.time(), len(owed)
    due = [a for a in owed if began >= a.last_attempt + FIRST_WAIT * (2 ** max(a.attempts - 1, 0) - 1)]
    is_taking = bool(due)
    for alert in owed:
        if time.time() > began + SECONDS or not (is_taking or alert in due):
            continue
        if alert in due:
            alerts.record_attempt(store, alert, recipient.name, began)
        late = f"\n\nRaised at {alert.at}." if alert.attempts else ""
        if recipient.send(alert.title, alert.body + late, alert.level):
            alerts.mark_delivered(store, alert, recipient.name)
            left -= 1
        else:
            is_taking = False
    return left


def _recipients(url: str) -> list[Recipient]:
    targets = getattr(sender[0], "targets", None) if len(sender := _sender(url)) else None
    if isinstance(targets, list) and len(targets) > 1:
        return [Recipient(url, place) for place in range(len(targets))]
    return [Recipient(url)]


def _sender(url: str) -> Any:
    import apprise  # Slow to import, and most runs send nothing.

    asset = apprise.AppriseAsset(app_id="data_quality_project", image_url_mask="", image_url_logo="")
    return apprise.Apprise(url, asset=asset)
