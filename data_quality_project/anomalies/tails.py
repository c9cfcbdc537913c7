"""Values that lie too far beyond the rest of a column to be its own tail.

Distances from the median are taken to thin out as a lognormal does, at the pace that the values just short of
the suspects show. So a long tail earns a long reach, and a short one does not.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, ndtri, pdtrc

LARGEST_CLUSTER = 0.05
FEWEST_VALUES = 8
"""Needed on the suspects' side of the median, to show how that tail thins out."""
PACE_VALUES, PACE_FACTOR = 40, 6
"""The pace is read over at least this many values, and this many times as many as lie beyond them."""
SLOWEST_PACE = 0.35
"""About that of a normal tail. Ties would otherwise make a tail look shorter than any real one."""
MOST_EXPECTED = 0.01
ZERO_SHARE = 0.005
"""More zeros than this are a heap, which may well be real; fewer are strays."""
STRAY_SHARE = 0.01
WALL_RATIO = 50

Floats = NDArray[np.float64]


def detached(distances: Floats, total: int, min_ratio: float, alpha: float) -> int:
    """How many of `distances`, which are positive and falling, are detached. The column has `total` values."""
    if len(distances) < FEWEST_VALUES:
        return 0
    sizes = np.arange(1, min(max(2, int(LARGEST_CLUSTER * total)), len(distances) // 3) + 1)
    found = 0
    # Wrong units smear a cluster into the tail, so it is also measured from well inside.
    for anchors in (sizes, 2 * sizes + 1):
        apart = distances[sizes - 1] >= min_ratio * distances[anchors]
        if not apart.any():
            continue
        apart &= distances[sizes - 1] > distances[sizes]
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


def believable_range(ordered: Floats, min_ratio: float, alpha: float) -> tuple[float, float]:
    """The lowest and highest of sorted values that are neither detached nor stray negatives."""
    total, median = len(ordered), ordered[len(ordered) // 2]
    below, above = ordered[: ordered.searchsorted(median)], ordered[ordered.searchsorted(median, "right") :]
    low = max(detached(median - below, total, min_ratio, alpha), stray_negatives(ordered))
    positive = below.searchsorted(0, "right")
    if median > 0 and positive <= max(low, ZERO_SHARE * total):
        # Positive values cannot fall far in their own unit, but they can by a large factor.
        tiny = detached(np.log(median / below[positive:]), total, min_ratio, alpha)
        low = max(low, positive + tiny if tiny else 0)
    negative = ordered.searchsorted(0)
    if low == positive and positive - negative > max(2, ZERO_SHARE * total):
        low = negative
    return float(ordered[low]), float(ordered[-1 - detached(above[::-1] - median, total, min_ratio, alpha)])


def stray_negatives(ordered: Floats) -> int:
    """How many values are negative, if they are few and the others stop at zero as at a wall. Otherwise 0."""
    negative = int(ordered.searchsorted(0))
    if not 0 < negative <= STRAY_SHARE * len(ordered):
        return 0
    depth = -ordered[negative // 2]
    near, farther = np.diff([negative, *ordered.searchsorted([depth, 2 * depth], "right")])
    return negative if near >= max(WALL_RATIO * negative, farther / 2) else 0
