from collections.abc import Iterator

import numpy as np

from ..data.profile import Profile
from .check import Fault, NotApplicable, Outcome, check
from .stats.drift.departures import against_history
from .stats.drift.ordinary import as_drift
from .stats.drift.rates import DOUBLED_PART, Rate, rate_changed
from .stats.drift.singletons import singleton_rows, unseen_levels
from .stats.drift.time_like import time_like_columns
from .wording import counted, percent, quoted

SETTLED_ROWS = 10
"""A category whose every level has this many training rows has a settled set of levels."""


@check(
    "split",
    measure="share of rows with an unseen level",
    remedy="If a level was renamed or respelt, map it back at the source. If it is new, retrain on rows that "
    "have it: until then the model knows nothing about it.",
    on_batches=True,
    without_codes=True,
    restates=("category_variants", "inconsistent_values"),
)
def unseen_categories(profile: Profile, *, min_share: float = 0.01, alpha: float = 0.002) -> Outcome:
    """Guards against levels that the model never saw in training, such as a new product or a renamed code. It
    can only guess for those rows.

    A category with many rare levels always brings a few new ones. The share of training rows whose level is
    theirs alone says how many to expect. It warns when at least `min_share` of the rows have a new level and
    that is more than expected, at significance level `alpha`. In a batch, one row is enough if no training
    level is rare, and a level that an earlier batch had is no longer new.
    """
    names = [name for name in profile.features("category") if profile.train[name].present]
    if not names:
        raise NotApplicable("No feature is a category.")
    faults: list[Fault] = []
    table = []
    for name in names:
        unseen = unseen_levels(profile, name)
        if len(unseen) and name not in time_like_columns(profile):
            table.append({"column": name, "levels": len(unseen), "rows": int(unseen.sum())})
            faults += _fault(
                profile, name, list(unseen.sort_values(ascending=False).index), min_share, alpha / len(names)
            )
    faults = against_history(profile, as_drift(profile, faults), names, ["new"])
    summary = (
        f"None of {len(names):,} categories has more unseen levels than its rare ones lead one to expect."
    )
    return Outcome(faults, summary, details={"unseen": table})


def _fault(profile: Profile, name: str, unseen: list[str], min_share: float, alpha: float) -> Iterator[Fault]:
    train, test = profile.train[name], profile.test[name]
    singleton, is_new = singleton_rows(profile, name), test.holds(unseen)
    old, new = Rate(int(singleton.sum()), train.present), Rate(int(is_new.sum()), test.present)
    if profile.is_batch and train.levels.min() >= SETTLED_ROWS and not old.hits:
        surprising = True
    else:
        # A rate that doubles must rise by `min_share`, and any other by more.
        surprising = new.share >= max(min_share, old.share) and rate_changed(
            profile, old, new, lambda: (singleton, is_new), min_share / DOUBLED_PART, alpha
        )
    if surprising:
        message = (
            f"{name} has a level unseen in training in {counted(int(new.hits), f'{profile.test_name} row')} "
            f"({new}, where about {percent(old.share)} is to be expected): {quoted(unseen)}."
        )
        yield Fault(message, [name], new.share, min_share, test_rows=np.flatnonzero(is_new))
