"""What goes wrong without a run: a batch that does not come, and labels that cannot be read."""

import time
from contextlib import suppress

import numpy as np

from ..checks.finding import Finding
from ..config.study import Study, seconds_in
from ..storage import history
from ..storage.store import Store
from .arrivals import batch_files
from .labels import LateLabels

GRACE = 1.5
"""A batch is overdue after this many times the longest usual wait."""
TOGETHER = 600
"""Files that come within so many seconds are one delivery."""
FEWEST_WAITS = 7
"""With fewer, a daily feed has not yet shown whether it rests at weekends."""
RECENT_WAITS = 60
LONGEST = 0.9
"""The quantile that stands for the longest usual wait. It covers weekends, and not one outage."""


def overdue(study: Study, store: Store) -> Finding:
    waiting = {}
    for file in batch_files(study):
        with suppress(OSError):  # Moved away since it was listed.
            waiting[file.name] = file.stat().st_mtime
    arrivals = np.sort([*(waiting | history.arrivals(store)).values()])
    limit = GRACE * _usual_wait(study, np.diff(arrivals))
    waited = time.time() - arrivals[-1] if len(arrivals) else 0.0
    return Finding(
        name="batch_overdue",
        stage="batch",
        status="warn" if waited > limit else "pass",
        message=f"The last batch came {waited / 3600:,.1f} hours ago.",
        measure="hours since the last batch",
        observed=waited / 3600,
        limit=limit / 3600 if waited > limit else None,
        remedy="Find out why no file has come. If the feed has changed, set `batch_interval`.",
    )


def unreadable_labels(labels: LateLabels) -> Finding:
    return Finding(
        name="label_files",
        stage="labels",
        status="warn" if labels.errors else "pass",
        message=" ".join(f"{name}: {error}" for name, error in labels.errors.items()),
        columns=list(labels.errors),
        remedy="`dq batch` says what is wrong with them. Until then, their labels score nothing.",
    )


def _usual_wait(study: Study, waits: np.ndarray) -> float:
    if study.batch_interval == "never":
        return np.inf
    if study.batch_interval:
        return seconds_in(study.batch_interval)
    waits = waits[waits > TOGETHER][-RECENT_WAITS:]
    return float(np.quantile(waits, LONGEST, method="nearest")) if len(waits) >= FEWEST_WAITS else np.inf
