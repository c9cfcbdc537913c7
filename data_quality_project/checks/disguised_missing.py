from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..config.cleaning import Cleaning
from ..config.settings import merge
from ..data.cleaning import cleaned
from ..data.column_profile import BINS, ColumnProfile
from ..data.profile import Profile, shared
from ..data.splitting.sides import Split, sides
from ..io.frames import is_missing
from ..io.values.words import spell
from .check import Fault, Outcome, check
from .stats.anomalies import codes
from .stats.anomalies.codes import SortedValues
from .stats.anomalies.zeros import zeros_look_missing
from .stats.drift.departures import departures, is_known, is_timed
from .stats.drift.rates import Rate, rate_changed
from .stats.drift.time_like import time_like_columns
from .wording import counted

WORDS = {"", "?", "??", "n/a", "#n/a", "n.a.", "nan", "null", "<na>", "\\n", "(blank)", "(null)", "undefined"}
WORDS |= {"-", "--", ".", "-99", "-999", "-9999"}
ANSWERS = {"missing", "unknown", "not available"}
"""Often a deliberate answer, so these count only on `ANSWER_SHARE` of the rows."""
ANSWER_SHARE = 0.01
NEW_ZEROS_CHANGE = 0.05
"""The rise in the share of zeros that matters: the same as for missing values in `missingness_shift`."""
NEW_ZEROS_RATIO = 2.5
"""New zeros must be this many times as frequent as in training, and as the values next to them."""
AN_ANSWER = "which the model takes for an answer of its own"
A_WORD, A_CODE = "which reads as a missing value", "which looks like a code for missing"
"""The plain cases. Only a person can say whether a zero or a mean is real."""


@check(
    "table",
    measure="share of rows",
    remedy="If the value means that nothing is known, list it under `clean.missing` so that it counts as "
    "missing. If it is real, waive the column.",
    on_batches=True,
)
def disguised_missing(profile: Profile, *, heap_ratio: float = 10.0, alpha: float = 0.002) -> Outcome:
    """Guards against missing values written as real ones: -999, 9999, 1900-01-01, `?`, or zero for "unknown".
    A model takes them at face value, and they drag every mean and scale.

    A value detached from the rest of its column counts if two of three things hold: it is a customary code,
    it is a spike, it is far out of range. Inside the column, a customary code or the mean counts when it is
    `heap_ratio` times as frequent as its neighbours. A spike of zeros counts unless other columns explain
    it, and so does one that is new in the test rows, at significance level `alpha`. Among categories it looks
    for words such as `?` and `null`, but not `NA` or `None`, which are often real. The other checks of values
    then judge the table as if these were missing.
    """
    faults = _faults(profile, heap_ratio, alpha)
    return Outcome(faults, f"No code for a missing value was found in {len(_searched(profile)):,} columns.")


@shared
def without_codes(profile: Profile) -> Profile:
    """The table as it would be with the codes missing, so that other checks do not report them again."""
    split, study, name = profile.split, profile.study, disguised_missing.name
    real = {waiver.column for waiver in study.waivers if waiver.check == name}
    settings: dict[str, Any] = {"clean": {}}
    for fault in _faults(profile, **disguised_missing.thresholds | study.thresholds.get(name, {})):
        if fault.status != "note" and real.isdisjoint({None, *fault.columns}):
            merge(settings, fault.fix)
    if not (rules := Cleaning(**settings["clean"])):
        return profile
    frames = [cleaned(side.frame, rules) for side in (split.train, split.test)]
    if study.target in rules.missing:
        frames = [frame[~is_missing(frame, study.target)] for frame in frames]
    if study.target and not all(map(len, frames)):
        return profile
    train, test = sides(frames[0], frames[1], split.schema, study)
    return Profile(
        Split(train, test, split.method, split.notes), profile.history, rules.columns, profile.past
    )


def _searched(profile: Profile) -> list[str]:
    names = profile.features("number", "date", "category")
    return names if profile.is_batch or not profile.schema.target else [*names, profile.schema.target]


def _faults(profile: Profile, heap_ratio: float, alpha: float) -> list[Fault]:
    if (key := (_faults, heap_ratio, alpha)) not in profile.memo:
        names, faults = _searched(profile), list[Fault]()
        for name in filter(lambda name: profile.train[name].present, names):
            seen: set[Any] = set()
            for found, why in _suspects(profile, name, heap_ratio, alpha / len(names)):
                faults += _fault(profile, name, [value for value in found if value not in seen], why)
                seen.update(found)
        profile.memo[key] = faults
    return profile.memo[key]


