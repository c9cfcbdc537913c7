"""What each treatment of missing values keeps, and what it costs."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.special import expit

from .bench import through, treated
from .figures import Figure, Seeds, figure

METHODS = ("complete_cases", "mean", "regression")
NAMED = "complete cases, mean fill, regression fill"
ROWS = 1000


def mechanisms(quick: bool) -> Iterator[Figure]:
    """Values missing completely at random (MCAR), by another column (MAR), and by their own size (MNAR)."""
    seeds = Seeds(200, quick)
    mcar, mar, mnar = (seeds.each(partial(_moments, cause=cause)).mean(axis=0) for cause in (None, 1, 0))
    yield figure("MCAR", f"Variance: {NAMED}", mcar[:, 1], "0.995, 0.596, 0.740", seeds.within(0.01))
    yield figure("MAR", f"Mean: {NAMED}", mar[:, 0], "-0.321, -0.321, -0.002", seeds.within(0.015))
    yield figure("MNAR", "Mean: regression fill", mnar[2, 0], "-0.392", seeds.within(0.015))
    complete, mean, regression = mnar[:, 0]
    measured = f"{complete:.3f}, {mean:.3f}, {regression:.3f}"
    least = bool(max(complete, mean) < regression < -0.1)
    yield Figure("MNAR", f"Mean: {NAMED}", measured, "all below 0, the last least", least)


def _moments(rng: np.random.Generator, cause: int | None) -> list[tuple[float, float]]:
    """Each method's mean and variance of the first column, which is missing according to column `cause`."""
    z = _correlated(rng, 0.6)
    z[rng.random(ROWS) < (0.4 if cause is None else expit(2.5 * z[:, cause] - 0.774)), 0] = np.nan
    return [(filled.mean(), filled.var()) for filled in (treated("imputer", z, impute=m) for m in METHODS)]


def mean_fill(quick: bool) -> Iterator[Figure]:
    values, topic = [3, 5, np.nan, 8, 9, np.nan, 12, 14, np.nan, 17], "Mean fill, small"
    seen, filled = (treated("imputer", values, impute=method) for method in METHODS[:2])
    before, after = seen.var(ddof=1), filled.var(ddof=1)
    yield figure(topic, "Mean before and after", [seen.mean(), filled.mean()], "9.7143, 9.7143")
    yield figure(topic, "Variance before and after", [before, after], "24.5714, 16.3810")
    yield figure(topic, "Their ratio, 6/9", after / before, "0.6667")

    seeds = Seeds(200, quick)
    what, measured = "Correlation on complete rows, after the fill", seeds.each(_correlations).mean(axis=0)
    yield figure("Mean fill and correlation", what, measured, "0.80, 0.67", seeds.within(0.01))


def _correlations(rng: np.random.Generator) -> list[float]:
    z = _correlated(rng, 0.8)
    z[rng.random(ROWS) < 0.3, 1] = np.nan
    tables = [through("imputer", z, impute=method).X for method in METHODS[:2]]
    return [table["x0"].corr(table["x1"]) for table in tables]


def _correlated(rng: np.random.Generator, correlation: float) -> np.ndarray:
    return rng.multivariate_normal([0, 0], [[1, correlation], [correlation, 1]], ROWS, method="cholesky")
