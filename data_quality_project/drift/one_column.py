"""Whether one column is distributed alike on both sides.

Both sides are counted into the same bins, so the tests cost the same however many rows there are.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc, kolmogorov, ndtr

from ..tables.profile import ColumnProfile, Profile
from .dependence import inflation
from .rates import Rate, chance_of, percent

FEWEST_ROWS = 10
FEWEST_EXPECTED = 5
"""Levels expected on fewer rows of the smaller side are pooled."""

Floats = NDArray[np.float64]
Test = Callable[[Floats], tuple[float, Floats]]
"""From counts (side by bin) to the chance of so large a difference, and the bins' scores that it compares."""


@dataclass(frozen=True)
class Comparison:
    train: ColumnProfile
    test: ColumnProfile

    @property
    def judgeable(self) -> bool:
        return min(self.train.present, self.test.present) >= FEWEST_ROWS

    @cached_property
    def counts(self) -> Floats:
        raise NotImplementedError

    @cached_property
    def shares(self) -> Floats:
        return self.counts / self.counts.sum(axis=1, keepdims=True)

    @cached_property
    def moved(self) -> float:
        """The effect: the share of rows that would have to move for the sides to agree."""
        raise NotImplementedError

    @property
    def tests(self) -> list[Test]:
        raise NotImplementedError

    def bins(self, side: ColumnProfile) -> NDArray[np.intp]:
        """Each row's bin. That of a gap is arbitrary."""
        raise NotImplementedError

    def describe(self, name: str, side: str) -> str:
        raise NotImplementedError

    def beyond_chance(self, profile: Profile, alpha: float) -> bool:
        alpha /= len(self.tests)
        for test in self.tests:
            chance, scores = test(self.counts)
            if chance <= alpha:
                rows = [np.where(s.gaps, np.nan, scores[self.bins(s)]) for s in (self.train, self.test)]
                inflated = inflation(profile, *rows)
                if inflated.soften(test(self.counts / inflated.factor)[0]) <= alpha:
                    return True
        return False

    def surplus_rows(self) -> NDArray[np.intp]:
        """The test rows in the bins of which the test side has too many."""
        return np.flatnonzero(self._surplus[self.bins(self.test)] & ~self.test.gaps)

    @property
    def _surplus(self) -> NDArray[np.bool_]:
        return self.shares[1] > self.shares[0]


class OfNumbers(Comparison):
    @cached_property
    def edges(self) -> Floats:
        return np.union1d(self.train.edges, self.test.edges)

    @cached_property
    def counts(self) -> Floats:
        below = np.array(
            [s.ordered.searchsorted(self.edges, "right") for s in (self.train, self.test)], float
        )
        below[:, 1:] -= below[:, :-1].copy()
        return below

    @cached_property
    def _lead(self) -> Floats:
        """How far the test side's cumulative share is ahead at each edge."""
        return (self.shares[1] - self.shares[0]).cumsum()

    @cached_property
    def moved(self) -> float:
        """Kuiper's distance: the most by which the shares within one range differ."""
        return float(self._lead.max() - self._lead.min())

    @property
    def tests(self) -> list[Test]:
        return [_place, _spread, _shape]

    def bins(self, side: ColumnProfile) -> NDArray[np.intp]:
        return self.edges[:-1].searchsorted(side.values)

    @property
    def _surplus(self) -> NDArray[np.bool_]:
        trough, peak, at = self._lead.argmin(), self._lead.argmax(), np.arange(len(self.edges))
        return (at > trough) & (at <= peak) if trough < peak else (at > trough) | (at <= peak)

    def describe(self, name: str, side: str) -> str:
        if self.train.kind == "boolean":
            old, new = (percent(s.ordered.mean()) for s in (self.train, self.test))
            return f"{name} is true in {new} of {side} rows and {old} of training rows."
        old, new = (
            "{1} (middle half {0} to {2})".format(*(s.spell(s.quantile(q)) for q in (0.25, 0.5, 0.75)))
            for s in (self.train, self.test)
        )
        what = f"The length of {name}" if self.train.kind == "text" else name
        return (
            f"{what} has median {new} in {side} rows and {old} in training rows; "
            f"{percent(self.moved)} of the rows have moved."
        )


