import numpy as np

from ..data.arrays import seen_before
from ..data.fingerprints import column_hashes, repeated
from ..data.profile import Profile
from .check import Fault, NotApplicable, Outcome, check

SCREENING_ROWS = 1000
"""Only a column that is unique in so many rows is read in full, to see whether it is a key."""


@check(
    "table",
    measure="share of rows that repeat an earlier row",
    remedy="Find the join or export that repeats them, and remove them at the source. "
    "If the same records will recur in use, set `repeats_are_real: true`.",
)
def duplicate_rows(profile: Profile, *, near_copy_share: float = 0.0075) -> Outcome:
    """Repeated records count twice in fitting and in the score, and usually mean that a join went wrong.

    It finds copies as `duplicates_across_split` does, here within each side. Two missing values count as
    equal. One exact copy warns, and near copies warn above `near_copy_share` of the rows.

    In a table with few distinct values, rows repeat by coincidence. These are counted but do not warn,
    unless they share a value in a column that is otherwise unique.
    """
    split = profile.split
    if profile.study.repeats_are_real:
        raise NotApplicable("The study declares that repeats are real.")
    cut, total = len(split.train), len(split.train) + len(split.test)
    # A given split is two tables, and copies between them are for `duplicates_across_split` to report.
    apart = cut if split.method == "given" else total
    identical, copied = _repeats(split.copies.identical, apart), _repeats(split.copies.record, apart)
    if (identical & ~copied).any() and _has_key(profile, identical):
        copied |= identical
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
    fault = Fault(message, (), share, 0 if exact else near_copy_share, "warn", train_rows, test_rows)
    return Outcome([fault], "", details=details)


def _repeats(numbers: np.ndarray, apart: int) -> np.ndarray:
    """Which rows have the number of an earlier row, looking before and after `apart` separately."""
    return np.concatenate([seen_before(part) for part in np.split(numbers, [apart])])


def _has_key(profile: Profile, repeats: np.ndarray) -> bool:
    """Whether most rows are distinct, and some feature differs between all the distinct training rows."""
    if repeats.mean() > 0.5:
        return False
    rows = np.flatnonzero(~repeats[: len(profile.split.train)])
    train = profile.split.train
    distinct, first = train.X.take(rows), train.fetch(rows[:SCREENING_ROWS], train.features)
    unique = (name for name, column in first.items() if column.is_unique)
    return any(not len(repeated(column_hashes(distinct, name))) for name in unique)
