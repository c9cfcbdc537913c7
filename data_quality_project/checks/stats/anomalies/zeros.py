"""Telling zeros that stand for a missing value from zeros that are real.

Real zeros have a reason that shows elsewhere in the row: no garage, no garage area. Zeros written for
"unknown" fall on rows like any other.
"""

import numpy as np

from ....data.profile import Profile, sampled_columns
from ..drift.gaps import contrast
from ..drift.views import views_of
from .tails import APART, APART_STEPS, Floats

FEWEST_ZEROS = 3
FAR_SPREADS = 2.5
"""Zero is out of reach if it stands apart and lies this many interquartile ranges below the median."""
EXPLAINED = 2.0
"""Rows this many standard deviations from the rest in another column are a kind of their own."""
TELLING = 0.6
"""In standard deviations: how much the rows with low values must differ in another column."""
CLEARLY = 4.0
"""In standard errors."""
ABRUPT = 0.05
"""A column starts abruptly if this share of its values are no more than twice the least."""


def zeros_look_missing(profile: Profile, name: str) -> bool:
    """For a column whose training values start with a heap of zeros."""
    train, views = profile.train[name], views_of(profile)
    values = sampled_columns(profile.split.train, views.train.rows, [name])[name].values
    others = views.columns != name
    positive = train.ordered[train.count_between(0, 0) :]
    lowest, lower, median, upper = positive[(np.array([0.01, 0.25, 0.5, 0.75]) * len(positive)).astype(int)]
    found = contrast(views.train, [values == 0, (values > 0) & (values <= lower)], FEWEST_ZEROS)
    of_zeros, of_low = np.nan_to_num(found.difference[:, others])
    zero_strength, low_strength = found.strength()[:, others]
    apart = lowest >= APART * median
    if apart and median >= FAR_SPREADS * (upper - lower):
        return not ((np.abs(of_zeros) >= EXPLAINED) & (zero_strength >= CLEARLY)).any()
    if (zero_strength >= CLEARLY).any() or not low_strength.size:
        return False
    if apart or _starts_abruptly(positive):
        return True
    # Real zeros would look at least as unusual as the low values do, on the column that shows those best.
    best = low_strength.argmax()
    shortfall = abs(of_low[best]) - of_zeros[best] * np.sign(of_low[best])
    clear = low_strength[best] >= CLEARLY and shortfall * np.sqrt(found.rows[0, 0, others][best]) >= CLEARLY
    return bool(clear and abs(of_low[best]) >= TELLING and abs(of_zeros[best]) < abs(of_low[best]) / 2)


def _starts_abruptly(positive: Floats) -> bool:
    """Whether finely measured values leave a stretch above zero empty, where real amounts would dwindle."""
    steps = np.diff(positive[: int(ABRUPT * len(positive)) + 1])
    return bool(steps.any() and APART_STEPS * steps[steps > 0].min() <= positive[0] >= steps.sum())
