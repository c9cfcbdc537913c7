"""What is kept of a batch, for later ones to be judged against and for the report to draw."""

from ....data.periods.measures import TABLE
from ....data.periods.past import Past, Period, Trace
from ....data.profile import Profile
from ...finding import Finding
from .usual import usual

MILD = 2.0
"""Up to this excess a change may be a new level, which the forecast follows after a few reports."""
TRACED_COLUMNS = 3
TRACED_PERIODS = 30


def remembered(profile: Profile, findings: list[Finding]) -> Period:
    """A column that is far off is not learned, unless that has been waived."""
    past = profile.past
    assert past is not None
    faults = [fault for finding in findings for fault in finding.issues]
    waived = [name for fault in faults if fault.status == "waived" for name in fault.columns or [TABLE]]
    excess = usual(profile)["excess"].groupby(level=0).max().drop(waived, errors="ignore")
    kept = past.now.dropna().drop(excess.index[excess > MILD], level=0)
    named = dict.fromkeys(
        name for finding in findings if finding.alarms for name in finding.columns or [TABLE]
    )
    update = {
        "measures": {name: own.droplevel(0).to_dict() for name, own in kept.groupby(level=0)},
        "unusual": list(excess.index[excess > 1]),
        "traces": [trace for name in named if (trace := _trace(profile, past, name))][:TRACED_COLUMNS],
    }
    return past.batch.model_copy(update=update)


def _trace(profile: Profile, past: Past, name: str) -> Trace | None:
    """Of the column's most unusual measure or, without a history, the share furthest from the source's."""
    if name not in past.now:
        return None
    if name in usual(profile).index:
        measure = usual(profile).loc[name, "excess"].idxmax()
        earlier = past.before[name, measure].dropna().tail(TRACED_PERIODS).tolist()
    else:
        changes = (past.now[name] - past.source[name]).filter(["missing", "zeros", "moved", "repeats"]).abs()
        measure = changes.fillna(0).idxmax()
        earlier = [past.source[name, measure]]
    return Trace(column=name, measure=measure, values=[*earlier, past.now[name, measure]])
