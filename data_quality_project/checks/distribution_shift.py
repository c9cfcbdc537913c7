from ..data.profile import Profile
from .check import Fault, NotApplicable, Outcome, check
from .stats.drift.departures import VALUES, against_history, departures
from .stats.drift.encoding import encode
from .stats.drift.missing_causes import MIN_CAUSE_CHANGE, changed_causes
from .stats.drift.one_column import compare
from .stats.drift.ordinary import as_drift
from .stats.drift.relations import broken_relations
from .stats.drift.time_like import time_like_columns

LISTED_COLUMNS = 50
"""The details list only this many columns, those that moved most."""


@check(
    "split",
    measure="share of rows moved, or change in correlation",
    remedy="Look for a change of unit, source, population or join key. Mend an error at its source. If the "
    "change is real, retrain on rows like the new ones, and expect the score to move as the data does.",
    on_batches=True,
    without_codes=True,
)
def distribution_shift(
    profile: Profile, *, min_moved: float = 0.1, min_correlation_change: float = 0.2, alpha: float = 0.003
) -> Outcome:
    """Guards against test rows that come from somewhere else than the training rows: a column that moved, or
    one whose values sit on the wrong rows. A model knows only the data it has seen.

    Numbers are tested for location, spread and shape, text for length, and categories for their mix; at
    least `min_moved` of the rows must have moved. The rank correlation of two columns, the target included,
    must change by `min_correlation_change`. `alpha` is the significance level over all tests. Rows of one
    group, record or period count for less than independent rows. Under a time order and in batches, columns
    that merely tell the time are skipped. Under a time split, this and the other shifts are notes if the
    training rows' own periods differ as much. A batch is judged by [its history](monitoring.md).
    """
    time_like, side = time_like_columns(profile), profile.test_name
    compared = {name: compare(profile, name) for name in profile.features() if name not in time_like}
    compared = {name: pair for name, pair in compared.items() if pair.judgeable}
    if not compared and not departures(profile, profile.features(), VALUES):
        raise NotApplicable(f"No feature has enough values in both the training and the {side} rows.")
    ranked = sorted(compared.items(), key=lambda item: -item[1].moved)
    faults = [
        Fault(pair.describe(name, side), [name], pair.moved, min_moved, test_rows=pair.surplus_rows())
        for name, pair in ranked
        if pair.moved >= min_moved and pair.is_significant(profile, alpha / 2 / len(compared))
    ]
    shifted = {fault.columns[0] for fault in faults}
    # A column that is now known on other kinds of row has other correlations for that reason alone.
    shifted |= {name for name, *_ in changed_causes(profile, set(), MIN_CAUSE_CHANGE, alpha)}
    for columns, worst in broken_relations(profile, shifted, min_correlation_change, alpha / 2):
        verb = "fits" if len(columns) == 1 else "fit"
        message = (
            f"{' and '.join(columns)} no longer {verb} the rest of the row: the "
            f"correlation of {worst.first} with {worst.second} is {worst.test:.2f} in {side} rows and "
            f"{worst.train:.2f} in training rows."
        )
        faults.append(Fault(message, columns, worst.change, min_correlation_change, kind="relation"))
    summary = f"None of {len(compared)} features shifted significantly, alone or in relation to the others."
    details = {
        "moved": [{"column": name, "share": pair.moved} for name, pair in ranked[:LISTED_COLUMNS]],
        "tell_the_time": sorted(time_like),
    }
    faults = against_history(profile, as_drift(profile, faults), profile.features(), VALUES)
    most = ranked[0][1].moved if ranked else None
    return Outcome(faults, summary + encode(profile).caveat, most, min_moved, details)
