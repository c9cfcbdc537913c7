"""Judging a column's share of gaps against its shares in earlier runs and batches."""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtr
from scipy.stats import kendalltau

from .rates import Rate, matters

RECENT = 30
FEWEST_POINTS = 4
WOBBLE_REACH = 3.0
"""How many standard deviations of the usual wobble still count as usual."""
CLOSE_PAIRS, CLOSE_PAIRS_WIDTH = 0.3, 0.545
"""Among normal draws, this share of the pairs lie within this many standard deviations of each other."""
STEADY_CHANCE = 0.01
CREEP_PART = 0.5
"""A steady rise matters already at this part of the least change, since it is not over."""


def is_usual(history: Sequence[Rate], baseline: float, share: float) -> bool:
    """Whether history wobbles around `baseline` widely enough to cover `share`.

    The wobble is read from the closest pairs of shares, or from how far they stray to the other side. A fault
    that repeats, or one spike, widens neither.
    """
    if len(history) < FEWEST_POINTS:
        return False
    strays = np.array([rate.share - baseline for rate in history[-RECENT:]]) * np.sign(share - baseline)
    lower_quarter = np.quantile(strays, 0.25, method="higher")
    pairs = np.abs(strays[:, None] - strays)[np.triu_indices(len(strays), 1)]
    wobble = np.quantile(pairs, CLOSE_PAIRS, method="lower") / CLOSE_PAIRS_WIDTH
    comes_back = lower_quarter <= wobble and strays.min() <= wobble / WOBBLE_REACH
    by_spread = np.median(strays) + WOBBLE_REACH * wobble if comes_back else 0
    by_mirror = -WOBBLE_REACH * lower_quarter
    return bool(abs(share - baseline) <= min(max(by_spread, by_mirror), 2 * strays.max()))


def is_creeping(rates: Sequence[Rate], min_change: float, alpha: float) -> bool:
    """Whether the share rises steadily up to the last of `rates`, by more than sampling explains."""
    if len(rates) <= FEWEST_POINTS or not matters(rates[0].share, rates[-1].share, CREEP_PART * min_change):
        return False
    hits, rows = np.array(rates[-RECENT:], float).T
    shares, overall = hits / rows, hits.sum() / rows.sum()
    if shares[-1] <= max(np.median(shares), shares[0]):
        return False
    step = np.arange(len(rows)) - np.average(np.arange(len(rows)), weights=rows)
    trend = step @ hits / np.sqrt(overall * (1 - overall) * (rows @ step**2))  # Cochran and Armitage's test
    return bool(
        ndtr(-trend) <= alpha and kendalltau(step, shares, alternative="greater").pvalue <= STEADY_CHANCE
    )


def early_rate(history: Sequence[Rate]) -> Rate:
    """The middle one of the oldest third, which neither one spike nor a recent fault can move."""
    oldest = sorted(history[: max(1, len(history) // 3)], key=lambda rate: rate.share)
    return oldest[(len(oldest) - 1) // 2]
