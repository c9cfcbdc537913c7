"""Rows whose values are each ordinary but cannot go together."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from ....data.column_profile import BINS, ColumnProfile
from ....data.profile import Columns, Profile
from ..drift.views import views_of
from .tails import Floats, detached, stray_negatives

TIGHT = 0.85
"""The rank correlation from which one column vouches for another."""
ORDERED = 0.5
"""The rank correlation from which two columns are tried for a fixed order, such as start before end."""
MOST_PAIRS = 12
NORMAL_SCORES = np.linspace(-3, 3, 25)
LEAST_DISAGREEMENT = 2.0
"""In normal scores."""
ENDS = re.compile("min|max|low|high|start|end|begin|first|last")
"""Two numbers are taken to have an order only if their names differ in such words alone."""

Mask = NDArray[np.bool_]
Ranges = Mapping[str, tuple[float, float]]


@dataclass(frozen=True)
class Clash:
    columns: list[str]
    what: str
    rows: Mask
    """Over the training rows followed by the test rows."""


def clashes(profile: Profile, believable: Ranges, min_ratio: float, alpha: float) -> Iterator[Clash]:
    """Values beyond their `believable` range are already known to be wrong, and say nothing of a partner."""
    pairs = _related_pairs(profile)
    tight = {pair: r for pair, r in pairs.items() if abs(r) >= TIGHT}
    scales = {name: _Scale.of(profile.train[name]) for pair in tight for name in pair}

    def disagreeing(a: str, b: str, sign: float) -> Mask:
        first, second = scales[a], scales[b]
        apart = _of_pair(profile, believable, (a, b), lambda x, y: np.abs(first(x) - sign * second(y)))
        return _disagreeing(apart, min_ratio, alpha / len(tight))

    yield from _blamed({pair: disagreeing(*pair, np.sign(r)) for pair, r in tight.items()})
    for a, b in pairs:
        if profile.schema.kind(a) == "date" or ENDS.sub("", a.lower()) == ENDS.sub("", b.lower()):
            lead = _of_pair(profile, believable, (b, a), np.subtract)
            early, late, lead = (a, b, lead) if np.sum(lead > 0) > np.sum(lead < 0) else (b, a, -lead)
            if (lead < 0).any() and stray_negatives(np.sort(lead[~np.isnan(lead)])):
                yield Clash([early, late], f"{early} is beyond {late}, against their usual order,", lead < 0)


def _of_pair(
    profile: Profile, believable: Ranges, pair: tuple[str, str], combine: Callable[[Floats, Floats], Floats]
) -> Floats:
    def values(columns: Columns, name: str) -> Floats:
        return np.where(columns[name].outside(*believable[name]), np.nan, columns[name].values)

    return profile.by_rows(list(pair), lambda columns: combine(*(values(columns, name) for name in pair)))


def _related_pairs(profile: Profile) -> dict[tuple[str, str], float]:
    """The most closely related features of one kind, among those with many values."""
    names = {n for n in profile.features("number", "date") if len(profile.train[n].edges) > BINS // 2}
    if len(names) < 2:
        return {}
    views = views_of(profile)
    at = np.flatnonzero(views.showing("rank") & views.of(names))
    found = np.triu(views.train.correlations[np.ix_(at, at)], 1)
    related = np.abs(found) >= ORDERED
    strongest = np.argwhere(related)[np.argsort(-np.abs(found[related]), kind="stable")]
    pairs = [((views.columns[at[i]], views.columns[at[j]]), float(found[i, j])) for i, j in strongest]
    return dict([(pair, r) for pair, r in pairs if len({*map(profile.schema.kind, pair)}) == 1][:MOST_PAIRS])


@dataclass(frozen=True)
class _Scale:
    """Turns values into normal scores; NaN for a value so frequent that it has no one rank."""

    knots: Floats
    scores: Floats
    heaps: list[float]

    @classmethod
    def of(cls, train: ColumnProfile) -> "_Scale":
        at = (ndtr(NORMAL_SCORES) * train.present).astype(int)
        knots, knot = np.unique(train.ordered[at], return_inverse=True)
        ties = np.bincount(knot)
        heaps = [k for k in knots[ties > 2] if train.count_between(k, k) > train.present / BINS]
        return cls(knots, np.bincount(knot, NORMAL_SCORES) / ties, heaps)

    def __call__(self, values: Floats) -> Floats:
        scores = np.interp(values, self.knots, self.scores)
        return np.where(np.isin(values, self.heaps), np.nan, scores) if self.heaps else scores


def _disagreeing(distances: Floats, min_ratio: float, alpha: float) -> Mask:
    far = distances >= LEAST_DISAGREEMENT
    if not far.any():
        return far
    falling = np.sort(distances[distances > 0])[::-1]
    count = detached(falling, len(falling), min_ratio, alpha)
    return far & (distances >= (falling[count - 1] if count else np.inf))


def _blamed(odd: Mapping[tuple[str, str], Mask]) -> Iterator[Clash]:
    """In a row, the column that disagrees with the most partners is at fault; of a lone pair, both are."""
    odd = {pair: rows for pair, rows in odd.items() if rows.any()}
    names = list(dict.fromkeys(name for pair in odd for name in pair))
    quarrels = {n: np.sum([rows for pair, rows in odd.items() if n in pair], 0, np.int8) for n in names}
    for name in names:
        partners = [other for pair in odd if name in pair for other in pair if other != name]
        rows = quarrels[name] > np.max([quarrels[other] for other in partners], axis=0)
        if rows.any():
            yield Clash([name], f"{name} is far from what {' and '.join(partners)} imply", rows)
    for (a, b), rows in odd.items():
        if (lone := rows & (quarrels[a] == quarrels[b])).any():
            yield Clash([a, b], f"{a} and {b} go closely together, but contradict each other", lone)
