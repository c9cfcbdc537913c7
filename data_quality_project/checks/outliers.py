from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from ..data.profile import Profile
from ..io.kinds import named
from .check import Fault, NotApplicable, Outcome, check
from .stats.anomalies.combinations import contradictions
from .stats.anomalies.tails import plausible_range
from .stats.anomalies.units import rescaling
from .stats.drift.departures import is_known, is_timed
from .stats.drift.one_column import compare
from .stats.drift.ordinary import as_drift
from .stats.drift.rates import Rate, least_change, rate_changed
from .stats.drift.time_like import time_like_columns
from .wording import counted

_CODES = r"(.* )?(zip|zipcode|postcode|postal|plz|fips|code|id)"
"""Columns with such names hold labels, whose size means nothing."""
SHIFTED = 0.1
"""A column in which this share of the rows has moved is for `distribution_shift` to report."""


@check(
    "table",
    measure="share of rows",
    remedy="Look at the rows. Mend errors under `clean` or at their source, and state the true range under "
    "`expectations` to stop the next ones. Waive the column if the values are real.",
    on_batches=True,
    without_codes=True,
)
def outliers(
    profile: Profile, *, min_ratio: float = 2.5, min_change: float = 0.05, alpha: float = 0.004
) -> Outcome:
    """Guards against values that look like errors: a wrong unit, sign or decimal point, or a combination
    that cannot be. A few of them can bend a scaler, a linear model or a score.

    A long real tail is no alarm. It warns of values that are `min_ratio` times as far from the median as
    the next ones, and beyond the reach of the column's own tail. It also warns of values off by a large
    factor, of a few negatives among amounts, and of rows that break a tight correlation or the order of two
    dates. Last, the share beyond Tukey's fences must not differ between the sides by `min_change`. `alpha`
    is the significance level over all columns.
    """
    target = [profile.schema.target] if profile.schema.task == "regression" else []
    numbers = [*(name for name in profile.features("number") if not named(name, _CODES)), *target]
    names = [name for name in (*numbers, *profile.features("date")) if profile.train[name].present]
    if not names:
        raise NotApplicable("There is no column of numbers or dates.")
    faults: list[Fault] = []
    ranges = profile.of_ordered(
        partial(plausible_range, min_ratio=min_ratio, alpha=alpha / len(names)), names
    )
    plausible = dict(zip(names, ranges, strict=True))
    for name, (low, high) in plausible.items():
        is_later = (
            profile.is_batch
            and name in time_like_columns(profile)
            and profile.test[name].quantile(0.5) > high
        )
        if not is_later:
            faults += _implausible(profile, name, low, high)
    for found in contradictions(profile, plausible, min_ratio, alpha):
        train_rows, test_rows = profile.offending(found.rows)
        if count := len(train_rows) + len(test_rows):
            message = f"{found.what} in {counted(count, 'row')}."
            share = count / profile.judged_rows
            faults.append(
                Fault(
                    message,
                    found.columns,
                    share,
                    status="note" if is_known(profile, found.columns[0], found.rows) else "warn",
                    train_rows=train_rows,
                    test_rows=test_rows,
                    kind="combination",
                )
            )
    tukey: list[dict[str, Any]] = []
    for name in numbers:
        fences = profile.train[name].fences
        train, test = (side[name].count_outside(*fences) for side in (profile.train, profile.test))
        tukey.append({"column": name, "train": train, "test": test})
        faults += _changed_share(profile, name, train, test, min_change, alpha / len(names))
    beyond = sum(row["test"] + (0 if profile.is_batch else row["train"]) for row in tukey)
    summary = (
        f"{beyond:,} values in {len(numbers)} columns lie outside the usual range; none looks like an error."
    )
    of_features = len(numbers) - len(target)
    details = {"tukey": tukey[:of_features], "tukey_of_target": tukey[of_features:]}
    return Outcome(faults, summary, details=details)


def _implausible(profile: Profile, name: str, low: float, high: float) -> Iterator[Fault]:
    train, test = profile.train[name], profile.test[name]
    judged = [side for side in ([test] if profile.is_batch else [train, test]) if side.present]
    if count := sum(side.count_outside(low, high) for side in judged):
        marked = np.append(train.outside(low, high), test.outside(low, high))
        train_rows, test_rows = profile.offending(marked)
        least, most = min(side.ordered[0] for side in judged), max(side.ordered[-1] for side in judged)
        ends = [end for end in (least, most) if not low <= end <= high]
        message = (
            f"{name} has {counted(count, 'value')} far from the rest, out to "
            f"{' and '.join(map(train.spell, ends))}; the others run from "
            f"{train.spell(low)} to {train.spell(high)}."
        )
        rules = _rescalings(profile, name, low, high)
        yield Fault(
            message,
            [name],
            count / profile.judged_rows,
            status="note" if is_known(profile, name, marked) else "warn",
            train_rows=train_rows,
            test_rows=test_rows,
            fix={"clean": {"rescale": {name: rules}}} if rules else {},
            safe=name != profile.schema.target,
        )


def _rescalings(profile: Profile, name: str, low: float, high: float) -> list[dict[str, float]]:
    if profile.schema.kind(name) != "number" or name == profile.study.time:
        return []
    values, known = profile.ordered(name), profile.train[name].ordered
    usual = known[(known >= low) & (known <= high)]
    return list(
        filter(None, (rescaling(odd, usual) for odd in (values[values < low], values[values > high])))
    )


def _changed_share(
    profile: Profile, name: str, in_train: int, in_test: int, min_change: float, alpha: float
) -> Iterator[Fault]:
    train, test = profile.train[name], profile.test[name]
    low, high = train.fences
    old, new = Rate(in_train, train.present), Rate(in_test, test.present)
    if not low < high or is_timed(profile) or name in time_like_columns(profile):
        return
    if rate_changed(
        profile, old, new, lambda: (train.outside(low, high), test.outside(low, high)), min_change, alpha
    ):
        message = (
            f"{name} lies outside the training fences, {train.spell(low)} to {train.spell(high)}, in "
            f"{new} of {profile.test_name} rows and {old} of training rows."
        )
        rows = np.flatnonzero(test.outside(low, high))
        if compare(profile, name).moved < SHIFTED:
            change, limit = abs(new.share - old.share), least_change(old.share, new.share, min_change)
            yield from as_drift(
                profile, [Fault(message, [name], change, limit, test_rows=rows, kind="share")]
            )
