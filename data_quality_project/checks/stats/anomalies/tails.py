"""The range of a column's plausible values.

Three kinds of value fall outside it: those further out than the column's own tail would reach, those in
another unit, and those with the wrong sign. All are found from the sorted values alone.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr, ndtr, ndtri, pdtrc

Floats = NDArray[np.float64]

MAX_OUTLIER_SHARE = 0.05
"""A larger share of the rows is taken for part of the distribution, unless it is in another unit."""
MIN_TAIL_VALUES = 8
"""Fewer values on one side of the median cannot show how that tail thins out."""
FIT_VALUES = 40
"""A tail's width is estimated from at least this many values."""
FIT_MULTIPLE = 6
"""And from this many times as many values as lie beyond them."""
ANCHORS = {1: 1.0, 2: 1.5, 5: 4.0}
"""k outliers are measured from the value about k, 2k and 5k from the end, since errors can trail into the
real tail. From deeper in, they must be this many times further out."""
MAX_EXPECTED = 0.01
"""Outliers lie where the tail would put no more than this many values."""
UNIT_JUMP = 4
"""Values in another unit are parted from the rest by a jump of at least this factor."""
FAR_FACTOR = 300
"""Values this factor from the median suggest a unit a thousand times too large or small."""
FAR_JUMP = 1.2
"""The jump that suffices for such values."""
MAX_UNIT_SHARE = 0.35
"""Beyond this share of the rows, nobody can say which unit is the wrong one."""
RARE_ZEROS = 0.005
"""A larger share of zeros is a spike, which may be real and is for `disguised_missing` to judge."""
CLEAR_OF_ZERO = 0.25
"""A column stays clear of zero if its positive values start at this part of its median."""
FINE_STEPS = 10
"""And at this many of its own steps above zero, which a count or a rating does not."""
BOUND_RATIO = 30
"""Zero is a column's lower bound if this many values lie just above it for each one below."""
SMALL_COUNT = 10
"""A whole number that is closer than this to the median is a small count, however rare."""
UNBROKEN = 5
LONE_VALUES = 3
"""After an unbroken run of so many counts above the median, up to so many values may be strays."""


