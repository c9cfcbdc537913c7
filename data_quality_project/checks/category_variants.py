import numpy as np

from ..data.profile import Profile
from .check import Fault, NotApplicable, Outcome, check
from .stats.anomalies.spelling import level_counts, variants
from .wording import MOST_QUOTED


@check(
    "table",
    measure="share of rows with a rarer spelling",
    remedy="Map them to one spelling under `clean`. If the levels really differ, waive the column.",
    without_codes=True,
)
def category_variants(profile: Profile, *, typo_ratio: float = 20.0) -> Outcome:
    """Guards against one category spelt several ways, such as `New York`, `new york` and `New_York`. A model
    takes each for a different thing, and learns each from fewer rows.

    Levels are compared without case, accents and spacing; signs and digits are kept. A level is a typo of one
    that is `typo_ratio` times as frequent when an inner letter is dropped, doubled or swapped.
    """
    names = profile.features("category")
    if profile.schema.task in ("binary", "multiclass"):
        names.append(profile.schema.target)
    if not names:
        raise NotApplicable("There is no category column.")
    faults = []
    for name in names:
        train, test = profile.train[name], profile.test[name]
        if found := variants(level_counts(train, test), typo_ratio):
            rarer = [level for levels in found for level in levels[1:]]
            rows = profile.offending(np.concatenate([train.holds(rarer), test.holds(rarer)]))
            examples = "; ".join(
                " and ".join(map(repr, levels[:MOST_QUOTED])) for levels in found[:MOST_QUOTED]
            )
            message = f"{name} spells {len(found):,} of its levels in more than one way: {examples}."
            share = sum(map(len, rows)) / profile.judged_rows
            fix = {
                "clean": {"spellings": {name: {rare: levels[0] for levels in found for rare in levels[1:]}}}
            }
            faults.append(Fault(message, [name], share, None, "warn", *rows, fix, safe=True))
    return Outcome(faults, f"Each level has one spelling in {len(names):,} category columns.")
