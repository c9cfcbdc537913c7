"""Whether the test rows of a time split differ no more than the training rows' own periods do."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ....data.arrays import Positions
from ....data.profile import Profile
from ...finding import Fault

PERIODS = 4
"""Each is then about as long as the test rows."""
BINS = 10
LEEWAY = 0.5
MOST_LEEWAY = 0.15
"""The test rows may differ by half as much again as the most unusual period, but by no more than this."""


def as_drift(profile: Profile, faults: Iterable[Fault], *, of_missing: bool = False) -> list[Fault]:
    """`faults`, with those of ordinary drift made notes: the score has already paid for it."""

    def judged(fault: Fault) -> Fault:
        if profile.split.method != "time" or not all(
            _is_usual(profile, n, of_missing) for n in fault.columns
        ):
            return fault
        message = f"{fault.message} The training rows' own periods differ as much."
        return replace(fault, status="note", message=message)

    return list(map(judged, faults))


def _is_usual(profile: Profile, name: str, of_missing: bool) -> bool:
    train, test = _binned(profile, name, of_missing)
    size = max(train.max(), test.max()) + 1
    periods = [
        np.bincount(part, minlength=size) for part in np.array_split(train, PERIODS)
    ]  # Rows are in time order.
    whole = np.sum(periods, axis=0)
    usual = max(_distance(period, whole - period) for period in periods)
    return _distance(np.bincount(test, minlength=size), whole) <= usual + min(LEEWAY * usual, MOST_LEEWAY)


def _binned(profile: Profile, name: str, of_missing: bool) -> list[Positions]:
    sides = profile.train[name], profile.test[name]
    if of_missing:
        return [side.is_missing.astype(np.intp) for side in sides]
    if sides[0].kind == "category":
        known = sides[0].levels.index
        return [np.append(known.get_indexer(side.levels.index) + 2, 0)[side.codes] for side in sides]
    edges = np.unique([sides[0].quantile(share) for share in np.linspace(0, 1, BINS + 1)[1:-1]])
    return [edges.searchsorted(side.values) + edges.searchsorted(side.values, "right") for side in sides]


def _distance(first: Positions, second: Positions) -> float:
    """The total variation distance of two histograms."""
    return float(np.abs(first / (first.sum() or 1) - second / (second.sum() or 1)).sum() / 2)
