from ..data.periods.measures import TABLE
from ..data.profile import Profile
from .check import Fault, NotApplicable, Outcome, check
from .stats.drift.departures import MEASURE
from .stats.drift.usual import FEWEST_PERIODS, usual


@check(
    "batch",
    measure=MEASURE,
    remedy="Find out whether the export was cut short or covers another span, and save the whole file under "
    "the same name. If the volume has truly changed, waive the check until it has been learned.",
)
def batch_volume(profile: Profile) -> Outcome:
    """Guards against a batch with far fewer or far more rows than usual, as when an export stops half-way.

    The usual number comes from the source's own periods, if it has a time, and from earlier batches. It
    allows for the weekday, the season and a trend. To state a limit yourself, give a row-count expectation
    `only: batches`.
    """
    if (TABLE, "rows") not in usual(profile).index:
        raise NotApplicable(f"The usual number of rows is known after {FEWEST_PERIODS} batches.")
    rows, expected, excess = usual(profile).loc[TABLE, "rows"]
    message = f"The batch has {rows:,.0f} rows, where about {expected:,.0f} are usual."
    kind = "fewer" if rows < expected else "more"
    return Outcome([Fault(message, [], excess, 1.0, kind=kind)] if excess > 1 else [], message, excess, 1.0)
