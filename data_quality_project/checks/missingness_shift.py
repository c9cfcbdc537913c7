from typing import Any

import numpy as np

from ..data.profile import Profile
from .check import Fault, Outcome, check
from .stats.drift.departures import against_history
from .stats.drift.encoding import encode
from .stats.drift.history import early_rate, is_rising, is_usual
from .stats.drift.missing_causes import changed_causes
from .stats.drift.ordinary import as_drift
from .stats.drift.rates import Rate, fisher_p_value, least_change, matters, rate_changed


@check(
    "split",
    measure="change in the share missing",
    remedy="Find out what changed in how the column is collected or joined. Missing values are filled in "
    "from the training rows, which misleads once they are more frequent or mean something else. Mend the "
    "source, or list the column under `ignore`.",
    on_batches=True,
    without_codes=True,
)
def missingness_shift(
    profile: Profile, *, min_change: float = 0.05, min_cause_change: float = 0.5, alpha: float = 0.002
) -> Outcome:
    """Guards against missing values that are more frequent, less frequent or differently caused in the test
    rows than in the training rows. The model has learned what a missing value means, and is wrong once that
    changes.

    A share must move by `min_change` (a fifth of that if it doubles or halves) and pass Fisher's exact test.
    The cause has changed if the rows that lack a value stand out in another column by `min_cause_change`
    standard deviations more or less than they did. `alpha` is the significance level over all columns,
    allowing for groups, copies and time order. With earlier runs and batches on record, a steady rise is
    reported, and a share within the column's usual variation is not.
    """
    names, train, test = profile.features(), profile.train, profile.test
    incomplete = [name for name in names if train[name].missing or test[name].missing]
    incomplete = [name for name in incomplete if name not in profile.masked]
    faults = [_share_fault(profile, name, min_change, alpha / 2 / len(incomplete)) for name in incomplete]
    found = [fault for fault in faults if fault]
    blamed = {*profile.masked, *(fault.columns[0] for fault in found)}
    for name, variable, old, new in changed_causes(profile, blamed, min_cause_change, alpha / 2):
        message = (
            f"The missing values in {name} have a different cause: on {variable}, the rows that lack it "
            f"differ from the rest by {new:+.1f} standard deviations in {profile.test_name} rows and "
            f"{old:+.1f} in training rows."
        )
        found.append(Fault(message, [name], test_rows=np.flatnonzero(test[name].is_missing)))
    shares: list[dict[str, Any]] = [
        {"column": n, "train": train[n].missing / train[n].rows, "test": test[n].missing / test[n].rows}
        for n in incomplete
    ]
    summary = f"No feature has missing values in the training or {profile.test_name} rows."
    if incomplete:
        summary = f"Missing values keep their share and cause in {len(incomplete)} of {len(names)} features."
        summary += encode(profile).caveat
    worst = max((abs(row["test"] - row["train"]) for row in shares), default=0.0)
    found.sort(key=lambda fault: -(fault.observed or 0))
    found = against_history(profile, as_drift(profile, found, of_missing=True), names, ["missing"])
    return Outcome(found, summary, worst, min_change, {"shares": shares})


def _share_fault(profile: Profile, name: str, min_change: float, alpha: float) -> Fault | None:
    train, test = profile.train[name], profile.test[name]
    old, new = Rate(train.missing, train.rows), Rate(test.missing, test.rows)
    history = [Rate(*entry[name]) for entry in profile.history if name in entry and entry[name][1]]
    latest = new if profile.is_batch else Rate(old.hits + new.hits, old.rows + new.rows)

    def fault(message: str, was: Rate, now: Rate, *, both_sides: bool = False) -> Fault:
        train_rows = np.flatnonzero(train.is_missing) if both_sides and not profile.is_batch else ()
        test_rows = np.flatnonzero(test.is_missing)
        message = f"{name} is missing in {message}."
        change, limit = abs(now.share - was.share), least_change(was.share, now.share, min_change)
        return Fault(message, [name], change, limit, train_rows=train_rows, test_rows=test_rows)

    if is_rising([*history, latest], min_change, alpha):
        message = (
            f"{latest} of the rows, a steady rise from {history[0]} over {len(history)} runs and batches"
        )
        return fault(message, history[0], latest, both_sides=True)
    changed = rate_changed(profile, old, new, lambda: (train.is_missing, test.is_missing), min_change, alpha)
    if changed and not is_usual(history, old.share, new.share):
        message = f"{new} of {profile.test_name} rows and {old} of training rows"
        return fault(message, old, new, both_sides=new.share < old.share)
    if history and not profile.is_batch:  # a new export may be worse on both sides alike
        early = early_rate(history)
        risen = latest.share > early.share and matters(early.share, latest.share, min_change)
        if (
            risen
            and fisher_p_value(early, latest) <= alpha
            and not is_usual(history, early.share, latest.share)
        ):
            message = f"{latest} of the rows, against {early} in earlier runs"
            return fault(message, early, latest, both_sides=True)
    return None
