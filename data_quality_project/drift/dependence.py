"""How much less evidence rows give when they come in groups, copies or stretches of time.

A thousand visits by ten patients say little more than ten visits do. A test is first made as if rows were
independent, which is cheap. One that rejects is made again on counts shrunk by the design effect.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import ndtri, stdtr

from ..tables.profile import Profile, shared

STRETCHES = 32
"""How many stretches the training period is cut into."""

Scores = NDArray[np.floating] | NDArray[np.bool_]
Labels = NDArray[np.intp]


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
    learn_from_test: bool
    """False for time, where an outage in the test period is the news and not the usual wobble."""


def inflation(profile: Profile, train: Scores, test: Scores) -> Inflation:
    """The design effect on the difference between the sides' mean scores. Rows that score NaN are unused."""
    found = [_inflation(clusters, train.astype(float), test.astype(float)) for clusters in _clusters(profile)]
    return max(found, key=lambda one: one.factor, default=Inflation())


def _inflation(clusters: Clusters, train: NDArray[np.float64], test: NDArray[np.float64]) -> Inflation:
    """From the intraclass correlation, estimated by one-way analysis of variance within each side."""
    sides = [_sums(clusters.train, train), _sums(clusters.test, test)]
    if not all(len(sizes) for sizes, _, _ in sides):
        return Inflation()
    teachers = sides if clusters.learn_from_test else sides[:1]
    freedom = sum(len(sizes) - 1 for sizes, _, _ in teachers)
    spare = sum(sizes.sum() - len(sizes) for sizes, _, _ in teachers)
    if not freedom or not spare:
        return Inflation()
    between = sum(squares for _, squares, _ in teachers) / freedom
    within = sum(total - squares for _, squares, total in teachers) / spare
    if between <= max(within, 1e-12):
        return Inflation()
    usual_size = sum(sizes.sum() - sizes @ sizes / sizes.sum() for sizes, _, _ in teachers) / freedom
    likeness = (between - within) / (between + (usual_size - 1) * within)
    independent = sum(1 / sizes.sum() for sizes, _, _ in sides)
    clustered = sum(sizes @ sizes / sizes.sum() ** 2 for sizes, _, _ in sides)
    excess = likeness * (clustered / independent - 1)
    return Inflation(1 + excess, freedom * (1 + 1 / excess) ** 2) if excess > 0 else Inflation()


def _sums(labels: Labels, scores: NDArray[np.float64]) -> tuple[NDArray[np.float64], float, float]:
    """The clusters' sizes, the sum of squares between them, and the total sum of squares."""
    used = ~np.isnan(scores)
    centred = scores[used] - (scores[used].mean() if used.any() else 0)
    sizes, sums = np.bincount(labels[used]), np.bincount(labels[used], centred)
    held = sizes > 0
    return sizes[held].astype(float), float((sums[held] ** 2 / sizes[held]).sum()), float(centred @ centred)


@shared
def _clusters(profile: Profile) -> list[Clusters]:
    split, study, found = profile.split, profile.study, []
    if study.group:
        found.append(Clusters(split.train.units, split.test.units, learn_from_test=True))
    elif not profile.is_batch:
        record = pd.factorize(split.copies.record)[0]
        found.append(Clusters(record[: len(split.train)], record[len(split.train) :], learn_from_test=True))
    if study.time:
        rows = max(2, len(split.train) // STRETCHES)
        past, future = (_stretches(side[study.time].values, rows) for side in (profile.train, profile.test))
        found.append(Clusters(past, future, learn_from_test=False))
    return found


def _stretches(times: NDArray[np.float64], rows: int) -> Labels:
    """Number the stretches of about `rows` rows each. Rows of one instant stay together."""
    return np.sort(times).searchsorted(times) // rows
