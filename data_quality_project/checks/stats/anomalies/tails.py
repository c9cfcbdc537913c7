"""Values that lie too far beyond the rest of a column to be its own tail.

Distances from the median are taken to thin out as a lognormal does, at the pace that the values just short of
the suspects show. So a long tail earns a long reach, and a short one does not.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr, ndtr, ndtri, pdtrc

LARGEST_CLUSTER = 0.05
FEWEST_VALUES = 8
"""Needed on the suspects' side of the median, to show how that tail thins out."""
PACE_VALUES, PACE_FACTOR = 40, 6
"""The pace is read over at least this many values, and this many times as many as lie beyond them."""
SLOWEST_PACE = 0.35
"""About that of a normal tail. Ties would otherwise make a tail look shorter than any real one."""
ANCHORS = {1: 1.0, 2: 1.5, 5: 4.0}
"""From how deep in the column suspects are measured, and how much further out they must then be."""
MOST_EXPECTED = 0.01
SLIP_FACTOR = 4
"""A slip of unit leaves a stretch with no value at all, whose ends are at least this factor apart."""
LARGEST_SLIP = 0.35
FAR_FACTOR, FAR_GAP = 300, 1.2
"""Values that are typically this factor from the median need a stretch of only this factor."""
ZERO_SHARE = 0.005
"""More zeros than this are a heap, which may well be real; fewer are strays."""
APART = 0.25
"""Zero stands apart from a column whose other values start at this part of its median."""
APART_STEPS = 10
STRAY_SHARE = 0.02
WALL_RATIO = 30
WALL_SLOPE = 4

Floats = NDArray[np.float64]


