from collections.abc import Iterator

import numpy as np

from ..data.fingerprints import held_in
from ..data.profile import Profile
from .check import Fault, NotApplicable, Outcome, check
from .stats.drift.clock import clock_columns
from .stats.drift.novelty import lone_rows
from .stats.drift.rates import RARE_PART, Rate, percent, rate_changed

QUOTED = 3
SETTLED_ROWS = 10
"""A category whose every level has this many training rows has a settled set of levels."""
FEWEST_NEW_ROWS = 3


@check(
    "split",
    measure="share of rows with an unseen level",
    remedy="If a level was renamed or respelt, map it back at the source. If it is new, retrain on rows that "
    "have it: until then the model knows nothing about it.",
    on_batches=True,
)
def unseen_categories(profile: Profile, *, min_share: float = 0.01, alpha: float = 0.002) -> Outcome:
    """Guards against levels that the model never saw in training, such as a new product or a renamed code. It
    can only guess for those rows.

    A category with many rare levels always brings a few new ones, and the share of training rows whose level
    is theirs alone says how many. It warns when at least `min_share` of the rows have a new level and that is
    clearly more, with `alpha` the chance of a false alarm. Where no training level is rare, three such rows
    are enough, and in a batch one is.
    """
    names = [name for name in profile.features("category") if profile.train[name].present]
    if not names:
        raise NotApplicable("No feature is a category.")
    faults: list[Fault] = []
    table = []
    for name in names:
        levels = profile.test[name].levels
        unseen = levels[~held_in(levels.index, profile.train[name].levels.index) & (levels > 0)]
        if len(unseen) and name not in clock_columns(profile):
            table.append({"column": name, "levels": len(unseen), "rows": int(unseen.sum())})
            faults += _fault(
                profile, name, list(unseen.sort_values(ascending=False).index), min_share, alpha / len(names)
            )
    summary = (
        f"None of {len(names):,} categories has more unseen levels than its rare ones lead one to expect."
    )
    return Outcome(faults, summary, details={"unseen": table})


def _fault(profile: Profile, name: str, unseen: list[str], min_share: float, alpha: float) -> Iterator[Fault]:
    train, test = profile.train[name], profile.test[name]
    lone, novel = lone_rows(profile, name), test.holds(unseen)
    old, new = Rate(lone.sum(), train.present), Rate(novel.sum(), test.present)
    settled = train.levels.min() >= SETTLED_ROWS and not old.hits
    if settled and profile.is_batch:
        surprising = True
    elif new.share < max(min_share, old.share):
        surprising = False
    elif settled and not profile.study.group:
        surprising = new.hits >= FEWEST_NEW_ROWS
    else:
        surprising = rate_changed(profile, old, new, lambda: (lone, novel), min_share / RARE_PART, alpha)
    if surprising:
        listed = ", ".join(map(repr, unseen[:QUOTED])) + f" and {len(unseen) - QUOTED:,} more" * (
            len(unseen) > QUOTED
        )
        message = (
            f"{name} has a level unseen in training in {new.hits:,} {profile.test_name} rows ({new}, "
            f"where about {percent(old.share)} is to be expected): {listed}."
        )
        yield Fault(message, [name], new.share, min_share, test_rows=np.flatnonzero(novel))
