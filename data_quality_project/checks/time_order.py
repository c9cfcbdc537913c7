import numpy as np

from ..data.profile import Profile
from ..data.splitting.by_time import instants
from ..data.splitting.jumps import jumps
from .check import Fault, NotApplicable, Outcome, check


@check(
    "split",
    measure="rows on the wrong side in time",
    remedy="Mend wrong dates at their source, or waive the check if a pause is real. With a `test` file, cut "
    "the table at one instant, or drop the file and let the project split by time.",
)
def time_order(profile: Profile) -> Outcome:
    """A model that was fitted on the future of its test rows gets a score that no forecast will match.

    It needs a declared `time` column. It fails if a training row is later than a test row, and hands back
    the fewest rows whose removal restores the order. It warns if the sides share their boundary instant,
    if rows have no time, or if redated or withdrawn rows have moved the last model's training rows into
    the test side.

    It also warns of a jump in time, which a misdated delivery leaves: a single pause, ten times as long as
    any other and over a twentieth of the time covered. A boundary beyond a jump is remembered only if the
    check is waived.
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
    for before, after in jumps(np.concatenate([train, test])):
        misdated = train >= after, test >= after
        if sum(map(np.sum, misdated)) > (len(train) + len(test)) / 2:
            misdated = train <= before, test <= before
        ends = " to ".join(_spelled(profile, name, instant) for instant in (before, after))
        add(
            f"{name} jumps from {ends}, far more than between any other rows: "
            f"{sum(map(np.sum, misdated)):,} rows may be misdated.",
            *misdated,
        )
    add(
        f"Rows were redated or withdrawn, and {len(split.trained_before):,} test rows were training rows of "
        "the last model. This model is not fitted on them, but settings chosen then may suit them too well.",
        np.zeros(len(train), bool),
        np.isin(np.arange(len(test)), split.trained_before),
    )
    return Outcome(faults, f"By {name}, every training row comes before every test row.", 0, 0)


def _spelled(profile: Profile, name: str, instant: float) -> str:
    if profile.schema.kind(name) == "date":
        return str(np.datetime_as_string(np.datetime64(int(instant), "us"), "auto"))
    return f"{instant:.15g}"


def _best_cut(train: np.ndarray, test: np.ndarray) -> float:
    """The instant that leaves the fewest training rows after it and test rows before it."""
    train, test = np.sort(train[~np.isnan(train)]), np.sort(test[~np.isnan(test)])
    cuts = np.union1d(train, test)
    return float(cuts[np.argmin(test.searchsorted(cuts) - train.searchsorted(cuts, "right"))])
