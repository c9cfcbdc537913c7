"""What a column's missing values depend on: how the rows that lack it differ from those that have it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from ....data.profile import Profile, shared
from .design_effect import design_effect
from .encoding import MIN_ROWS, EncodedSide, Variable, encode
from .relations import broken_relations
from .time_like import time_like_columns

MIN_CORRELATION_CHANGE = 0.2
"""The default of `distribution_shift`, whose faults `missingness_shift` does not report again."""
MIN_CAUSE_CHANGE = 0.5
"""The default of `missingness_shift`, whose faults `distribution_shift` does not report again."""

Floats = NDArray[np.floating]


@dataclass(frozen=True)
class Contrast:
    """Marked rows against the rest, for each mark and each variable."""

    difference: Floats
    """In standard deviations of the variable; NaN where either set has too few rows."""
    rows: Floats
    """Of the marked rows, then of the rest."""
    variances: Floats

    def z_scores(self) -> Floats:
        """The size of the difference in standard errors; 0 where it is unknown."""
        return np.nan_to_num(np.abs(self.difference) / np.sqrt((self.variances / self.rows).sum(axis=0)))


def contrast(side: EncodedSide, marks: list[NDArray[np.bool_]], min_rows: int = MIN_ROWS) -> Contrast:
    """Welch's test by matrix products, since SciPy's would read the rows once for each pair."""
    marked = np.array(marks, np.float32).reshape(-1, len(side.rows))

    def totals(matrix: Floats) -> Floats:
        within = marked @ matrix.T
        return np.array([within, matrix.sum(axis=1) - within])

    rows = totals(side.known)
    enough = (rows >= min_rows).all(axis=0)
    rows = rows.clip(1)
    means = totals(side.values) / rows
    # No less than the pooled variance, or a few rows that happen to agree would look certain.
    variances = (totals(side.squares) / rows - means**2).clip(1)
    return Contrast(np.where(enough, means[0] - means[1], np.nan), rows, variances)


def missing_causes(profile: Profile, min_effect: float, alpha: float) -> dict[str, list[Variable]]:
    """What each testable column's missing training values depend on: a variable a column, strongest first."""
    variables, names, found = encode(profile).variables, _testable(profile), _training_contrast(profile)
    z, tested = found.z_scores(), np.isfinite(found.difference)
    depends = (2 * ndtr(-z) <= alpha / max(1, int(tested.sum()))) & (np.abs(found.difference) >= min_effect)
    causes = {}
    for i in np.flatnonzero(tested.any(axis=1)):
        by_column: dict[str, Variable] = {}
        for j in sorted(np.flatnonzero(depends[i]), key=lambda j: -z[i, j]):
            by_column.setdefault(variables[j].column, variables[j])
        causes[names[i]] = list(by_column.values())
    return causes


def changed_causes(
    profile: Profile, blamed: set[str], min_change: float, alpha: float
) -> Iterator[tuple[str, Variable, float, float]]:
    """Columns, besides those already `blamed`, whose missing values depend on a variable otherwise than
    in training. Each comes with that variable, and its contrast in the training and in the test rows.
    """
    if not (names := _testable(profile)):
        return
    encoding, blamed = encode(profile), set(blamed)
    old, new = _training_contrast(profile), _missing_contrast(profile, encoding.test)
    change = np.abs(new.difference - old.difference)
    change[:, encoding.of_columns(time_like_columns(profile))] = np.nan
    z = change / np.sqrt(
        (np.maximum(old.variances, new.variances) * (1 / old.rows + 1 / new.rows)).sum(axis=0)
    )
    pair_alpha = alpha / max(1, int(np.isfinite(change).sum()))
    suspects = np.argwhere((2 * ndtr(-z) <= pair_alpha) & (change >= min_change))
    if not len(suspects):
        return
    # If the other column's values sit on the wrong rows, the fault is that column's.
    for columns, _ in broken_relations(
        profile, {names[i] for i, _ in suspects}, MIN_CORRELATION_CHANGE, alpha
    ):
        blamed.update(columns)
    for i, j in sorted(suspects, key=lambda at: -z[*at]):
        name, variable = names[i], encoding.variables[j]
        if name in blamed or variable.column in blamed:
            continue
        effect = design_effect(
            profile, *(_influence(side, name, int(j)) for side in (encoding.train, encoding.test))
        )
        if effect.p_value(z[i, j]) <= pair_alpha:
            blamed.add(name)
            yield name, variable, float(old.difference[i, j]), float(new.difference[i, j])


@shared
def _testable(profile: Profile) -> list[str]:
    """The features with enough missing and enough known training values to compare the two."""
    train = profile.train
    return [name for name in profile.features() if min(train[name].missing, train[name].present) >= MIN_ROWS]


@shared
def _training_contrast(profile: Profile) -> Contrast:
    return _missing_contrast(profile, encode(profile).train)


def _missing_contrast(profile: Profile, side: EncodedSide) -> Contrast:
    names = _testable(profile)
    found = contrast(side, [side.columns[name].is_missing for name in names])
    found.difference[np.array(names, object)[:, None] == encode(profile).columns] = np.nan  # not with itself
    return found


def _influence(side: EncodedSide, name: str, variable: int) -> NDArray[np.float64]:
    """What each row adds to the contrast."""
    missing = side.columns[name].is_missing
    return side.on_all_rows((missing - missing.mean()) * side.values[variable], side.known[variable] > 0)
