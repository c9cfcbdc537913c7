from ..data.profile import Profile
from .check import Fault, NotApplicable, Outcome, check
from .stats.drift.clock import clock_columns
from .stats.drift.gaps import differently_observed
from .stats.drift.one_column import compare
from .stats.drift.relations import broken_relations
from .stats.drift.views import views_of

LISTED_COLUMNS = 50


@check(
    "split",
    measure="share of rows moved, or change in correlation",
    remedy="Look for a change of unit, source, population or join key. Mend an error at its source. If the "
    "change is real, retrain on rows like the new ones, and expect the score to move as the data does.",
    on_batches=True,
)
def distribution_shift(
    profile: Profile, *, min_moved: float = 0.1, min_correlation_change: float = 0.2, alpha: float = 0.003
) -> Outcome:
    """Guards against test rows that come from somewhere else than the training rows: a column that moved, or
    one whose values sit on the wrong rows. A model knows only the data it has seen.

    Numbers are tested for place, spread and shape, text for length, and categories for their mix; at least
    `min_moved` of the rows must have moved. Relations between columns, the target included, are compared by
    rank correlation, which must change by `min_correlation_change` (less for a very tight relation). `alpha`
    is the chance of a false alarm over all tests. Rows of one group, record or stretch of time count for less
    than independent rows. Under a time order and in batches, columns that merely tell the time are skipped.
    """
    clock, side = clock_columns(profile), profile.test_name
    compared = {name: compare(profile, name) for name in profile.features() if name not in clock}
    compared = {name: pair for name, pair in compared.items() if pair.judgeable}
    if not compared:
        raise NotApplicable(f"No feature has enough values in both the training and the {side} rows.")
    ranked = sorted(compared.items(), key=lambda item: -item[1].moved)
    faults = [
        Fault(pair.describe(name, side), [name], pair.moved, min_moved, test_rows=pair.surplus_rows())
        for name, pair in ranked
        if pair.moved >= min_moved and pair.beyond_chance(profile, alpha / 2 / len(compared))
    ]
    shifted = {fault.columns[0] for fault in faults} | differently_observed(profile, alpha)
    for columns, worst in broken_relations(profile, shifted, min_correlation_change, alpha / 2):
        message = (
            f"{' and '.join(columns)} no longer fit{'s' * (len(columns) == 1)} the rest of the row: the "
            f"correlation of {worst.first} with {worst.second} is {worst.test:.2f} in {side} rows and "
            f"{worst.train:.2f} in training rows."
        )
        faults.append(Fault(message, columns, worst.change, min_correlation_change))
    summary = f"None of {len(compared)} features shifted beyond chance, alone or in relation to the others."
    details = {
        "moved": [{"column": name, "share": pair.moved} for name, pair in ranked[:LISTED_COLUMNS]],
        "tell_the_time": sorted(clock),
    }
    return Outcome(faults, summary + views_of(profile).caveat, ranked[0][1].moved, min_moved, details)