def _suspects(
    profile: Profile, name: str, spike_ratio: float, alpha: float
) -> Iterator[tuple[Sequence[Any], str]]:
    """Sets of suspect values, which may be empty, each with the reason."""
    train, test = profile.train[name], profile.test[name]
    if train.kind == "category":
        words = _missing_words(profile, name)
        yield [word for word in words if word.strip().lower() != "unknown"], A_WORD
        yield words, AN_ANSWER
        return
    customary = codes.DATE_CODES if train.kind == "date" else codes.NUMBER_CODES
    if any(codes.may_hold_codes(side.ordered, customary) for side in (train, test)):
        found = codes.find_codes(SortedValues(profile.ordered(name)), customary, spike_ratio)
        yield found, A_CODE
    if train.kind != "number" or len(train.edges) <= BINS // 3:  # among few values, each is a spike
        return
    if _has_new_zeros(profile, name, alpha):
        yield [0.0], f"a spike that only the {profile.test_name} rows have"
    values = SortedValues(train.ordered)
    # Whoever filled the column may have done so before the split, or after it.
    means = [
        train.ordered.mean(),
        (train.ordered.sum() + test.ordered.sum()) / (train.present + test.present),
    ]
    found = codes.find_filled_mean(values, list(map(float, means)), spike_ratio)
    yield found, "which is its mean: missing values seem to have been filled in already"
    starts_at_zero = train.ordered[0] == 0 < train.quantile(0.5)
    if starts_at_zero and values.stands_out(0, spike_ratio / 2) and zeros_look_missing(profile, name):
        yield [0.0], "which nothing else in those rows explains"


def _missing_words(profile: Profile, name: str) -> list[Any]:
    counts = profile.train[name].levels.add(profile.test[name].levels, fill_value=0)
    plain = counts.index.astype("str").str.strip().str.lower()
    found = plain.isin(WORDS - {"-", "--"} if "+" in plain else WORDS)  # beside a plus, a dash is a minus
    found |= plain.isin(ANSWERS) & (counts.to_numpy() >= ANSWER_SHARE * profile.judged_rows)
    return list(counts.index[found])


def _has_new_zeros(profile: Profile, name: str, alpha: float) -> bool:
    train, test = profile.train[name], profile.test[name]
    old, new = (Rate(side.count_between(0, 0), side.present) for side in (train, test))
    return (
        new.share > NEW_ZEROS_RATIO * old.share
        and SortedValues(test.ordered).stands_out(0, NEW_ZEROS_RATIO)
        and name not in time_like_columns(profile)
        and (not is_timed(profile) or name in departures(profile, [name], ["zeros"]))
        and not _is_one_day(profile, test.holds([0]))
        and rate_changed(
            profile, old, new, lambda: (train.holds([0]), test.holds([0])), NEW_ZEROS_CHANGE, alpha
        )
    )


def _is_one_day(profile: Profile, rows: np.ndarray) -> bool:
    """The rows of one busy day share its weather, prices and so on."""
    name = profile.study.time
    if profile.is_batch or not name or profile.schema.kind(name) != "date":
        return False
    days = np.floor(profile.test[name].values)
    return bool(np.ptp(days[rows]) == 0 < np.ptp(days))


def _fault(profile: Profile, name: str, found: list[Any], why: str) -> Iterator[Fault]:
    if not found:
        return
    column = profile.train[name]
    is_category = column.kind == "category"
    marked = np.concatenate([side[name].holds(found) for side in (profile.train, profile.test)])
    train, test = profile.offending(marked)
    if count := len(train) + len(test):
        shown = " or ".join(repr(value) if is_category else column.spell(value) for value in found)
        yield Fault(
            f"{name} is {shown} in {counted(count, 'row')}, {why}.",
            [name],
            count / profile.judged_rows,
            status="note" if why == AN_ANSWER or is_known(profile, name, marked) else "warn",
            train_rows=train,
            test_rows=test,
            fix={"clean": {"missing": {name: [_written(column, value) for value in found]}}},
            kind=why,
            safe=why in (A_WORD, A_CODE),
        )


def _written(column: ColumnProfile, value: Any) -> str:
    return column.spell(value) if column.kind == "date" else spell(value)
