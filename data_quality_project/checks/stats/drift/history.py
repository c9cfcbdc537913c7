"""Judging a column's share of missing values against its shares in earlier runs and batches."""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtri
from scipy.stats import kendalltau

from .rates import Rate, fisher_p_value, matters

RECENT = 30
"""Only this many of the latest shares count, so that the distant past is forgotten."""
MIN_HISTORY = 4
"""Fewer shares show neither a usual spread nor a trend."""
USUAL_DEVIATIONS = 3.0
"""A share within this many standard deviations is usual."""
CLOSEST_PAIRS = 0.3
"""The standard deviation is estimated from this part of the pairs of shares, as in the robust Qn."""
TREND_ALPHA = 0.01
"""For Kendall's test, which on five shares can give no smaller p-value."""


def is_usual(history: Sequence[Rate], baseline: float, share: float) -> bool:
    """Whether earlier shares vary around `baseline` widely enough to cover `share`.

    Both estimates of the variation are robust, so neither one outage nor a fault that repeats becomes usual.
    """
    if len(history) < MIN_HISTORY:
        return False
    # Positive offsets are on the same side of the baseline as `share`.
    offsets = np.array([rate.share - baseline for rate in history[-RECENT:]]) * np.sign(share - baseline)
    distance, lower_quartile = abs(share - baseline), np.quantile(offsets, 0.25, method="higher")
    if distance <= -USUAL_DEVIATIONS * lower_quartile:  # shares often fall as far on the other side
        return True
    pairs = np.abs(offsets[:, None] - offsets)[np.triu_indices(len(offsets), 1)]
    if_normal = np.sqrt(2) * ndtri((1 + CLOSEST_PAIRS) / 2)
    deviation = np.quantile(pairs, CLOSEST_PAIRS, method="lower") / if_normal
    returns_to_baseline = lower_quartile <= deviation and offsets.min() <= deviation / USUAL_DEVIATIONS
    return bool(returns_to_baseline and distance <= np.median(offsets) + USUAL_DEVIATIONS * deviation)


def is_rising(rates: Sequence[Rate], min_change: float, alpha: float) -> bool:
    """Whether the share rises steadily up to the last of `rates`. Half of `min_change` is then enough."""
    if len(rates) <= MIN_HISTORY or not matters(rates[0].share, rates[-1].share, min_change / 2):
        return False
    recent = rates[-RECENT:]
    shares = [rate.share for rate in recent]
    if shares[-1] <= max(float(np.median(shares)), shares[0]):
        return False
    third = round(len(recent) / 3)
    oldest, newest = (Rate(*np.sum(part, axis=0)) for part in (recent[:third], recent[-third:]))
    is_steady = kendalltau(range(len(shares)), shares, alternative="greater").pvalue <= TREND_ALPHA
    return bool(is_steady and fisher_p_value(oldest, newest) / 2 <= alpha)  # one-sided


def early_rate(history: Sequence[Rate]) -> Rate:
    """The median of the oldest third, which neither one outage nor a recent fault can move."""
    oldest = sorted(history[: max(1, len(history) // 3)], key=lambda rate: rate.share)
    return oldest[(len(oldest) - 1) // 2]
