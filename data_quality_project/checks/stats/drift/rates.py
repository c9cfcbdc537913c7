"""Whether something happens more often on one side than on the other."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.stats import hypergeom

from ....data.profile import Profile
from .dependence import Scores, inflation

RARE_RATIO = 2.0
RARE_PART = 0.2
"""A rate that doubles or halves matters already at this part of the usual least change."""


class Rate(NamedTuple):
    hits: float
    rows: float

    @property
    def share(self) -> float:
        return self.hits / self.rows if self.rows else 0.0

    def __str__(self) -> str:
        return percent(self.share)

    def shrunk(self, factor: float) -> "Rate":
        return Rate(self.hits / factor, self.rows / factor)


def percent(share: float) -> str:
    return "under 0.1%" if 0 < share < 0.0005 else f"{share:.1%}".replace(".0%", "%")


def matters(first: float, second: float, min_change: float) -> bool:
    """Whether two shares are far enough apart to care about, however many rows there are."""
    low, high = sorted((first, second))
    return high > low and high - low >= min_change * (RARE_PART if high >= RARE_RATIO * low else 1)


def chance_of(first: Rate, second: Rate) -> float:
    """Fisher's exact test, two-sided by doubling the smaller tail."""
    hits, rows, other_hits, other_rows = np.ceil(np.array([*first, *second]) - 0.5).astype(int)
    if not rows or not other_rows:
        return 1.0
    if first.share > second.share:
        hits, other_hits = rows - hits, other_rows - other_hits
    return min(1.0, 2 * float(hypergeom.sf(other_hits - 1, rows + other_rows, hits + other_hits, other_rows)))


def rate_changed(
    profile: Profile,
    train: Rate,
    test: Rate,
    flags: Callable[[], tuple[Scores, Scores]],
    min_change: float,
    alpha: float,
) -> bool:
    """Whether the change matters and is beyond chance. `flags` marks each side's hits, if asked."""
    if not matters(train.share, test.share, min_change) or chance_of(train, test) > alpha:
        return False
    inflated = inflation(profile, *flags())
    return inflated.soften(chance_of(train.shrunk(inflated.factor), test.shrunk(inflated.factor))) <= alpha
