"""Expectations learned from the training rows: no missing values, a range, a set of levels."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from ...data.profile import Profile
from ..stats.drift.singletons import singleton_rows, unseen_levels
from ..stats.drift.time_like import time_like_columns
from .rule import Rule

MARGIN = 0.5
"""A range is widened at each end by this part of itself, but never across zero."""
MAX_LEVELS = 50
"""A longer list of levels is unlikely to be complete."""
MIN_VALUES = 20
"""Fewer training values say too little about a column."""
ALPHA = 0.002
"""The probability that any learned expectation breaks on an ordinary random split."""
MIN_TOLERATED = 0.01
"""Every rule allows this share of offending rows, so that a long table does not warn of a handful."""
MAX_TOLERATED = 0.5
"""No rule allows more than this share, however few the test rows."""


@dataclass(frozen=True)
class Learned:
    rule: Rule
    excess: float
    """The test side's share of offending rows, over the share that the rule tolerates."""


def learned_rules(profile: Profile) -> list[Learned]:
    names = [name for name in profile.features() if profile.train[name].present >= MIN_VALUES]
    return [learned for name in names for learned in _of_column(profile, name, 2 * len(names))]


def _of_column(profile: Profile, name: str, rules: int) -> Iterator[Learned]:
    train, test = profile.train[name], profile.test[name]
    tolerated = _tolerated(profile, train.present / train.rows, rules)

    def learned(type_: str, offending: int, rows: int, **arguments: object) -> Learned:
        known = {"column": name, "mostly": round(1 - tolerated, 3), "severity": "warning"}
        return Learned(Rule(type_, known | arguments), offending / max(rows, 1) / tolerated)

    if not train.missing:
        yield learned("expect_column_values_to_not_be_null", test.missing, test.rows)
    if name in time_like_columns(profile):
        return
    if train.kind == "number":
        least, most = float(train.ordered[0]), float(train.ordered[-1])
        low, high = least - MARGIN * (most - least), most + MARGIN * (most - least)
        low = max(low, 0.0) if least >= 0 else low
        low, high = min(least, float(f"{low:.6g}")), max(most, float(f"{high:.6g}"))
        offending = test.count_outside(low, high)
        yield learned(
            "expect_column_values_to_be_between", offending, test.present, min_value=low, max_value=high
        )
    elif (
        train.kind == "category"
        and len(train.levels) <= MAX_LEVELS
        and not singleton_rows(profile, name).any()
    ):
        offending = int(unseen_levels(profile, name).sum())
        yield learned(
            "expect_column_values_to_be_in_set", offending, test.present, value_set=list(train.levels.index)
        )


def _tolerated(profile: Profile, filled: float, rules: int) -> float:
    """The share of test rows that may be unlike every training row under a random split.

    If a share s of the rows are test rows, the k most extreme ones all are with probability s ** k.
    """
    train, test = profile.split.train, profile.split.test
    old, new = (
        int(side.units.max()) + 1 if profile.study.is_grouped and len(side) else len(side)
        for side in (train, test)
    )
    new = new or old  # A table without a target has no test rows.
    rows = math.log(ALPHA / rules) / math.log(new / (old + new))
    return round(min(max(rows / (new * filled), MIN_TOLERATED), MAX_TOLERATED), 3)
