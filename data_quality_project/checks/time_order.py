import numpy as np

from ..splitting.by_time import instants
from ..tables.profile import Profile
from .check import Fault, NotApplicable, Outcome, check


@check(
    "split",
    measure="rows on the wrong side in time",
    remedy="Cut the table at one instant, or drop the `test` file and let the project split by time.",
)
def time_order(profile: Profile) -> Outcome:
    """A model that was fitted on the future of its test rows gets a score that no forecast will match.

    With a declared `time` column, it fails if any training row is later than any test row, and hands back
    the fewest rows whose removal would restore the order. It warns if the sides only share the boundary
    instant, or if some rows have no time and so cannot be placed.
    """
    split, name = profile.split, profile.study.time
    if name is None:
        raise NotApplicable("The study declares no time column.")
    train, test = instants(split.train.frame, split.study), instants(split.test.frame, split.study)
    faults = []

    def add(message: str, in_train: np.ndarray, in_test: np.ndarray, *, fails: bool = False) -> None:
        if count := int(in_train.sum() + in_test.sum()):
            rows = np.flatnonzero(in_train), np.flatnonzero(in_test)
            faults.append(Fault(message, [name], count, 0, "fail" if fails else "warn", *rows))

    last, first = np.nanmax(train, initial=-np.inf), np.nanmin(test, initial=np.inf)
    if last > first:
        cut = _best_cut(train, test)
        message = (
            f"By {name}, the first test row comes before {(train > first).sum():,} of the training rows, "
            f"and the last training row comes after {(test < last).sum():,} of the test rows."
        )
        add(message, train > cut, test < cut, fails=True)
    elif last == first:
        add(
            f"The last {name} of the training rows is also the first of the test rows.",
            train == last,
            test == last,
        )
    undated = np.isnan(train), np.isnan(test)
    add(
        f"{name} is missing in {sum(map(np.sum, undated)):,} of the rows, so their order is unknown.",
        *undated,
    )
    return Outcome(faults, f"By {name}, every training row comes before every test row.", 0, 0)


def _best_cut(train: np.ndarray, test: np.ndarray) -> float:
    """The instant that leaves the fewest training rows after it and test rows before it."""
    train, test = np.sort(train[~np.isnan(train)]), np.sort(test[~np.isnan(test)])
    cuts = np.union1d(train, test)
    return float(cuts[np.argmin(test.searchsorted(cuts) - train.searchsorted(cuts, "right"))])
