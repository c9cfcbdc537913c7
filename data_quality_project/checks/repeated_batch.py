from collections.abc import Iterator

import numpy as np

from ..data.fingerprints import row_hashes
from ..data.periods.measures import TABLE
from ..data.periods.past import Past
from ..data.profile import Profile
from .check import Fault, NotApplicable, Outcome, check
from .stats.drift.usual import usual
from .wording import percent

FEWEST_ROWS = 10
"""Fewer different rows may repeat by accident."""


@check(
    "batch",
    measure="share of rows that repeat",
    remedy="Find out why the rows were sent again, and save the right file under the same name. If batches "
    "are meant to overlap, waive the check.",
)
def repeated_batch(profile: Profile, *, min_share: float = 0.25) -> Outcome:
    """Guards against rows that were sent twice: yesterday's file under a new name, or every row doubled by a
    join. They are predicted twice, and the rows that should have come are missing.

    It warns if a batch has the very rows of an earlier one, or has each of its rows more than once. It also
    warns if `min_share` more of the rows than is usual repeat each other or an earlier batch.
    """
    if not (past := profile.past):
        raise NotApplicable("There is nothing to compare the batch with.")
    faults = [*_resent(profile, past, min_share), *_doubled(profile, past, min_share)]
    return Outcome(faults, f"The rows are new, going by {len(past.earlier):,} earlier batches.")


def _resent(profile: Profile, past: Past, min_share: float) -> Iterator[Fault]:
    if not past.earlier or past.batch.rows < FEWEST_ROWS:
        return
    twin = max(
        past.earlier, key=lambda one: (one.fingerprint == past.batch.fingerprint, past.batch.share_in(one))
    )
    share = past.batch.share_in(twin)
    if twin.fingerprint == past.batch.fingerprint:
        yield Fault(f"The batch has the very rows of {twin.name}.", observed=1.0, kind="resent")
    elif _is_raised(profile, "resent", share, min_share, may_be=float(past.now[TABLE, "repeats"] > 0)):
        yield Fault(
            f"About {share:.0%} of the rows were in {twin.name} too.", [], share, min_share, kind="resent"
        )


def _doubled(profile: Profile, past: Past, min_share: float) -> Iterator[Fault]:
    _, first, counts = np.unique(row_hashes(profile.split.test.frame), return_index=True, return_counts=True)
    repeats = np.setdiff1d(np.arange(past.batch.rows), first)
    share, times = len(repeats) / past.batch.rows, np.gcd.reduce(counts)
    if times > 1 and len(counts) >= FEWEST_ROWS:
        yield Fault(f"Every row comes {times} times.", observed=share, test_rows=repeats, kind="doubled")
    elif _is_raised(profile, "repeats", past.now[TABLE, "repeats"], min_share, past.source[TABLE, "repeats"]):
        message = f"{percent(share)} of the rows repeat another row of the batch."
        yield Fault(message, [], share, min_share, test_rows=repeats, kind="doubled")


def _is_raised(profile: Profile, measure: str, share: float, min_share: float, may_be: float) -> bool:
    """`may_be` stands in for the usual share until there is one."""
    if (TABLE, measure) not in usual(profile).index:
        return share - may_be >= min_share
    _, expected, excess = usual(profile).loc[TABLE, measure]
    return bool(excess > 1 and share - expected >= min_share)
