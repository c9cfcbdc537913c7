"""Telling zeros that stand for a missing value from zeros that are real.

Real zeros have a reason that shows elsewhere in the row: no garage, no garage area. Zeros written for
"unknown" fall on rows like any other.
"""

import numpy as np

from ....data.column_profile import ColumnProfile
from ....data.profile import Profile, sampled_columns
from ..drift.encoding import encode
from ..drift.missing_causes import contrast
from .codes import MIN_CODE_ROWS
from .tails import CLEAR_OF_ZERO, starts_abruptly

FAR_IQRS = 2.5
"""Zero is out of a column's reach if it lies this many interquartile ranges below the median."""
EXPLAINING_EFFECT = 2.0
"""Even such zeros are real if their rows differ by this many standard deviations in another column."""
MIN_EFFECT = 0.6
"""In standard deviations: how much rows with low values must differ for zeros to be compared with them."""
NEAR_ZERO = 0.1
"""A column whose low values are under this part of its median dwindles to zero."""
NEARLY_ALL = 0.95
MIN_Z = 4.0
"""In standard errors. It is high because every other column is tried."""


def zeros_look_missing(profile: Profile, name: str) -> bool:
    """For a column whose lowest training value is a spike of zeros."""
    train, encoding = profile.train[name], encode(profile)
    names = list(dict.fromkeys([name, *profile.features("number", "boolean")]))
    sample = sampled_columns(profile.split.train, encoding.train.rows, names)
    values = sample.pop(name).values
    positive = train.ordered[train.count_between(0, 0) :]
    lowest, lower, median, upper = positive[(np.array([0.01, 0.25, 0.5, 0.75]) * len(positive)).astype(int)]
    # How the rows with a zero, and the rows with a low value, differ from the rest in the other columns.
    found = contrast(encoding.train, [values == 0, (values > 0) & (values <= lower)], MIN_CODE_ROWS)
    zeros = {other: column.values == 0 for other, column in sample.items()}
    if any((same == (values == 0)).all() for same in zeros.values()):  # No calls, no minutes.
        return False
    # Another column that was not measured in many of these rows explains nothing.
    unmeasured = [other for other, same in zeros.items() if same.any() and _starts_far(profile.train[other])]
    measured = (column.values for other, column in sample.items() if other not in unmeasured)
    if any(_marks(values == 0, other) for other in measured):
        return False
    others = ~np.isin(encoding.columns, [name, *unmeasured])
    zero_effect, low_effect = np.nan_to_num(found.difference[:, others])
    zero_z, low_z = found.z_scores()[:, others]

    is_clear_of_zero = lowest >= CLEAR_OF_ZERO * median
    if is_clear_of_zero and median >= FAR_IQRS * (upper - lower):
        return not ((np.abs(zero_effect) >= EXPLAINING_EFFECT) & (zero_z >= MIN_Z)).any()
    # Where amounts dwindle to zero, any sign that the zero rows differ is reason to believe them.
    least_effect = MIN_EFFECT if _starts_far(train) and lowest >= NEAR_ZERO * median else 0
    if not others.any() or ((np.abs(zero_effect) >= least_effect) & (zero_z >= MIN_Z)).any():
        return False
    # Nothing explains the zeros. Real amounts would still dwindle towards them.
    first = positive[: len(positive) // 20 + 1]
    if is_clear_of_zero or (starts_abruptly(first) and first[-1] <= 2 * first[0]):
        return True
    # They do dwindle. Real zeros would then resemble the low values, in the column that shows those best.
    best = low_z.argmax()
    low, zero = low_effect[best], zero_effect[best]
    if low_z[best] < MIN_Z or abs(low) < MIN_EFFECT or abs(zero) >= abs(low) / 2:
        return False
    return bool(abs(low - zero) * np.sqrt(found.rows[0, 0, others][best]) >= MIN_Z)


def _starts_far(column: ColumnProfile) -> bool:
    """Whether its lowest value is zero, and the next ones lie many of their own steps above it."""
    positive = column.ordered[column.count_between(0, 0) :]
    return column.ordered[0] == 0 and starts_abruptly(positive[: len(positive) // 20 + 1])


def _marks(rows: np.ndarray, other: np.ndarray) -> bool:
    """Whether nearly all of `rows` share one value of another column, which most other rows lack."""
    shared = other == np.median(other[rows]) if rows.any() else rows
    return bool(shared[rows].sum() > NEARLY_ALL * rows.sum() and shared[~rows].mean() < 1 / 2)
