import numpy as np

from ..data.arrays import seen_before
from ..data.profile import Profile
from ..data.splitting.repeats import repeats
from .check import Fault, NotApplicable, Outcome, check
from .finding import Status

FEWEST = 3
MANY = 0.05
"""The split keeps near copies on one side, so they need no action until they are this share of the rows."""


@check(
    "table",
    measure="share of rows that repeat an earlier row",
    remedy="Drop exact copies under `clean`, and find the join or export that repeats them. "
    "If the same records will recur in use, set `repeats_are_real: true`.",
)
def duplicate_rows(profile: Profile, *, near_copy_share: float = 0.0075) -> Outcome:
    """Repeated records count twice in fitting and in the score, and usually mean that a join went wrong.

    It finds copies as `duplicates_across_split` does, here within each side. Two missing values count as
    equal. It notes any exact copy, and near copies above `near_copy_share` of the rows. It warns of exact
    copies above that share, and of any copies above 5%.

    In a table with few distinct values, rows repeat by coincidence. These are counted but do not warn,
    unless they share a value in a column that is otherwise unique.
    """
    split = profile.split
    if profile.study.repeats_are_real:
        raise NotApplicable("The study declares that repeats are real.")
    cut, total = len(split.train), len(split.train) + len(split.test)
    copied, identical = map(seen_before, repeats(split))
    exact, share = int((identical & copied).sum()), copied.mean()
    details = {
        "exact": exact,
        "near": int(copied.sum()) - exact,
        "by_chance": int((identical & ~copied).sum()),
    }
    if not exact and share <= near_copy_share:
        summary = f"None of the {total:,} rows is an exact copy of another."
        if details["by_chance"]:
            summary = f"Rows repeat no more than chance explains ({details['by_chance']:,} of {total:,})."
        if details["near"]:
            summary += f" Near copies are rare ({details['near']:,})."
        return Outcome([], summary, share, near_copy_share, details)
    message = (
        f"Another row is repeated in {copied.sum():,} of the {total:,} rows ({share:.1%}): "
        f"{exact:,} exactly, {details['near']:,} with rounding or one field changed."
    )
    train_rows, test_rows = map(np.flatnonzero, np.split(copied, [cut]))
    status: Status = (
        "warn" if copied.sum() >= FEWEST and (exact / total > near_copy_share or share > MANY) else "note"
    )
    fix = {"clean": {"drop_copies": True}} if exact else {}
    # Where many rows are nearly alike, equal ones may well be separate cases.
    is_plain = 2 * details["near"] < exact
    fault = Fault(message, (), share, near_copy_share, status, train_rows, test_rows, fix, safe=is_plain)
    return Outcome([fault], "", details=details)
