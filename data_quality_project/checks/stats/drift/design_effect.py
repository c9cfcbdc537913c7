"""How much less evidence rows give when they come in groups, copies or periods of time.

A thousand visits by ten patients say little more than ten visits do. A test is first made as if rows were
independent, which is cheap. One that rejects is made again on counts divided by the design effect.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, ndtri, stdtr

from ....data.profile import Profile, shared
from ....data.splitting.by_time import instants

PERIODS = 32
"""The training rows are cut into this many periods: enough to see how much one differs from the next."""

Scores = NDArray[np.floating] | NDArray[np.bool_]
Labels = NDArray[np.intp]
Floats = NDArray[np.float64]


@dataclass(frozen=True)
class DesignEffect:
    factor: float = 1.0
    """How many rows count as one independent row."""
    degrees_of_freedom: float = np.inf
    """Few clusters leave `factor` itself uncertain."""

    def adjust(self, p_value: float) -> float:
        """Allows for that uncertainty, by moving a two-sided p-value from the normal curve to Student's."""
        if self.degrees_of_freedom == np.inf:
            return p_value
        return float(2 * stdtr(self.degrees_of_freedom, ndtri(min(p_value, 1) / 2)))

    def p_value(self, z: float) -> float:
        """Of a z-score that was computed as if the rows were independent."""
        return self.adjust(2 * ndtr(-z / np.sqrt(self.factor)))


@dataclass(frozen=True)
class _Clustering:
    """Each row's cluster."""

    train: Labels
    test: Labels
    is_time: bool = False


def design_effect(profile: Profile, train: Scores, test: Scores) -> DesignEffect:
    """For the difference between the sides' mean scores. Rows that score NaN are left out."""
    found = [_estimate(one, train.astype(float), test.astype(float)) for one in _clusterings(profile)]
    return max(found, key=lambda effect: effect.factor, default=DesignEffect())


def _estimate(clustering: _Clustering, train: Floats, test: Floats) -> DesignEffect:
    """From the intraclass correlation, estimated by one-way analysis of variance within each side."""
    sides = [_Anova.of(clustering.train, train), _Anova.of(clustering.test, test)]
    if not all(len(side.sizes) for side in sides):
        return DesignEffect()
    if clustering.is_time:
        # A trend, or an outage in the test period, is the change being sought and must not pass for noise.
        # So only training periods count, and each is compared only with the next.
        used, between = sides[:1], sides[0].between_neighbours
    else:
        used, between = sides, sum(side.between for side in sides)
    between_df = sum(len(side.sizes) - 1 for side in used)
    within_df = sum(side.rows - len(side.sizes) for side in used)
    if not between_df or not within_df:
        return DesignEffect()
    between /= between_df
    within = sum(side.total - side.between for side in used) / within_df
    if between <= max(within, 1e-12):
        return DesignEffect()
    usual_size = sum(side.rows - side.mean_size for side in used) / between_df
    correlation = (between - within) / (between + (usual_size - 1) * within)
    mean_size = sum(side.mean_size / side.rows for side in sides) / sum(1 / side.rows for side in sides)
    excess = correlation * (mean_size - 1)
    if excess <= 0:
        return DesignEffect()
    return DesignEffect(1 + excess, between_df * (1 + 1 / excess) ** 2)  # Satterthwaite's approximation


@dataclass(frozen=True)
class _Anova:
    """One side's clusters. `total`, `between` and `between_neighbours` are sums of squares."""

    sizes: Floats
    means: Floats
    total: float

    @classmethod
    def of(cls, labels: Labels, scores: Floats) -> _Anova:
        used = ~np.isnan(scores)
        centred = scores[used] - (scores[used].mean() if used.any() else 0)
        sizes, sums = np.bincount(labels[used]).astype(float), np.bincount(labels[used], centred)
        return cls(sizes[sizes > 0], sums[sizes > 0] / sizes[sizes > 0], float(centred @ centred))

    @property
    def rows(self) -> float:
        return float(self.sizes.sum())

    @property
    def mean_size(self) -> float:
        """The size of the average row's cluster."""
        return float(self.sizes @ self.sizes) / self.rows

    @property
    def between(self) -> float:
        return float(self.sizes @ self.means**2)

    @property
    def between_neighbours(self) -> float:
        return float((np.diff(self.means) ** 2 / (1 / self.sizes[1:] + 1 / self.sizes[:-1])).sum())


@shared
def _clusterings(profile: Profile) -> list[_Clustering]:
    split, study, found = profile.split, profile.study, []
    if study.is_grouped:
        found.append(_Clustering(split.train.units, split.test.units))
    elif not profile.is_batch:
        record = split.copies.record
        found.append(_Clustering(record[: len(split.train)], record[len(split.train) :]))
    if study.is_ordered:
        rows = max(2, len(split.train) // PERIODS)
        past, future = (_periods(instants(side.frame, study), rows) for side in (split.train, split.test))
        found.append(_Clustering(past, future, is_time=True))
    return found


def _periods(times: Floats, rows: int) -> Labels:
    """Number the periods of about `rows` rows each. Rows of one instant stay together."""
    return np.sort(times).searchsorted(times) // rows
