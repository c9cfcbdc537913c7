"""Rows whose values are each ordinary but cannot go together."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from ....data.column_profile import BINS, ColumnProfile
from ....data.profile import Columns, Profile
from ..drift.encoding import encode
from .tails import Floats, count_detached, count_wrong_sign

TIGHT = 0.85
"""From this rank correlation, one column says what another should be."""
RELATED = 0.5
"""From this rank correlation, two dates are tried for a fixed order, such as start before end."""
MAX_PAIRS = 12
"""Only the most correlated pairs are searched, since each search reads every row."""
MIN_DISAGREEMENT = 2.0
"""In normal scores: less is the difference between a typical value and a merely high one."""

Mask = NDArray[np.bool_]
Pair = tuple[str, str]
Ranges = Mapping[str, tuple[float, float]]


@dataclass(frozen=True)
class Contradiction:
    columns: list[str]
    what: str
    rows: Mask
    """Over the training rows followed by the test rows."""


def contradictions(
    profile: Profile, plausible: Ranges, min_ratio: float, alpha: float
) -> Iterator[Contradiction]:
    """Values beyond their `plausible` range are already reported, and are left out."""

    def by_rows(pair: Pair, combine: Callable[[Floats, Floats], Floats]) -> Floats:
        def values(columns: Columns, name: str) -> Floats:
            return np.where(columns[name].outside(*plausible[name]), np.nan, columns[name].values)

        return profile.by_rows(list(pair), lambda columns: combine(*(values(columns, name) for name in pair)))

    def disagreeing(pair: Pair, sign: float) -> Mask:
        first, second = (_normal_scores(profile.train[name]) for name in pair)
        distances = by_rows(pair, lambda x, y: np.abs(first(x) - sign * second(y)))
        return _detached_rows(distances, min_ratio, alpha / len(tight))

    pairs = _related_pairs(profile)
    tight = [pair for pair in pairs if abs(pairs[pair]) >= TIGHT]
    yield from _blame({pair: disagreeing(pair, np.sign(pairs[pair])) for pair in tight})
    for early, late in pairs:
        if profile.schema.kind(early) == "date":
            days = by_rows((late, early), np.subtract)
            if np.sum(days > 0) <= np.sum(days < 0):
                early, late, days = late, early, -days
            if (days < 0).any() and count_wrong_sign(np.sort(days[~np.isnan(days)])):
                what = f"{early} is after {late}, against their usual order,"
                yield Contradiction([early, late], what, days < 0)


def _related_pairs(profile: Profile) -> dict[Pair, float]:
    """The most correlated features of one kind, among those with many values."""
    names = {n for n in profile.features("number", "date") if len(profile.train[n].edges) > BINS // 2}
    if len(names) < 2:
        return {}
    encoding = encode(profile)
    at = np.flatnonzero(encoding.of_kind("rank") & encoding.of_columns(names))
    columns = encoding.columns[at]
    is_date = np.array([profile.schema.kind(name) == "date" for name in columns], bool)
    found = np.triu(encoding.train.correlations[np.ix_(at, at)], 1)
    related = (np.abs(found) >= RELATED) & (is_date[:, None] == is_date)
    strongest = np.argwhere(related)[np.argsort(-np.abs(found[related]), kind="stable")[:MAX_PAIRS]]
    return {(columns[i], columns[j]): float(found[i, j]) for i, j in strongest}


def _normal_scores(train: ColumnProfile) -> Callable[[Floats], Floats]:
    """Maps values to the normal quantile of their training rank, so that two columns can be compared."""
    scores = np.linspace(-3, 3, 25)
    knots, knot = np.unique(train.ordered[(ndtr(scores) * train.present).astype(int)], return_inverse=True)
    mean_scores = np.bincount(knot, scores) / np.bincount(knot)
    return lambda values: np.interp(values, knots, mean_scores)


def _detached_rows(distances: Floats, min_ratio: float, alpha: float) -> Mask:
    far = distances >= MIN_DISAGREEMENT
    if not far.any():
        return far
    falling = np.sort(distances[distances > 0])[::-1]
    count = count_detached(falling, len(falling), min_ratio, alpha)
    return far & (distances >= (falling[count - 1] if count else np.inf))


def _blame(disagreeing: Mapping[Pair, Mask]) -> Iterator[Contradiction]:
    """In a row, the column that disagrees with the most others is at fault; of a lone pair, both are."""
    pairs = {pair: rows for pair, rows in disagreeing.items() if rows.any()}
    names = list(dict.fromkeys(name for pair in pairs for name in pair))
    counts = {n: np.sum([rows for pair, rows in pairs.items() if n in pair], 0, np.int8) for n in names}
    for name in names:
        partners = [other for pair in pairs if name in pair for other in pair if other != name]
        rows = counts[name] > np.max([counts[other] for other in partners], axis=0)
        if rows.any():
            yield Contradiction([name], f"{name} is far from what {' and '.join(partners)} imply", rows)
    for (a, b), rows in pairs.items():
        if (tied := rows & (counts[a] == counts[b])).any():
            yield Contradiction([a, b], f"{a} and {b} go closely together, but contradict each other", tied)
