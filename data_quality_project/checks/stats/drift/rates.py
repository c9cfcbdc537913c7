"""Whether something happens more often on one side than on the other."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.stats import fisher_exact

from ....data.profile import Profile
from ...wording import percent
from .design_effect import Scores, design_effect

DOUBLED_PART = 0.2
"""A rate that doubles or halves matters already at this part of the usual least change."""
MIN_HITS = 2
"""One row in a small batch is no rate."""


class Rate(NamedTuple):
    hits: float
    rows: float

    @property
    def share(self) -> float:
        return self.hits / self.rows if self.rows else 0.0

    def __str__(self) -> str:
        return percent(self.share)

    def divided_by(self, factor: float) -> Rate:
        return Rate(self.hits / factor, self.rows / factor)


def least_change(first: float, second: float, min_change: float) -> float:
    """How far apart two shares must be to care about, however many rows there are."""
    return min_change * DOUBLED_PART if max(first, second) >= 2 * min(first, second) else min_change


def matters(first: float, second: float, min_change: float) -> bool:
    return first != second and abs(first - second) >= least_change(first, second, min_change)


def fisher_p_value(first: Rate, second: Rate) -> float:
    """Twice the smaller tail, which is more cautious than SciPy's two-sided test."""
    low, high = sorted((first, second), key=lambda rate: rate.share)
    table = np.round([[rate.hits, rate.rows - rate.hits] for rate in (low, high)])
    return min(1.0, 2 * float(fisher_exact(table, alternative="less").pvalue))


def rate_changed(
    profile: Profile,
    train: Rate,
    test: Rate,
    flags: Callable[[], tuple[Scores, Scores]],
    min_change: float,
    alpha: float,
) -> bool:
    """Whether the change matters and is significant. `flags` marks each side's hits, and is seldom called."""
    if max(train.hits, test.hits) < MIN_HITS or not matters(train.share, test.share, min_change):
        return False
    if fisher_p_value(train, test) > alpha:
        return False
    effect = design_effect(profile, *flags())
    return (
        effect.adjust(fisher_p_value(train.divided_by(effect.factor), test.divided_by(effect.factor)))
        <= alpha
    )
