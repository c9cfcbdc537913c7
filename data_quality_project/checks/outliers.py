from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from ..data.profile import Profile
from .check import Fault, NotApplicable, Outcome, check
from .stats.anomalies.combinations import clashes
from .stats.anomalies.tails import believable_range
from .stats.drift.clock import clock_columns
from .stats.drift.rates import Rate, rate_changed

FEWEST_OUTSIDE = 3


@check(
    "table",
    measure="share of rows",
    remedy="Look at the rows. Mend errors at their source, and state the true range under `expectations` to "
    "stop the next ones. Waive the column if the values are real. Nothing was deleted or capped.",
    on_batches=True,
)
def outliers(
    profile: Profile, *, min_ratio: float = 2.5, min_change: float = 0.05, alpha: float = 0.004
) -> Outcome:
    """Guards against values that look like errors: a slip of unit, a sign or a decimal point, or a
    combination that cannot be. A few of them can bend a scaler, a linear model or a score.

    Every number is counted against Tukey's fences from the training rows, but a long real tail is no alarm.
    It warns of values `min_ratio` times as far from the median as their neighbours and further than the
    column's own tail would reach; of a cluster that is off by a large factor;
    of a few negatives in a column that stops at zero; of rows that break a
    tight relation or a fixed order between two columns; and of a share beyond the fences that differs between
    the sides by `min_change`. `alpha` is the chance of a false alarm over all columns.
    """
    target = [profile.schema.target] * (profile.schema.task == "regression")
    numbers = [*profile.features("number"), *target]
    names = [name for name in (*numbers, *profile.features("date")) if profile.train[name].present]
    if not names:
        raise NotApplicable("There is no column of numbers or dates.")
    faults: list[Fault] = []
    ranges = profile.of_ordered(
        partial(believable_range, min_ratio=min_ratio, alpha=alpha / len(names)), names
    )
    believable = dict(zip(names, ranges, strict=True))
    for name, (low, high) in believable.items():
        faults += _detached(profile, name, low, high)
    for clash in clashes(profile, believable, min_ratio, alpha):
        train_rows, test_rows = profile.offending(clash.rows)
        if count := len(train_rows) + len(test_rows):
            message = f"{clash.what} in {count:,} row{'s' * (count > 1)}."
            share = count / profile.judged_rows
            faults.append(Fault(message, clash.columns, share, train_rows=train_rows, test_rows=test_rows))
    tukey: list[dict[str, Any]] = []
    for name in numbers:
        fences = profile.train[name].fences
        train, test = (side[name].count_outside(*fences) for side in (profile.train, profile.test))
        tukey.append({"column": name, "train": train, "test": test})
        faults += _changed_share(profile, name, train, test, min_change, alpha / len(names))
    beyond = sum(row["test"] + (0 if profile.is_batch else row["train"]) for row in tukey)
    summary = (
        f"{beyond:,} values in {len(numbers)} columns lie beyond Tukey's fences; none looks like an error."
    )
    of_features = len(numbers) - len(target)
    details = {"tukey": tukey[:of_features], "tukey_of_target": tukey[of_features:]}
    return Outcome(faults, summary, details=details)


def _detached(profile: Profile, name: str, low: float, high: float) -> Iterator[Fault]:
    train, test = profile.train[name], profile.test[name]
    judged = [side for side in ([test] if profile.is_batch else [train, test]) if side.present]
    if count := sum(side.count_outside(low, high) for side in judged):
        train_rows, test_rows = profile.offending(
            np.append(train.outside(low, high), test.outside(low, high))
        )
        least, most = min(side.ordered[0] for side in judged), max(side.ordered[-1] for side in judged)
        ends = [least] * bool(least < low) + [most] * bool(most > high)
        message = (
            f"{name} has {count:,} value{'s' * (count > 1)} far from the rest, out to "
            f"{' and '.join(map(train.spell, ends))}; the others run from "
            f"{train.spell(low)} to {train.spell(high)}."
        )
        yield Fault(message, [name], count / profile.judged_rows, train_rows=train_rows, test_rows=test_rows)


def _changed_share(
    profile: Profile, name: str, in_train: int, in_test: int, min_change: float, alpha: float
) -> Iterator[Fault]:
    train, test = profile.train[name], profile.test[name]
    low, high = train.fences
    old, new = Rate(in_train, train.present), Rate(in_test, test.present)
    if not low < high or name in clock_columns(profile) or max(in_train, in_test) < FEWEST_OUTSIDE:
        return
    if rate_changed(
        profile, old, new, lambda: (train.outside(low, high), test.outside(low, high)), min_change, alpha
    ):
        message = (
            f"{name} lies outside the training fences, {train.spell(low)} to {train.spell(high)}, in "
            f"{new} of {profile.test_name} rows and {old} of training rows."
        )
        rows = np.flatnonzero(test.outside(low, high))
        yield Fault(message, [name], abs(new.share - old.share), min_change, test_rows=rows)
