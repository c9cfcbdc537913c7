import numpy as np

from ..data.profile import Profile
from .check import Fault, Outcome, check
from .stats.drift.gaps import gap_causes
from .stats.drift.rates import percent
from .stats.drift.views import View, views_of

NAMED_CAUSES = 3
UNTESTABLE = "Whether a gap depends on the hidden value itself cannot be tested from the data."


@check(
    "table",
    measure="share missing in the training rows",
    remedy="Gaps that follow other columns are not a random sample: dropping those rows or filling in one "
    "value biases the column, so keep the missing-value indicators or fill from the other columns under "
    f"`impute`. If they follow the target, make sure the value is known before the outcome. {UNTESTABLE}",
)
def missingness(
    profile: Profile,
    *,
    max_missing: float = 0.5,
    min_missing: float = 0.05,
    min_effect: float = 0.3,
    alpha: float = 0.002,
) -> Outcome:
    """Guards against gaps that are too many to fill, or that are not random. How a gap came about decides
    whether filling it in is harmless.

    For each feature, the training rows with a gap are compared with the rest on every other column and on the
    target. Gaps follow a column when the two differ by `min_effect` standard deviations, with `alpha` the
    chance of a false alarm over all pairs; otherwise they look completely random. It warns when gaps that
    follow something reach `min_missing` of the rows, and when any reach `max_missing`. Dependence on the
    hidden value itself cannot be tested.
    """
    gappy = [
        name for name in profile.features() if profile.train[name].missing and profile.train[name].present
    ]
    if not gappy:
        return Outcome([], "No feature has gaps in the training rows.", 0.0, max_missing)
    causes, faults, table = gap_causes(profile, min_effect, alpha), [], []
    for name in sorted(gappy, key=lambda name: -profile.train[name].missing):
        column, follows = profile.train[name], causes.get(name)
        share, pattern = column.missing / column.rows, _pattern(profile, follows)
        table.append({"column": name, "missing": column.missing, "share": share, "gaps": pattern})
        limit = min_missing if follows else max_missing
        if share >= limit:
            message = f"{name} is missing in {percent(share)} of training rows, and its gaps {pattern}."
            faults.append(Fault(message, [name], share, limit, train_rows=np.flatnonzero(column.is_missing)))
    random = sum(not follows for follows in causes.values())
    summary = (
        f"{len(gappy):,} of {len(profile.features()):,} features have gaps: {random} look completely random, "
        f"{len(causes) - random} follow other columns and {len(gappy) - len(causes)} have too few to tell. "
        f"{UNTESTABLE}{views_of(profile).caveat}"
    )
    worst = max(profile.train[name].missing for name in gappy) / len(profile.split.train)
    details = {"patterns": table, "caveat": UNTESTABLE + views_of(profile).caveat}
    return Outcome(faults, summary, worst, max_missing, details)


def _pattern(profile: Profile, follows: list[View] | None) -> str:
    if not follows:
        return (
            "are too few, or too many, to tell what they follow"
            if follows is None
            else "look completely random"
        )
    target = profile.schema.target
    named = [str(view) for view in follows if view.column != target][:NAMED_CAUSES]
    *first, last = named + [f"the target {target}" for view in follows if view.column == target]
    return f"follow {', '.join(first)}{' and ' * bool(first)}{last}"
