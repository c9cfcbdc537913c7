import numpy as np
import pandas as pd

from ..data.profile import Profile
from .check import Fault, NotApplicable, Outcome, check

LISTED_PAIRS = 1000
"""Keeps the stored finding small. Its offending rows are always complete."""


@check(
    "split",
    measure="share of test rows that copy a training row",
    remedy="Read the score on fresh rows, and remove the copies or let the project make the split. "
    "If the same records will recur in use, set `repeats_are_real: true`.",
)
def duplicates_across_split(profile: Profile, *, near_copy_share: float = 0.0075) -> Outcome:
    """A test row that copies a training row rewards memory, so the score overstates what new rows will get.

    Two rows match when at most one field differs, ignoring identifiers, letter case, spacing, rounding and
    slight noise. A match counts as a copy only if it is unlikely to be a coincidence, given how common its
    values are.

    One exact copy warns. Near copies can be honest, as twin houses are, so they warn above
    `near_copy_share` of the test rows. All copies are left out of the headline score, and the check fails
    if that leaves no row to score.
    """
    split = profile.split
    if profile.study.repeats_are_real:
        raise NotApplicable("The study declares that repeats are real.")
    test_rows = np.flatnonzero(~split.fresh)
    if not len(test_rows):
        return Outcome([], f"None of the {len(split.test):,} test rows copies a training row.", 0)

    twins = _first_in_train(split.copies.identical, len(split.train))[test_rows]
    exact = twins >= 0
    train_rows = np.where(exact, twins, _first_in_train(split.copies.record, len(split.train))[test_rows])
    pairs = pd.DataFrame(
        {
            "test_row": split.test.frame.index[test_rows],
            "train_row": split.train.frame.index[train_rows],
            "match": np.where(exact, "exact", "near"),
        }
    )
    details = {"pairs": pairs.sort_values("test_row").head(LISTED_PAIRS).to_dict("records")}
    share = len(test_rows) / len(split.test)
    message = (
        f"A training row is copied in {len(test_rows):,} of the {len(split.test):,} test rows ({share:.1%}): "
        f"{exact.sum():,} exactly, {(~exact).sum():,} with rounding or one field changed."
    )
    if not exact.any() and share <= near_copy_share:
        return Outcome([], f"{message} That is too few to sway a score.", share, near_copy_share, details)
    limit = 0 if exact.any() else near_copy_share
    fault = Fault(message, (), share, limit, "warn" if split.fresh.any() else "fail", test_rows=test_rows)
    return Outcome([fault], "", details=details)


def _first_in_train(numbers: np.ndarray, train_rows: int) -> np.ndarray:
    """For each test row, the first training row with the same number, or -1."""
    first = np.full(len(numbers), -1)
    found, where = np.unique(numbers[:train_rows], return_index=True)
    first[found] = where
    return first[numbers[train_rows:]]
