"""What a correlation leaves out: the one point that it rests on, and the curve that it flattens.

All columns are computed at once, which on a wide table is some 20 times as fast as a loop over SciPy.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import special

from ....data.duplicates.matching import Floats

CELLS_AT_ONCE = 100_000
"""Columns are taken in blocks of this size, which fit the processor's cache."""
ROWS_PER_DEGREE = 15
"""A polynomial with fewer rows for each degree fits noise."""
HIGHEST_DEGREE = 6
"""Enough for a curve with a few bends."""
CURVE_REACH = 3
"""A curve is flat beyond this many standard deviations, so that it cannot chase far points."""
TINY = 1e-9
"""A variance below this is rounding error."""


class Shape(NamedTuple):
    correlation: float
    point: int
    """The row whose removal moves the correlation most."""
    without_point: float
    point_p: float
    """The p-value of that row as an outlier, in the column or from the line through the other rows."""
    correlation_p: float
    """The p-value of the stronger correlation, with or without that row."""
    curve_r2: float
    curve_p: float


def shapes(columns: Floats, y: Floats) -> Iterator[Shape]:
    """One shape for each column of a (rows, columns) array that may hold NaN."""
    width = max(1, CELLS_AT_ONCE // len(y))
    for start in range(0, columns.shape[1], width):
        x = np.ascontiguousarray(columns[:, start : start + width].T)
        present = ~np.isnan(x)
        with np.errstate(all="ignore"):  # a constant column gives NaN, which passes no test
            x, ys = _unit(np.where(present, x, 0), present), _unit(np.where(present, y, 0), present)
            r = _dot(x, ys)
            found = (r, *_point(x, ys, r, present.sum(axis=1)), *_curve(x, ys, r, present))
        yield from map(Shape, *found, strict=True)


def _point(x: Floats, y: Floats, r: Floats, n: np.ndarray) -> tuple[np.ndarray, ...]:
    """The row that moves the correlation `r` most, the correlation without it, and `Shape`'s p-values."""
    weight = (n / (n - 1))[:, None]
    xx, yy, xy = 1 - weight * x * x, 1 - weight * y * y, r[:, None] - weight * x * y
    without = np.where(xx * yy > TINY, xy / np.sqrt(xx * yy), 0)
    point = np.abs(without - r[:, None]).argmax(axis=1)
    xx, yy, without = (values[np.arange(len(x)), point] for values in (xx, yy, without))
    # Leaving out an ordinary row takes little from the spread of the column, or from that around the line.
    around_line = np.where(1 - r**2 < TINY, 1, yy * (1 - without**2) / (1 - r**2))
    left = np.minimum(xx, around_line)
    point_p, correlation_p = special.betainc(
        (n - 3) / 2, 0.5, np.clip([left, 1 - np.maximum(r**2, without**2)], 0, 1)
    )
    return point, without, n * point_p, correlation_p


def _curve(x: Floats, y: Floats, r: Floats, present: np.ndarray) -> tuple[Floats, Floats]:
    """The variance that a polynomial explains, built one orthogonal power at a time, and its F-test."""
    n = present.sum(axis=1)
    degree = int(np.clip(x.shape[1] // ROWS_PER_DEGREE, 2, HIGHEST_DEGREE))
    x = (x * np.sqrt(n)[:, None]).clip(-CURVE_REACH, CURVE_REACH)
    lower, power, explained = np.zeros_like(x), present / np.sqrt(n)[:, None], np.zeros(len(x))
    for _ in range(degree):
        higher = x * power
        higher -= _dot(higher, power)[:, None] * power + _dot(higher, lower)[:, None] * lower
        size = np.sqrt(_dot(higher, higher))
        lower, power = power, higher * np.where(size > TINY**0.5, 1 / size, 0)[:, None]
        explained += _dot(power, y) ** 2
    left = ((1 - explained) / (1 - r**2)).clip(0, 1)
    return explained, special.betainc((n - degree - 1) / 2, (degree - 1) / 2, left)


def _unit(values: Floats, present: np.ndarray) -> Floats:
    """Each row centred and scaled to length one, with zeros for missing values."""
    values = np.where(present, values - (values.sum(axis=1) / present.sum(axis=1))[:, None], 0)
    return values / np.sqrt(_dot(values, values))[:, None]


def _dot(a: Floats, b: Floats) -> Floats:
    return np.einsum("ij,ij->i", a, b)
