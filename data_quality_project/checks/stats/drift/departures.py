"""A batch always differs from the training rows. Its faults are where it differs more than periods do."""

from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np
from scipy.stats import binom

from ....data.periods.measures import QUANTILES
from ....data.profile import Profile
from ...finding import Fault
from ...wording import percent
from .usual import FEWEST_PERIODS, LEEWAY, usual

MEASURE = "distance from what is usual, where ordinary periods stay under 1"
VALUES = ("zeros", "commonest", "moved", "relation", *QUANTILES)
"""The measures of a column's distribution."""
MOST_MOVED = 0.5
"""Without periods of the source to go by, batches that differ this much never become ordinary."""
AS_FREQUENT = 3
ALPHA = 0.001
"""A batch has no more of something than the training rows unless it significantly exceeds that multiple."""
_SAYS = {
    "missing": "is missing in {} of the rows",
    "new": "has a new level in {} of the rows",
    "zeros": "is zero in {} of the rows",
    "commonest": "has one and the same value in {} of the rows",
    "moved": "is unlike the training rows in {} of its mix",
    "relation": "has a correlation of {} with the column that it is closest to",
    "low": "has a tenth of its values up to {}",
    "median": "has the median {}",
    "high": "has a tenth of its values from {} up",
}


def departures(profile: Profile, names: Collection[str], measures: Collection[str]) -> dict[str, Fault]:
    """For each of the columns that is unusual in one of `measures`, the most unusual."""
    found: dict[str, Fault] = {}
    judged = usual(profile).query("excess > 1").sort_values("excess", ascending=False)
    for (name, measure), value, expected, excess in judged.itertuples():
        if name in names and measure in measures and name not in found:
            spell = profile.train[name].spell if measure in QUANTILES else percent
            now, then = (f"{x:.2f}" if measure == "relation" else spell(x) for x in (value, expected))
            message = f"{name} {_SAYS[measure].format(now)}, where about {then} is usual."
            found[name] = Fault(message, [name], excess, 1.0, kind="unusual", measure=MEASURE, restates=True)
    return found


def against_history(
    profile: Profile, faults: Iterable[Fault], names: Collection[str], measures: Collection[str]
) -> list[Fault]:
    """`faults`, which compare with the training rows, as the earlier periods would have them."""
    unusual, judged = departures(profile, names, measures), []
    for fault in faults:
        if own := next((unusual.pop(name) for name in fault.columns if name in unusual), None):
            fault = replace(fault, message=f"{fault.message} {own.message}", restates=True)
        elif all(_varies(profile, name, measures) for name in fault.columns):
            fault = as_usual(fault)
        judged.append(fault)
    return [*judged, *unusual.values()]


def as_usual(fault: Fault) -> Fault:
    return replace(fault, status="note", message=f"{fault.message} Ordinary periods differ as much.")


def is_timed(profile: Profile) -> bool:
    """Whether this is a batch that the source's own periods can judge."""
    return bool(profile.past and profile.past.is_timed and len(usual(profile)))


def is_known(profile: Profile, name: str, marked: np.ndarray) -> bool:
    """Whether a batch's `marked` rows are no news, as the training rows, which come first, have such too."""
    train, batch = np.split(marked, [len(profile.split.train)])
    if not (profile.is_batch and train.any()):
        return False
    if is_timed(profile):
        return not departures(profile, [name], VALUES)
    return bool(binom.sf(batch.sum() - 1, len(batch), min(1, AS_FREQUENT * train.mean())) > ALPHA)


def _varies(profile: Profile, name: str, measures: Collection[str]) -> bool:
    """Whether the earlier periods show that this column does differ from the training rows at times."""
    if not (past := profile.past):
        return False
    if past.is_timed:
        keys = [(name, measure) for measure in measures if (name, measure) in usual(profile).index]
        return bool(past.before[keys].where(past.ordinary[keys]).abs().max(axis=None) > 0) if keys else False
    if "moved" not in measures or (name, "moved") not in past.now:
        return False
    earlier = past.before[name, "moved"].dropna()
    return len(earlier) >= FEWEST_PERIODS and past.now[name, "moved"] <= min(
        MOST_MOVED, LEEWAY * earlier.quantile(0.75, "lower")
    )
