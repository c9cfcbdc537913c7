"""How much less evidence rows give when they come in groups, copies or stretches of time.

A thousand visits by ten patients say little more than ten visits do. A test is first made as if rows were
independent, which is cheap. One that rejects is made again on counts shrunk by the design effect.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri, stdtr

from ....data.profile import Profile, shared

STRETCHES = 32
"""How many stretches the training period is cut into."""

Scores = NDArray[np.floating] | NDArray[np.bool_]
Labels = NDArray[np.intp]
Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Inflation:
    factor: float = 1.0
    """How many rows count as one independent row."""
    freedom: float = np.inf
    """The degrees of freedom with which `factor` is known."""

    def soften(self, chance: float) -> float:
        """A two-sided chance from the normal curve, moved to Student's."""
        return chance if self.freedom == np.inf else float(2 * stdtr(self.freedom, ndtri(min(chance, 1) / 2)))


@dataclass(frozen=True)
class Clusters:
    train: Labels
    test: Labels
    in_order: bool = False
    """True for stretches of time."""


def inflation(profile: Profile, train: Scores, test: Scores) -> Inflation:
    """The design effect on the difference between the sides' mean scores. Rows that score NaN are unused."""
    found = [_inflation(clusters, train.astype(float), test.astype(float)) for clusters in _clusters(profile)]
    return max(found, key=lambda one: one.factor, default=Inflation())


def _inflation(clusters: Clusters, train: Floats, test: Floats) -> Inflation:
    """From the intraclass correlation, estimated by one-way analysis of variance within each side.

    Stretches of time are compared only with their neighbours, and only in the training period: a trend, a
    season or an outage in the test period is the news, and not the usual wobble.
    """
    sides = [_Means.of(clusters.train, train), _Means.of(clusters.test, test)]
    if not all(len(side.sizes) for side in sides):
        return Inflation()
    teachers = sides[:1] if clusters.in_order else sides
    freedom = sum(len(side.sizes) - 1 for side in teachers)
    spare = sum(side.rows - len(side.sizes) for side in teachers)
    if not freedom or not spare:
        return Inflation()
    between = (
        sum(side.between_neighbours if clusters.in_order else side.between for side in teachers) / freedom
    )
    within = sum(side.total - side.between for side in teachers) / spare
    if between <= max(within, 1e-12):
        return Inflation()
    usual_size = sum(side.rows - side.crowding for side in teachers) / freedom
    likeness = (between - within) / (between + (usual_size - 1) * within)
    crowding = sum(side.crowding / side.rows for side in sides) / sum(1 / side.rows for side in sides)
    excess = likeness * (crowding - 1)
    return Inflation(1 + excess, freedom * (1 + 1 / excess) ** 2) if excess > 0 else Inflation()


@dataclass(frozen=True)
class _Means:
    """One side's clusters. `total`, `between` and `between_neighbours` are sums of squares."""

    sizes: Floats
    means: Floats
    total: float

    @classmethod
    def of(cls, labels: Labels, scores: Floats) -> "_Means":
        used = ~np.isnan(scores)
        centred = scores[used] - (scores[used].mean() if used.any() else 0)
        sizes, sums = np.bincount(labels[used]).astype(float), np.bincount(labels[used], centred)
        return cls(sizes[sizes > 0], sums[sizes > 0] / sizes[sizes > 0], float(centred @ centred))

    @property
    def rows(self) -> float:
        return float(self.sizes.sum())

    @property
    def crowding(self) -> float:
        """The size of the average row's cluster."""
        return float(self.sizes @ self.sizes) / self.rows

    @property
    def between(self) -> float:
        return float(self.sizes @ self.means**2)

    @property
    def between_neighbours(self) -> float:
        return float((np.diff(self.means) ** 2 / (1 / self.sizes[1:] + 1 / self.sizes[:-1])).sum())


@shared
def _clusters(profile: Profile) -> list[Clusters]:
    split, study, found = profile.split, profile.study, []
    if study.group:
        found.append(Clusters(split.train.units, split.test.units))
    elif not profile.is_batch:
        record = split.copies.record
        found.append(Clusters(record[: len(split.train)], record[len(split.train) :]))
    if study.time:
        rows = max(2, len(split.train) // STRETCHES)
        past, future = (_stretches(side[study.time].values, rows) for side in (profile.train, profile.test))
        found.append(Clusters(past, future, in_order=True))
    return found


def _stretches(times: Floats, rows: int) -> Labels:
    """Number the stretches of about `rows` rows each. Rows of one instant stay together."""
    return np.sort(times).searchsorted(times) // rows
