"""Tukey's fences: the textbook bounds beyond which a value counts as an outlier."""

import numpy as np
from numpy.typing import ArrayLike

TUKEY_REACH = 1.5


def tukey_fences(values: ArrayLike, reach: float = TUKEY_REACH) -> tuple[float, float]:
    """The bounds `reach` interquartile ranges beyond the quartiles. NaN is ignored; no values give NaN."""
    numbers = np.asarray(values, np.float64)
    numbers = numbers[~np.isnan(numbers)]
    lower, upper = np.quantile(numbers, [0.25, 0.75]) if len(numbers) else (np.nan, np.nan)
    return fences_around(lower, upper, reach)


def fences_around(lower: float, upper: float, reach: float = TUKEY_REACH) -> tuple[float, float]:
    """The same, from quartiles that are already known."""
    return float(lower - reach * (upper - lower)), float(upper + reach * (upper - lower))
