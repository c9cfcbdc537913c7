"""Ranges, and round numbers or dates to mark along them."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

Range = tuple[float, float]
Ticks = list[tuple[float, str]]
Ticker = Callable[[Range], Ticks]

_SUFFIXES = ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k"))
_LARGEST = 1e300
"""Beyond this, the width of a range could overflow."""
_FINEST = 1e-12
"""The narrowest range that can be drawn, relative to its distance from zero."""


def extent(*series: ArrayLike, margin: float = 0.0) -> Range:
    """The range that holds every finite value, with a share of its width added at each end."""
    values = np.concatenate([np.ravel(np.asarray(part, float)) for part in series])
    values = values[np.isfinite(values)].clip(-_LARGEST, _LARGEST)
    low, high = widened((float(values.min()), float(values.max())) if len(values) else (0, 1))
    return low - margin * (high - low), high + margin * (high - low)


def widened(span: Range) -> Range:
    """`span`, or a range around it if it is a point."""
    low, high = span
    if high - low > max(abs(low) * _FINEST, 1e-300):
        return span
    room = max(abs(low) / 100, 0.5)
    return low - room, high + room


def numbers(span: Range) -> Ticks:
    largest = max(map(abs, span))
    unit, suffix = next(((u, s) for u, s in _SUFFIXES if 10 * u <= largest < 1e15), (1, ""))
    ticks = [(value, f"{value / unit:.13g}{suffix}" if value else "0") for value in _round_values(span)]
    longest = max((len(text) for _, text in ticks), default=0)
    return ticks[:: 1 + longest // 9]  # Long labels would overlap, so some are left out.


def shares(span: Range) -> Ticks:
    return [(value, f"{value * 100:.6g}%") for value in _round_values(span) if 0 <= value <= 1]


def dates(span: Range) -> Ticks:
    """For values in days since 1970."""
    days = span[1] - span[0]
    unit = "Y" if days > 1500 else "M" if days > 120 else "D" if days > 4 else "m"
    first, last = (np.datetime64(int(day * 1440), "m").astype(f"M8[{unit}]") for day in span)
    steps = int((last - first).astype(int))
    marks = first + np.arange(1, steps + 1, max(math.ceil(steps / (2 if unit == "m" else 3)), 1)).astype(
        f"m8[{unit}]"
    )
    return [(mark.astype("M8[m]").astype(int) / 1440, str(mark).replace("T", " ")) for mark in marks]


def unmarked(span: Range) -> Ticks:
    """For an axis whose values must not be shown."""
    return []


def _round_values(span: Range, most: int = 5) -> list[float]:
    low, high = widened(span)
    power = 10.0 ** math.floor(math.log10((high - low) / most))
    step = next(power * factor for factor in (1, 2, 5, 10, 20) if (high - low) / (power * factor) <= most)
    return [index * step for index in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]