def detached(distances: Floats, total: int, min_ratio: float, alpha: float) -> int:
    """How many of `distances`, which are positive and falling, are detached in a column of `total`."""
    if len(distances) < FEWEST_VALUES:
        return 0
    sizes = np.arange(1, min(max(2, int(LARGEST_CLUSTER * total)), len(distances) // 3) + 1)
    found, grain = 0, distances[-1] / 2  # a whole number stands for anything up to half a step further
    # Wrong units smear a cluster into the tail, so it is also measured from well inside.
    for depth, further in ANCHORS.items():
        anchors = np.minimum(depth * (sizes + 1) - 1, np.maximum(sizes, len(distances) // 2))
        apart = distances[sizes - 1] >= further * min_ratio * (distances[anchors] + grain)
        if not apart.any():
            continue
        apart &= (distances[sizes - 1] > distances[sizes]) & (distances[0] >= min_ratio * distances[sizes])
        expected = _expected_beyond(distances, sizes[apart], anchors[apart])
        unlikely = (expected <= MOST_EXPECTED) & (pdtrc(sizes[apart] - 1, expected) <= alpha)
        found = found or int(sizes[apart][unlikely].max(initial=0))
    return found


def _expected_beyond(distances: Floats, sizes: NDArray[np.intp], anchors: NDArray[np.intp]) -> Floats:
    """How many values the tail inside each anchor would put as far out as the nearest of the suspects."""
    count = 2 * len(distances)
    inner = np.minimum(
        np.maximum(anchors + PACE_VALUES, PACE_FACTOR * anchors), (anchors + len(distances)) // 2
    )
    at_anchor, at_inner = -ndtri((anchors + 1) / count), -ndtri((inner + 1) / count)
    pace = np.log(distances[anchors] / distances[inner]) / np.maximum(at_anchor - at_inner, 1e-9)
    pace = np.maximum(pace, SLOWEST_PACE) * (1 + 1 / np.sqrt(np.maximum(inner - anchors, 1)))
    return count * ndtr(-(at_anchor + np.log(distances[sizes - 1] / distances[anchors]) / pace))


def slipped(positive: Floats, alpha: float) -> tuple[int, int]:
    """How many of the lowest and of the highest of sorted positive values are off by a factor.

    Even a tail that falls off as 1/x leaves a gap of factor f before k values only with chance 1/f^k.
    """
    low = high = 0
    for cut in np.flatnonzero(positive[1:] >= FAR_GAP * positive[:-1]) + 1:
        is_low = cut < len(positive) / 2
        cluster = positive[:cut] if is_low else positive[cut:]
        off = abs(np.log(cluster[len(cluster) // 2] / positive[len(positive) // 2]))
        if off < np.log(FAR_FACTOR) and positive[cut] < SLIP_FACTOR * positive[cut - 1]:
            continue
        inside = positive[cut:][:PACE_VALUES] if is_low else positive[:cut][::-1][:PACE_VALUES]
        slowness = max(1.0, np.abs(np.log(inside / inside[-1])).mean())
        evidence = len(np.unique(cluster)) * np.log(positive[cut] / positive[cut - 1]) / slowness
        if len(cluster) <= LARGEST_SLIP * len(positive) and evidence >= -np.log(alpha / PACE_VALUES):
            low, high = (len(cluster), high) if is_low else (low, max(high, len(cluster)))
    return low, high or _second_hump(positive, alpha)


def _second_hump(positive: Floats, alpha: float) -> int:
    """How many values are `FAR_FACTOR` times the median, if they outnumber those in the decade below.

    In a column that spans decades a slip leaves no empty stretch, but a real tail would still thin out.
    """
    if not len(positive) or positive[-1] < (far := FAR_FACTOR * positive[len(positive) // 2]):
        return 0
    start, end = positive.searchsorted([far / 10, far])
    before, beyond = len(np.unique(positive[start:end])), len(np.unique(positive[end:]))
    return int(len(positive) - end) if bdtr(before, before + beyond, 0.5) <= alpha else 0


def believable_range(ordered: Floats, min_ratio: float, alpha: float) -> tuple[float, float]:
    """The lowest and highest of sorted values that are not detached, off by a factor, or stray negatives."""
    total, median = len(ordered), ordered[len(ordered) // 2]
    negative, not_positive = int(ordered.searchsorted(0)), int(ordered.searchsorted(0, "right"))
    below, above = ordered[: ordered.searchsorted(median)], ordered[ordered.searchsorted(median, "right") :]
    low = max(
        detached(median - below, total, min_ratio, alpha), stray_negatives(ordered), _stray_zeros(ordered)
    )
    tiny, huge = slipped(ordered[not_positive:], alpha) if negative <= low else (0, 0)
    if median > 0 and not_positive <= max(low, ZERO_SHARE * total):
        # Positive values cannot fall far in their own unit, but they can by a large factor.
        tiny = max(tiny, detached(np.log(median / below[not_positive:]), total, min_ratio, alpha))
        low = max(low, not_positive + tiny) if tiny else low
    if low == not_positive and not_positive - negative > max(2, ZERO_SHARE * total):
        low = negative
    high = max(huge, detached(above[::-1] - median, total, min_ratio, alpha))
    return float(ordered[low]), float(ordered[-1 - high])


def _stray_zeros(ordered: Floats) -> int:
    """How many values are zero or less, if they are few and the others, finely measured, start well above."""
    count = int(ordered.searchsorted(0, "right"))
    share = ZERO_SHARE if count > ordered.searchsorted(0) else LARGEST_CLUSTER
    if not 0 < count <= max(1, share * len(ordered)) or len(ordered) < count + FEWEST_VALUES:
        return 0
    least, steps = ordered[count], np.diff(ordered[count : len(ordered) // 2])
    fine = steps.any() and least >= APART_STEPS * steps[steps > 0].min()
    return count if fine and least >= APART * ordered[len(ordered) // 2] else 0


def stray_negatives(ordered: Floats) -> int:
    """How many values are negative, if they are few and the others stop at zero as at a wall. Otherwise 0."""
    negative = int(ordered.searchsorted(0))
    if not 0 < negative <= STRAY_SHARE * len(ordered):
        return 0
    depth = -ordered[negative // 2]
    near, farther = np.diff([negative, *ordered.searchsorted([depth, 2 * depth], "right")])
    return negative if near >= max(WALL_RATIO * negative, farther / WALL_SLOPE) else 0
