from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..data.column_profile import BINS, ColumnProfile
from ..data.profile import Profile
from .check import Fault, Outcome, check
from .stats.anomalies.codes import DATE_CODES, NUMBER_CODES, Values, filled_mean, find_codes, held
from .stats.anomalies.zeros import zeros_look_missing
from .stats.drift.clock import clock_columns
from .stats.drift.rates import Rate, rate_changed

WORDS = {"", "?", "??", "n/a", "#n/a", "n.a.", "nan", "null", "<na>", "\\n", "(blank)", "(null)", "undefined"}
WORDS |= {"-", "--", ".", "-99", "-999", "-9999"}
ANSWERS = {"missing", "unknown", "not available"}
"""Often a deliberate answer, so these count only on `ANSWER_SHARE` of the rows."""
ANSWER_SHARE = 0.01
SUDDEN_CHANGE = 0.05
SUDDEN_RATIO = 2.5


@check(
    "table",
    measure="share of rows",
    remedy="If the value means that nothing is known, list it under `read.missing` so that it counts as a "
    "gap. If it is real, waive the column.",
    on_batches=True,
)
def disguised_missing(profile: Profile, *, heap_ratio: float = 10.0, alpha: float = 0.002) -> Outcome:
    """Guards against gaps written as values: -999, 9999, 1900-01-01, `?`, or zero for "unknown". A model
    takes them as real, and they drag every mean and scale.

    A customary code counts when it stands apart at an end of its column, or is `heap_ratio` times as frequent
    as its neighbours; so does a heap at the mean. A heap of zeros counts when zero is far out of the column's
    reach, or when those rows look nothing like the rows with low values; zeros that another column explains
    are real. A heap that only the test rows have counts at any value, with `alpha` the chance of a false
    alarm. Among categories it looks for words such as `?` and `null`, but not `NA` or `None`, which are often
    real.
    """
    target = [profile.schema.target] * (not profile.is_batch)
    names = [*profile.features("number", "date", "category"), *target]
    faults: list[Fault] = []
    for name in filter(lambda name: profile.train[name].present, names):
        seen: set[Any] = set()
        for found, why in _suspects(profile, name, heap_ratio, alpha / len(names)):
            faults += _fault(profile, name, [value for value in found if value not in seen], why)
            seen.update(found)
    return Outcome(faults, f"No code for a missing value was found in {len(names):,} columns.")


def _suspects(
    profile: Profile, name: str, heap_ratio: float, alpha: float
) -> Iterator[tuple[Sequence[Any], str]]:
    train, test = profile.train[name], profile.test[name]
    if train.kind == "category":
        counts = train.levels.add(test.levels, fill_value=0)
        plain = counts.index.astype("str").str.strip().str.lower()
        found = plain.isin(WORDS - {"-", "--"} if "+" in plain else WORDS)
        found |= plain.isin(ANSWERS) & (counts.to_numpy() >= ANSWER_SHARE * profile.judged_rows)
        yield list(counts.index[found]), "which reads as a missing value"
        return
    codes = DATE_CODES if train.kind == "date" else NUMBER_CODES
    if held(train.ordered, codes).size or held(test.ordered, codes).size:
        yield (
            find_codes(Values(profile.ordered(name)), codes, heap_ratio),
            "which looks like a code for missing",
        )
    if train.kind == "number" and _has_many_values(train):
        values = Values(train.ordered)
        yield list(_sudden_heaps(profile, name, alpha)), f"a heap that only the {profile.test_name} rows have"
        overall = (train.ordered.sum() + test.ordered.sum()) / (train.present + test.present)
        means = [train.ordered.mean(), overall]
        yield (
            filled_mean(values, means, heap_ratio),
            "which is its mean: gaps seem to have been filled already",
        )
        if (
            train.ordered[0] == 0 < train.quantile(0.5)
            and values.is_heap(0, heap_ratio / 2)
            and zeros_look_missing(profile, name)
        ):
            yield [0.0], "which nothing else in those rows bears out"


def _has_many_values(column: ColumnProfile) -> bool:
    return len(column.edges) > BINS // 3


def _sudden_heaps(profile: Profile, name: str, alpha: float) -> Iterator[float]:
    train, test = profile.train[name], profile.test[name]
    # A reading shared by a group or a day is a heap too, so there only zero is suspect.
    shared = profile.study.group or profile.study.time
    marks = test.ordered[:: max(2, test.present // (2 * BINS))]
    for value in {0.0, *(() if shared else marks[1:][marks[1:] == marks[:-1]].tolist())}:
        old, new = (Rate(side.count_between(value, value), side.present) for side in (train, test))
        sudden = new.share > SUDDEN_RATIO * old.share and Values(test.ordered).is_heap(value, SUDDEN_RATIO)

        def flags(value: float = value) -> Any:
            return train.holds([value]), test.holds([value])

        if (
            sudden
            and name not in clock_columns(profile)
            and rate_changed(profile, old, new, flags, SUDDEN_CHANGE, alpha)
        ):
            yield value


def _fault(profile: Profile, name: str, found: list[Any], why: str) -> Iterator[Fault]:
    if not found:
        return
    column = profile.train[name]
    worded = column.kind == "category"
    marked = [side[name].holds(found) for side in (profile.train, profile.test)]
    train, test = profile.offending(np.concatenate(marked))
    if count := len(train) + len(test):
        shown = " or ".join(repr(value) if worded else column.spell(value) for value in found)
        yield Fault(
            f"{name} is {shown} in {count:,} row{'s' * (count > 1)}, {why}.",
            [name],
            count / profile.judged_rows,
            train_rows=train,
            test_rows=test,
            fix=_fix(profile, name, found),
        )


def _fix(profile: Profile, name: str, found: list[Any]) -> dict[str, Any]:
    """None where the study lists its codes for every column at once: these may be real in another."""
    column, listed = profile.train[name], profile.study.read.missing or {}
    if not isinstance(listed, dict):
        return {}
    if column.kind == "number":
        found = [str(value).removesuffix(".0") for value in found]
    elif column.kind == "date":
        found = [column.spell(value) for value in found]
    return {"read": {"missing": {name: [*listed.get(name, []), *found]}}}
