"""Two-sample tests on a table of counts, side by bin.

Each gives the chance of so large a difference between like sides, and the bins' scores that it compared.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc, kolmogorov, ndtr

from .rates import Rate, chance_of

FEWEST_EXPECTED = 5
"""Levels expected on fewer rows of the smaller side are pooled."""

Floats = NDArray[np.float64]
Test = Callable[[Floats], tuple[float, Floats]]


def midranks(counts: Floats) -> Floats:
    """The rank of each bin's rows, from 0 to 1."""
    return (counts.cumsum() - counts / 2) / counts.sum()


def _mean_scores_differ(counts: Floats, scores: Floats) -> tuple[float, Floats]:
    rows, overall = counts.sum(axis=1), counts.sum(axis=0) / counts.sum()
    variance = overall @ (scores - overall @ scores) ** 2 * (1 / rows).sum()
    old, new = counts @ scores / rows
    return (float(2 * ndtr(-abs(new - old) / np.sqrt(variance))) if variance > 1e-18 else 1.0), scores


def place_differs(counts: Floats) -> tuple[float, Floats]:
    """Mann and Whitney's test."""
    return _mean_scores_differ(counts, midranks(counts.sum(axis=0)))


def spread_differs(counts: Floats) -> tuple[float, Floats]:
    """Mood's test."""
    return _mean_scores_differ(counts, (midranks(counts.sum(axis=0)) - 0.5) ** 2)


def shape_differs(counts: Floats) -> tuple[float, Floats]:
    """Kolmogorov and Smirnov's test."""
    rows = counts.sum(axis=1)
    apart = np.abs((counts[1] / rows[1] - counts[0] / rows[0]).cumsum())
    chance = kolmogorov(apart.max() / np.sqrt((1 / rows).sum()))
    return float(chance), (np.arange(len(apart)) <= apart.argmax()).astype(float)


def pool_rare(counts: Floats) -> Floats:
    rare = counts.sum(axis=0) * counts.sum(axis=1).min() / counts.sum() < FEWEST_EXPECTED
    pooled = np.column_stack([counts[:, ~rare], counts[:, rare].sum(axis=1)])
    return pooled[:, pooled.any(axis=0)]


def all_levels_differ(counts: Floats) -> tuple[float, Floats]:
    """Pearson's test, with Yates's correction since the pooled level may still be rare."""
    pooled, rows = pool_rare(counts), counts.sum(axis=1)
    expected = np.outer(rows, pooled.sum(axis=0)) / rows.sum()
    statistic = (np.maximum(np.abs(pooled - expected) - 0.5, 0) ** 2 / expected).sum()
    chance = float(chdtrc(pooled.shape[1] - 1, statistic)) if pooled.shape[1] > 1 else 1.0
    return chance, (counts[1] / rows[1] > counts[0] / rows[0]).astype(float)


def one_level_differs(counts: Floats) -> tuple[float, Floats]:
    """Fisher's test on the level that changed most, corrected for that choice."""
    rows = counts.sum(axis=1)
    level = np.abs(counts[1] / rows[1] - counts[0] / rows[0]).argmax()
    chance = chance_of(*map(Rate, counts[:, level], rows)) * counts.shape[1]
    return min(1.0, chance), (np.arange(counts.shape[1]) == level).astype(float)
