"""Rows whose values are each ordinary but cannot go together."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from ..drift.views import views_of
from ..tables.profile import BINS, Profile
from .tails import detached, stray_negatives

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


@dataclass(frozen=True)
class Clash:
    columns: list[str]
    what: str
    rows: Mask
    """Over the training rows followed by the test rows."""


def clashes(profile: Profile, wrong: Mapping[str, Mask], min_ratio: float, alpha: float) -> Iterator[Clash]:
    """Rows already known to be `wrong` in a column say nothing about its partners."""
    pairs = _related_pairs(profile)
    values = {name: profile.stacked(name) for pair in pairs for name in pair}
    values |= {name: np.where(wrong[name], np.nan, values[name]) for name in wrong.keys() & values.keys()}
    tight = {pair: r for pair, r in pairs.items() if abs(r) >= TIGHT}
    scores = {name: _normal_scores(profile, name, values[name]) for pair in tight for name in pair}
    odd = {
        (a, b): _disagreeing(scores[a] - np.sign(r) * scores[b], min_ratio, alpha / len(tight))
        for (a, b), r in tight.items()
    }
    yield from _blamed(odd)
    for a, b in pairs:
        if profile.schema.kind(a) == "date" or ENDS.sub("", a.lower()) == ENDS.sub("", b.lower()):
            early, late = (a, b) if np.sum(values[a] < values[b]) > np.sum(values[a] > values[b]) else (b, a)
            lead = values[late] - values[early]
            if (lead < 0).any() and stray_negatives(np.sort(lead[~np.isnan(lead)])):
                yield Clash([early, late], f"{early} is beyond {late}, against their usual order,", lead < 0)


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


def _normal_scores(profile: Profile, name: str, values: NDArray[np.float64]) -> NDArray[np.float64]:
    """NaN for a value so frequent that it has no one rank."""
    ordered = profile.train[name].ordered
    knots, knot = np.unique(ordered[(ndtr(NORMAL_SCORES) * len(ordered)).astype(int)], return_inverse=True)
    ties = np.bincount(knot)
    scores = np.interp(values, knots, np.bincount(knot, NORMAL_SCORES) / ties)
    heaps = [k for k in knots[ties > 2] if profile.train[name].count_between(k, k) > len(ordered) / BINS]
    return np.where(np.isin(values, heaps), np.nan, scores) if heaps else scores


def _disagreeing(differences: NDArray[np.float64], min_ratio: float, alpha: float) -> Mask:
    distances = np.abs(differences)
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
    quarrels = {name: np.sum([rows for pair, rows in odd.items() if name in pair], axis=0) for name in names}
    for name in names:
        partners = [other for pair in odd if name in pair for other in pair if other != name]
        rows = quarrels[name] > np.max([quarrels[other] for other in partners], axis=0)
        if rows.any():
            yield Clash([name], f"{name} is far from what {' and '.join(partners)} imply", rows)
    for (a, b), rows in odd.items():
        if (lone := rows & (quarrels[a] == quarrels[b])).any():
            yield Clash([a, b], f"{a} and {b} go closely together, but contradict each other", lone)