def plausible_range(ordered: Floats, min_ratio: float, alpha: float) -> tuple[float, float]:
    """The lowest and highest of the sorted values that do not look like errors."""
    total, median = len(ordered), ordered[len(ordered) // 2]
    negative, not_positive = int(ordered.searchsorted(0)), int(ordered.searchsorted(0, "right"))
    below, above = ordered[: ordered.searchsorted(median)], ordered[ordered.searchsorted(median, "right") :]
    # `low` and `high` count the errors at each end.
    low = max(
        count_detached(median - below, total, min_ratio, alpha),
        count_wrong_sign(ordered),
        _count_not_positive(ordered),
    )
    high = count_detached(above[::-1] - median, total, min_ratio, alpha)
    high = max(high, _count_beyond_counts(above - median, min_ratio))
    if ordered[-1] - median < SMALL_COUNT and not (above % 1).any():
        high = 0
    if negative <= low:  # the column holds amounts, so ratios mean something
        tiny, huge = _count_wrong_unit(ordered[not_positive:], alpha)
        high = max(high, huge)
        if median > 0 and not_positive <= max(low, RARE_ZEROS * total):
            # An amount cannot be far below the median by its difference, but it can by its ratio.
            tiny = max(tiny, count_detached(np.log(median / below[not_positive:]), total, min_ratio, alpha))
            if tiny:
                low = max(low, not_positive + tiny)
    if ordered[0] > 0 and median < SMALL_COUNT and not (below % 1).any():
        low = 0
    if low == not_positive and not_positive - negative > max(2, RARE_ZEROS * total):
        low = negative  # a spike of zeros is no outlier
    return float(ordered[low]), float(ordered[-1 - high])


def count_detached(distances: Floats, total: int, min_ratio: float, alpha: float) -> int:
    """How many of the largest `distances` lie beyond the reach of the others' tail.

    `distances` are positive and in falling order, from a column of `total` values. Every possible number
    of outliers is tried at once.
    """
    if len(distances) < MIN_TAIL_VALUES:
        return 0
    counts = np.arange(1, min(max(2, int(MAX_OUTLIER_SHARE * total)), len(distances) // 3) + 1)
    nearest, next_in = distances[counts - 1], distances[counts]
    rounding = distances[-1] / 2  # a whole number stands for anything up to half a step further
    for depth, further in ANCHORS.items():
        anchors = np.minimum(depth * (counts + 1) - 1, np.maximum(counts, len(distances) // 2))
        apart = nearest >= further * min_ratio * (distances[anchors] + rounding)
        if not apart.any():
            continue
        apart &= (nearest > next_in) & (distances[0] >= min_ratio * next_in)
        expected = _expected_beyond(distances, nearest[apart], anchors[apart])
        p_values = pdtrc(counts[apart] - 1, expected)  # Poisson's upper tail
        unlikely = (expected <= MAX_EXPECTED) & (p_values <= alpha)
        if unlikely.any():
            return int(counts[apart][unlikely].max())
    return 0


def _count_beyond_counts(distances: Floats, min_ratio: float) -> int:
    """How many of the rising `distances` lie far beyond an unbroken run of whole numbers.

    A real count's tail skips a value here and there long before it jumps so far.
    """
    steps = np.diff(distances, prepend=0)
    breaks = np.flatnonzero((steps != 0) & (steps != 1))
    if not len(breaks) or breaks[0] == 0 or len(distances) - breaks[0] > LONE_VALUES:
        return 0
    last, beyond = distances[breaks[0] - 1 : breaks[0] + 1]
    return len(distances) - int(breaks[0]) if last >= UNBROKEN and beyond >= min_ratio * last else 0


def _expected_beyond(distances: Floats, limits: Floats, anchors: NDArray[np.intp]) -> Floats:
    """How many values lie beyond each limit, by a lognormal tail fitted to the values inside its anchor.

    So a long tail is allowed a long reach, and a short one is not.
    """
    size = 2 * len(distances)  # the distances stand for the lognormal's upper half
    inner = np.maximum(anchors + FIT_VALUES, FIT_MULTIPLE * anchors)
    inner = np.minimum(inner, (anchors + len(distances)) // 2)
    z_anchor, z_inner = -ndtri((anchors + 1) / size), -ndtri((inner + 1) / size)
    sigma = np.log(distances[anchors] / distances[inner]) / np.maximum(z_anchor - z_inner, 1e-9)
    sigma *= 1 + 1 / np.sqrt(np.maximum(inner - anchors, 1))  # one standard error wider
    return size * ndtr(-(z_anchor + np.log(limits / distances[anchors]) / np.maximum(sigma, 1e-9)))


def _count_wrong_unit(positive: Floats, alpha: float) -> tuple[int, int]:
    """How many of the lowest and of the highest of sorted positive values are off by a large factor.

    Even a tail as long as 1/x jumps by a factor f before its last k values only with probability 1/f^k.
    """
    low = high = 0
    for cut in np.flatnonzero(positive[1:] >= FAR_JUMP * positive[:-1]) + 1:
        is_low = cut < len(positive) / 2
        cluster = positive[:cut] if is_low else positive[cut:]
        jump = positive[cut] / positive[cut - 1]
        factor = cluster[len(cluster) // 2] / positive[len(positive) // 2]
        is_apart = jump >= UNIT_JUMP or max(factor, 1 / factor) >= FAR_FACTOR
        if not is_apart or len(cluster) > MAX_UNIT_SHARE * len(positive):
            continue
        # The jump could have come at any place in the tail, hence the smaller alpha.
        if jump ** -len(np.unique(cluster)) <= alpha / FIT_VALUES:
            if is_low:
                low = len(cluster)
            else:
                high = max(high, len(cluster))
    return low, high or _count_second_mode(positive, alpha)


def _count_second_mode(positive: Floats, alpha: float) -> int:
    """How many values are `FAR_FACTOR` times the median, if they outnumber those in the decade below.

    In a column that spans decades a wrong unit leaves no jump, but a real tail would still thin out.
    """
    if not len(positive) or positive[-1] < (far := FAR_FACTOR * positive[len(positive) // 2]):
        return 0
    start, end = positive.searchsorted([far / 10, far])
    before, beyond = len(np.unique(positive[start:end])), len(np.unique(positive[end:]))
    return int(len(positive) - end) if bdtr(before, before + beyond, 0.5) <= alpha else 0


def _count_not_positive(ordered: Floats) -> int:
    """How many values are zero or less, if they are few and the column otherwise stays clear of zero."""
    count = int(ordered.searchsorted(0, "right"))
    has_zeros = count > ordered.searchsorted(0)
    most = max(1, (RARE_ZEROS if has_zeros else MAX_OUTLIER_SHARE) * len(ordered))
    if not 0 < count <= most or len(ordered) < count + MIN_TAIL_VALUES:
        return 0
    lower_half = ordered[count : len(ordered) // 2]
    is_clear = starts_abruptly(lower_half) and ordered[count] >= CLEAR_OF_ZERO * ordered[len(ordered) // 2]
    return count if is_clear else 0


def starts_abruptly(lowest: Floats) -> bool:
    """Whether sorted positive values start many of their own steps above zero."""
    steps = np.diff(lowest)
    return bool(steps.any() and lowest[0] >= FINE_STEPS * steps[steps > 0].min())


def count_wrong_sign(ordered: Floats) -> int:
    """How many values are negative, if zero is plainly the lower bound of the others. Otherwise 0."""
    negative = int(ordered.searchsorted(0))
    if not negative:
        return 0
    # A real tail would cross zero gradually, with about as many values just below it as just above.
    mirrored = int(ordered.searchsorted(-ordered[negative // 2], "right")) - negative
    return negative if mirrored >= BOUND_RATIO * negative else 0
