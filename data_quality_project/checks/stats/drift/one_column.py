"""Whether one column is distributed alike on both sides.

Both sides are counted into the same bins, so the tests cost the same however many rows there are.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ....data.column_profile import ColumnProfile
from ....data.profile import Profile
from ...wording import percent
from . import two_samples
from .design_effect import design_effect
from .encoding import MIN_ROWS
from .two_samples import Floats, Test


@dataclass(frozen=True)
class Comparison(ABC):
    train: ColumnProfile
    test: ColumnProfile

    @property
    def judgeable(self) -> bool:
        return min(self.train.present, self.test.present) >= MIN_ROWS

    @cached_property
    @abstractmethod
    def counts(self) -> Floats:
        """Side by bin."""

    @cached_property
    def shares(self) -> Floats:
        return self.counts / self.counts.sum(axis=1, keepdims=True)

    @cached_property
    @abstractmethod
    def moved(self) -> float:
        """The effect: the share of rows that would have to move for the sides to agree."""

    @property
    @abstractmethod
    def tests(self) -> list[Test]: ...

    @abstractmethod
    def bins(self, side: ColumnProfile) -> NDArray[np.intp]:
        """Each row's bin. That of a missing value is arbitrary."""

    @abstractmethod
    def describe(self, name: str, side: str) -> str: ...

    def is_significant(self, profile: Profile, alpha: float) -> bool:
        alpha /= len(self.tests)
        for test in self.tests:
            p_value, scores = test(self.counts)
            if p_value <= alpha:
                rows = [np.where(s.is_missing, np.nan, scores[self.bins(s)]) for s in (self.train, self.test)]
                effect = design_effect(profile, *rows)
                if effect.adjust(test(self.counts / effect.factor)[0]) <= alpha:
                    return True
        return False

    def surplus_rows(self) -> NDArray[np.intp]:
        """The test rows in the bins of which the test side has too many."""
        return np.flatnonzero(self._surplus[self.bins(self.test)] & ~self.test.is_missing)

    @property
    def _surplus(self) -> NDArray[np.bool_]:
        return self.shares[1] > self.shares[0]


class NumberComparison(Comparison):
    @cached_property
    def edges(self) -> Floats:
        return np.union1d(self.train.edges, self.test.edges)

    @cached_property
    def counts(self) -> Floats:
        below = [side.ordered.searchsorted(self.edges, "right") for side in (self.train, self.test)]
        return np.diff(below, prepend=0).astype(float)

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
        return [two_samples.mann_whitney, two_samples.mood, two_samples.kolmogorov_smirnov]

    def bins(self, side: ColumnProfile) -> NDArray[np.intp]:
        return self.edges[:-1].searchsorted(side.values)

    @property
    def _surplus(self) -> NDArray[np.bool_]:
        """The range of bins over which Kuiper's distance is reached, which may wrap round the ends."""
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


class LevelComparison(Comparison):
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
        counts = two_samples.pool_rare(self.counts)
        rows, overall = counts.sum(axis=1), counts.sum(axis=0) / counts.sum()
        distance = np.abs(counts[1] / rows[1] - counts[0] / rows[0]).sum() / 2
        noise = np.sqrt(overall * (1 - overall) * (1 / rows).sum() / (2 * np.pi)).sum()
        return float(np.sqrt(max(0, distance**2 - noise**2)))

    @property
    def tests(self) -> list[Test]:
        return [two_samples.chi_squared]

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
    return LevelComparison(train, test) if train.kind == "category" else NumberComparison(train, test)
