"""Two-sample tests on a table of counts, side by bin.

SciPy's rank tests need every row, and cannot take counts that a design effect has scaled down. Each test
here returns its p-value and the score that it gave each bin, from which that design effect is estimated.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.special import kolmogorov, ndtr
from scipy.stats import chi2_contingency

MIN_EXPECTED = 5
"""The chi-squared test needs this many rows expected in each cell, so rarer levels are pooled."""

Floats = NDArray[np.float64]
Test = Callable[[Floats], tuple[float, Floats]]


def midranks(counts: Floats) -> Floats:
    """The rank of each bin's rows, from 0 to 1."""
    return (counts.cumsum() - counts / 2) / counts.sum()


def mann_whitney(counts: Floats) -> tuple[float, Floats]:
    """Tests for a change of location."""
    return _linear_rank_test(counts, midranks(counts.sum(axis=0)))


def mood(counts: Floats) -> tuple[float, Floats]:
    """Tests for a change of spread."""
    return _linear_rank_test(counts, (midranks(counts.sum(axis=0)) - 0.5) ** 2)


def _linear_rank_test(counts: Floats, scores: Floats) -> tuple[float, Floats]:
    rows, overall = counts.sum(axis=1), counts.sum(axis=0) / counts.sum()
    variance = overall @ (scores - overall @ scores) ** 2 * (1 / rows).sum()
    if variance < 1e-18:
        return 1.0, scores
    old, new = counts @ scores / rows
    return float(2 * ndtr(-abs(new - old) / np.sqrt(variance))), scores


def kolmogorov_smirnov(counts: Floats) -> tuple[float, Floats]:
    """Tests for a change of shape."""
    rows = counts.sum(axis=1)
    apart = np.abs((counts[1] / rows[1] - counts[0] / rows[0]).cumsum())
    p_value = kolmogorov(apart.max() / np.sqrt((1 / rows).sum()))
    return float(p_value), (np.arange(len(apart)) <= apart.argmax()).astype(float)


def chi_squared(counts: Floats) -> tuple[float, Floats]:
    """Tests for a change in the mix of levels."""
    rows = counts.sum(axis=1)
    has_grown = counts[1] / rows[1] > counts[0] / rows[0]
    return float(chi2_contingency(pool_rare(counts)).pvalue), has_grown.astype(float)


def pool_rare(counts: Floats) -> Floats:
    rare = counts.sum(axis=0) * counts.sum(axis=1).min() / counts.sum() < MIN_EXPECTED
    pooled = np.column_stack([counts[:, ~rare], counts[:, rare].sum(axis=1)])
    return pooled[:, pooled.any(axis=0)]
