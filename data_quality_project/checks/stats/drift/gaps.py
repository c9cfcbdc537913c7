"""What a column's gaps follow: how the rows that lack it differ from those that have it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, ndtri

from ....data.profile import Profile, shared
from .clock import clock_columns
from .dependence import inflation
from .relations import broken_relations
from .views import FEWEST_ROWS, Sample, View, views_of

ASTRAY_CHANGE = 0.2
CAUSE_CHANGE = 0.5
SHARE_CHANGE = 0.1

Floats = NDArray[np.floating]


@dataclass(frozen=True)
class Contrast:
    """Marked rows against the rest, for each mark and each view."""

    difference: Floats
    """In standard deviations of the view; NaN where either set has too few rows."""
    rows: Floats
    """Of the marked rows, then of the rest."""
    variances: Floats

    def strength(self) -> Floats:
        """The difference in standard errors; 0 where it is unknown."""
        return np.nan_to_num(np.abs(self.difference) / np.sqrt((self.variances / self.rows).sum(axis=0)))


def contrast(sample: Sample, marks: list[NDArray[np.bool_]], fewest: int = FEWEST_ROWS) -> Contrast:
    """`marks` each cover the rows of the sample."""
    marked = np.array(marks, np.float32).reshape(-1, len(sample.rows))

    def totals(matrix: Floats) -> Floats:
        within = marked @ matrix.T
        return np.array([within, matrix.sum(axis=1) - within])

    rows = totals(sample.known)
    enough, rows = (rows >= fewest).all(axis=0), rows.clip(1)
    means = totals(sample.values) / rows
    variances = (totals(sample.squares) / rows - means**2).clip(1)
    return Contrast(np.where(enough, means[0] - means[1], np.nan), rows, variances)


@shared
def _testable(profile: Profile) -> list[str]:
    """The features with enough gaps and enough values in the training rows to compare the two."""
    return [
        n
        for n in profile.features()
        if min(profile.train[n].missing, profile.train[n].present) >= FEWEST_ROWS
    ]


def _gap_contrast(profile: Profile, sample: Sample) -> Contrast:
    names = _testable(profile)
    found = contrast(sample, [sample.columns[name].is_missing for name in names])
    found.difference[np.array(names, object)[:, None] == views_of(profile).columns] = np.nan
    return found


@shared
def _in_training(profile: Profile) -> Contrast:
    return _gap_contrast(profile, views_of(profile).train)


def _critical(alpha: float, differences: Floats) -> float:
    return float(-ndtri(alpha / 2 / max(1, np.isfinite(differences).sum())))


def gap_causes(profile: Profile, min_effect: float, alpha: float) -> dict[str, list[View]]:
    """For each testable column, the views that its training gaps follow: one a column, strongest first."""
    views, found = views_of(profile), _in_training(profile)
    strength = found.strength()
    follows = (strength >= _critical(alpha, found.difference)) & (np.abs(found.difference) >= min_effect)
    causes, names = {}, _testable(profile)
    for i in np.flatnonzero(np.isfinite(found.difference).any(axis=1)):
        by_column: dict[str, View] = {}
        for j in sorted(np.flatnonzero(follows[i]), key=lambda j: -strength[i, j]):
            by_column.setdefault(views.names[j].column, views.names[j])
        causes[names[i]] = list(by_column.values())
    return causes


def changed_causes(
    profile: Profile, blamed: set[str], min_effect: float, alpha: float
) -> Iterator[tuple[str, View, float, float]]:
    """Columns, other than those already `blamed`, whose gaps follow a view differently on the two sides."""
    if not _testable(profile):
        return
    views, blamed = views_of(profile), set(blamed)
    old, new = _in_training(profile), _gap_contrast(profile, views.test)
    change = np.where(views.of(clock_columns(profile)), np.nan, new.difference - old.difference)
    variance = (np.maximum(old.variances, new.variances) * (1 / old.rows + 1 / new.rows)).sum(axis=0)
    strength, critical = np.abs(change) / np.sqrt(variance), _critical(alpha, change)
    suspects = np.argwhere((strength >= critical) & (np.abs(change) >= min_effect))
    if len(suspects):  # a column whose values sit on the wrong rows is itself to blame
        gappy = {_testable(profile)[i] for i, _ in suspects}
        astray = broken_relations(profile, gappy, ASTRAY_CHANGE, alpha)
        blamed.update(name for columns, _ in astray for name in columns)
    # Two columns whose gaps part ways accuse each other, so other evidence is heard first.
    for i, j in sorted(suspects, key=lambda at: (views.names[at[1]].shows == "gaps", -strength[*at])):
        name, view = _testable(profile)[i], views.names[j]
        if name in blamed or view.column in blamed:
            continue
        inflated = inflation(profile, *(_influence(sample, name, j) for sample in (views.train, views.test)))
        if inflated.soften(2 * ndtr(-strength[i, j] / np.sqrt(inflated.factor))) <= 2 * ndtr(-critical):
            blamed.add(name)
            yield name, view, float(old.difference[i, j]), float(new.difference[i, j])


def differently_observed(profile: Profile, alpha: float) -> set[str]:
    """Features whose values are known on other kinds of row than before, which alone changes correlations."""
    shares = {
        n: [side[n].missing / side[n].rows for side in (profile.train, profile.test)]
        for n in profile.features()
    }
    found = {name for name, (old, new) in shares.items() if abs(new - old) >= SHARE_CHANGE}
    return found | {name for name, *_ in changed_causes(profile, found, CAUSE_CHANGE, alpha)}


def _influence(sample: Sample, name: str, view: int) -> NDArray[np.float64]:
    gaps = sample.columns[name].is_missing
    return sample.spread_out((gaps - gaps.mean()) * sample.values[view], sample.known[view] > 0)
