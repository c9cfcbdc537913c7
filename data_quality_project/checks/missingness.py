import numpy as np

from ..data.profile import Profile
from .check import Fault, Outcome, check
from .finding import Status
from .stats.drift.encoding import Variable, encode
from .stats.drift.missing_causes import missing_causes
from .wording import MOST_QUOTED, percent

UNTESTABLE = "Dependence on the hidden value itself cannot be tested from the data."


@check(
    "table",
    measure="share missing in the training rows",
    remedy="Missing values that depend on other columns are not a random sample: dropping those rows or "
    "filling in one value biases the column. Keep the missing-value indicators, or fill from the other "
    "columns under `impute`. If they depend on the target, make sure the value is known before the outcome. "
    f"{UNTESTABLE}",
)
def missingness(
    profile: Profile,
    *,
    max_missing: float = 0.5,
    min_missing: float = 0.05,
    min_effect: float = 0.3,
    alpha: float = 0.002,
) -> Outcome:
    """Guards against missing values that are too many to fill in, or that are not random. Why a value is
    missing decides whether filling it in is harmless.

    For each feature, the training rows that lack it are compared with the rest on every other column and on
    the target. Its missing values depend on a column if the two differ by `min_effect` standard deviations,
    at significance level `alpha` over all pairs. It reports such values from `min_missing` of the rows, and
    any from `max_missing`: as a note while the model gets missing-value indicators, and otherwise as a
    warning. Dependence on the hidden value itself cannot be tested.
    """
    train = profile.train
    incomplete = [name for name in profile.features() if train[name].missing and train[name].present]
    if not incomplete:
        return Outcome([], "No feature has missing values in the training rows.", 0.0, max_missing)
    causes, faults, table = missing_causes(profile, min_effect, alpha), [], []
    for name in sorted(incomplete, key=lambda name: -train[name].missing):
        column = train[name]
        share, pattern = column.missing / column.rows, _pattern(causes.get(name), profile.schema.target)
        table.append({"column": name, "missing": column.missing, "share": share, "pattern": pattern})
        limit = min_missing if causes.get(name) else max_missing
        if share >= limit:
            message = f"{name} is missing in {percent(share)} of training rows, {pattern}."
            status: Status = "note" if profile.study.impute.indicators else "warn"
            faults.append(Fault(message, [name], share, limit, status, np.flatnonzero(column.is_missing)))
    dependent, caveat = sum(map(bool, causes.values())), UNTESTABLE + encode(profile).caveat
    summary = (
        f"{len(incomplete):,} of {len(profile.features()):,} features have missing values: "
        f"{len(causes) - dependent} look completely random, {dependent} depend on other columns and "
        f"{len(incomplete) - len(causes)} have too few to tell. {caveat}"
    )
    worst = max(train[name].missing for name in incomplete) / len(profile.split.train)
    return Outcome(faults, summary, worst, max_missing, {"patterns": table, "caveat": caveat})


def _pattern(causes: list[Variable] | None, target: str) -> str:
    if causes is None:
        return "too rarely or too often to tell why"
    if not causes:
        return "seemingly completely at random"
    named = [str(cause) for cause in causes if cause.column != target][:MOST_QUOTED]
    if any(cause.column == target for cause in causes):
        named.append(f"the target {target}")
    *first, last = named
    return f"depending on {', '.join(first)} and {last}" if first else f"depending on {last}"