class OfLevels(Comparison):
    @cached_property
    def _by_level(self) -> tuple[NDArray[np.str_], Floats]:
        old, new = self.train.levels.align(self.test.levels, fill_value=0)
        return old.index.to_numpy(), np.array([old, new], float)

    @cached_property
    def counts(self) -> Floats:
        return self._by_level[1]

    @cached_property
    def moved(self) -> float:
        """The total variation distance, less what sampling alone adds to it when levels are many."""
        counts = _pooled(self.counts)
        rows, overall = counts.sum(axis=1), counts.sum(axis=0) / counts.sum()
        distance = np.abs(counts[1] / rows[1] - counts[0] / rows[0]).sum() / 2
        noise = np.sqrt(overall * (1 - overall) * (1 / rows).sum() / (2 * np.pi)).sum()
        return float(np.sqrt(max(0, distance**2 - noise**2)))

    @property
    def tests(self) -> list[Test]:
        return [_all_levels, _one_level]

    def bins(self, side: ColumnProfile) -> NDArray[np.intp]:
        known = self.train.levels.align(self.test.levels)[0].index
        return known.get_indexer(side.levels.index)[side.codes]

    def describe(self, name: str, side: str) -> str:
        level = np.abs(self.shares[1] - self.shares[0]).argmax()
        old, new = map(percent, self.shares[:, level])
        return (
            f"{name} is {self._by_level[0][level]!r} in {new} of {side} rows and {old} of training rows; "
            f"{percent(self.moved)} of the rows have moved."
        )


def compare(profile: Profile, name: str) -> Comparison:
    train, test = profile.train[name], profile.test[name]
    return OfLevels(train, test) if train.kind == "category" else OfNumbers(train, test)


def midranks(counts: Floats) -> Floats:
    """The rank of each bin's rows, from 0 to 1."""
    return (counts.cumsum() - counts / 2) / counts.sum()


def _mean_scores_differ(counts: Floats, scores: Floats) -> tuple[float, Floats]:
    rows, overall = counts.sum(axis=1), counts.sum(axis=0) / counts.sum()
    variance = overall @ (scores - overall @ scores) ** 2 * (1 / rows).sum()
    old, new = counts @ scores / rows
    return (float(2 * ndtr(-abs(new - old) / np.sqrt(variance))) if variance > 1e-18 else 1.0), scores


def _place(counts: Floats) -> tuple[float, Floats]:
    """Mann and Whitney's test."""
    return _mean_scores_differ(counts, midranks(counts.sum(axis=0)))


def _spread(counts: Floats) -> tuple[float, Floats]:
    """Mood's test."""
    return _mean_scores_differ(counts, (midranks(counts.sum(axis=0)) - 0.5) ** 2)


def _shape(counts: Floats) -> tuple[float, Floats]:
    """Kolmogorov and Smirnov's test."""
    rows = counts.sum(axis=1)
    apart = np.abs((counts[1] / rows[1] - counts[0] / rows[0]).cumsum())
    chance = kolmogorov(apart.max() / np.sqrt((1 / rows).sum()))
    return float(chance), (np.arange(len(apart)) <= apart.argmax()).astype(float)


def _pooled(counts: Floats) -> Floats:
    rare = counts.sum(axis=0) * counts.sum(axis=1).min() / counts.sum() < FEWEST_EXPECTED
    pooled = np.column_stack([counts[:, ~rare], counts[:, rare].sum(axis=1)])
    return pooled[:, pooled.any(axis=0)]


def _all_levels(counts: Floats) -> tuple[float, Floats]:
    """Pearson's test, with Yates's correction since the pooled level may still be rare."""
    pooled, rows = _pooled(counts), counts.sum(axis=1)
    expected = np.outer(rows, pooled.sum(axis=0)) / rows.sum()
    statistic = (np.maximum(np.abs(pooled - expected) - 0.5, 0) ** 2 / expected).sum()
    chance = float(chdtrc(pooled.shape[1] - 1, statistic)) if pooled.shape[1] > 1 else 1.0
    return chance, (counts[1] / rows[1] > counts[0] / rows[0]).astype(float)


def _one_level(counts: Floats) -> tuple[float, Floats]:
    """Fisher's test on the level that changed most, corrected for that choice."""
    rows = counts.sum(axis=1)
    level = np.abs(counts[1] / rows[1] - counts[0] / rows[0]).argmax()
    chance = chance_of(*map(Rate, counts[:, level], rows)) * counts.shape[1]
    return min(1.0, chance), (np.arange(counts.shape[1]) == level).astype(float)
