"""Numbers and dates that stand for a missing value: -999, 9999, 1900-01-01, a filled-in mean."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .tails import Floats

_NINES = [10**digits - short for digits in range(2, 13) for short in (0.01, 0.1, 1, 2, 3)]
_REPEATS = [int(digit * length) for digit in "78" for length in range(2, 8)]
_OVERFLOWS = [2**bits - 1 for bits in (8, 15, 16, 31, 32)]
_POSITIVE = np.array([9, *_NINES, *_REPEATS, *_OVERFLOWS], float).round(2)
NUMBER_CODES = np.array([*_POSITIVE, *-_POSITIVE, *range(-8, 0)])
"""Customary codes, such as 99.9, 998, 777 and 65535. They need less evidence than other values do."""
_DATES = "0001-01-01 1753-01-01 1800-01-01 1899-12-30 1899-12-31 1900-01-01 1970-01-01"
_DATES += " 2099-12-31 2999-12-31 9999-01-01 9999-12-31"
DATE_CODES = np.array(_DATES.split(), "datetime64[D]").astype(float)
"""The first and last days that databases and spreadsheets can hold, in days since 1970."""

NEIGHBOURS = 5
"""A value is compared with this many distinct values on each side."""
MIN_SPIKE_ROWS = 5
"""Fewer equal values are a coincidence."""
MIN_CODE_ROWS = 3
"""A short code such as 99 may be a real value, unless it repeats this often."""
DETACHED_STEPS = 3
"""A value is detached if it lies this many times further from its neighbours than they lie apart."""
END_RATIO = 3
"""A detached end is a spike if it is this many times as frequent as each of its neighbours."""
FAR_SHARE = 0.75
"""A detached end is far out if it lies beyond them by this part of the range of all the other values."""
MEAN_TOLERANCE = 0.005
"""How far a rounded mean may be from the true one, in standard deviations."""


@dataclass(frozen=True)
class SortedValues:
    """Answers by bisection, so that the length of the column hardly matters."""

    ordered: Floats

    def count(self, value: float) -> int:
        return int(self.ordered.searchsorted(value, "right") - self.ordered.searchsorted(value))

    def after(self, value: float, direction: int) -> list[float]:
        """The next few distinct values upward (1) or downward (-1)."""
        found: list[float] = []
        while len(found) < NEIGHBOURS:
            if direction > 0:
                at = self.ordered.searchsorted(value, "right")
            else:
                at = self.ordered.searchsorted(value) - 1
            if not 0 <= at < len(self.ordered):
                break
            value = float(self.ordered[at])
            found.append(value)
        return found

    def stands_out(self, value: float, ratio: float) -> bool:
        """Whether `value` repeats, and is a spike or lies `ratio` steps beyond an end of the others."""
        if self.count(value) < max(MIN_SPIKE_ROWS, ratio):
            return False
        lower, higher = self.after(value, -1), self.after(value, 1)
        near = lower + higher
        is_end = not (lower and higher) and len(near) == NEIGHBOURS
        return self.is_spike(value, ratio) or (is_end and _steps_from(value, near) >= ratio)

    def is_spike(self, value: float, ratio: float) -> bool:
        """Whether `value` is `ratio` times as frequent as each of its neighbours."""
        count = self.count(value)
        if count < MIN_SPIKE_ROWS:
            return False
        near = self.after(value, -1) + self.after(value, 1)
        return len(near) >= NEIGHBOURS and count >= ratio * max(map(self.count, near))


def may_hold_codes(ordered: Floats, customary: Floats) -> bool:
    """A quick look at one side, which spares most columns the merging of both."""
    if not len(ordered):
        return False
    ends_repeat = len(ordered) > 1 and (0 > ordered[0] == ordered[1] or ordered[-1] == ordered[-2])
    return bool(ends_repeat or _held(ordered, customary))


def find_codes(values: SortedValues, customary: Floats, spike_ratio: float) -> list[float]:
    """The codes at either end of the column, and the `customary` ones that stand out within it."""
    held = _held(values.ordered, customary)
    # Short codes such as -1, 9 and 99 are also ordinary values.
    unmistakable = [code for code in held if customary is DATE_CODES or not -9 < code < 999]
    found = {code for code in unmistakable if values.stands_out(code, spike_ratio)}
    for inward in (1, -1):
        found.update(_at_end(values, inward, held, unmistakable))
    return sorted(code for code in found if not _is_price(values, code))


def _held(ordered: Floats, codes: Floats) -> list[float]:
    return codes[ordered.searchsorted(codes, "right") > ordered.searchsorted(codes)].tolist()


def _at_end(
    values: SortedValues, inward: int, customary: list[float], unmistakable: list[float]
) -> Iterator[float]:
    """A detached end is a code if two of three things hold: it is customary, a spike, out of range.

    Customary codes may come in a run, such as 97, 98 and 99, which is then detached as a whole.
    """
    value, other_end = values.ordered[[0, -1] if inward > 0 else [-1, 0]].tolist()
    is_outward = value < 0 if inward > 0 else value > 0  # codes are negative or large
    if not is_outward and value not in unmistakable:
        return
    run = [value]
    while len(rest := values.after(value, inward)) > 1:
        rows = sum(map(values.count, run))
        is_customary = value in unmistakable or (value in customary and rows >= MIN_CODE_ROWS)
        is_only_negative = value < 0 <= rest[0]
        is_far = abs(rest[0] - value) >= FAR_SHARE * abs(other_end - rest[0])
        is_spike = len(rest) == NEIGHBOURS and rows >= max(
            MIN_SPIKE_ROWS, END_RATIO * max(map(values.count, rest))
        )
        is_alien = is_only_negative and is_far and rows >= MIN_SPIKE_ROWS
        signs = [is_customary, is_spike or is_alien, is_only_negative or is_far]
        is_detached = _steps_from(value, rest) >= DETACHED_STEPS or (is_spike and value < -1 and rest[0] >= 0)
        if sum(signs) >= 2 and (is_detached or (run == [-1] and _is_below_counts(values, rest))):
            yield from run
        if value not in customary or rest[0] not in customary:
            return
        value = rest[0]
        run.append(value)


def _is_below_counts(values: SortedValues, rest: list[float]) -> bool:
    """-1 is the usual code below a count, and cannot be detached from it. A real -1 ends a thinning tail."""
    rows = values.count(-1)
    is_tail = rows < values.count(rest[0]) < values.count(rest[1])
    return rest[0] >= 0 and len(rest) == NEIGHBOURS and rows >= MIN_SPIKE_ROWS and not is_tail


def _steps_from(value: float, near: list[float]) -> float:
    """How far `value` lies from the first of `near`, in their mean spacing."""
    return abs(near[0] - value) * (len(near) - 1) / abs(near[-1] - near[0])


def _is_price(values: SortedValues, value: float) -> bool:
    """Above 699, 799 and 899, the number 999 is a price."""
    like_it = [other for other in values.after(value, -1) if other > 0 and _ends_in_nine(other)]
    return len(like_it) > NEIGHBOURS // 2


def _ends_in_nine(value: float) -> bool:
    return value % 10 == 9 or round(value % 1, 2) == 0.99


def find_filled_mean(values: SortedValues, means: list[float], spike_ratio: float) -> list[float]:
    """The column's one tall spike, if it lies at one of `means`: the trace of missing values filled in."""
    for mean in means:
        at = values.ordered.searchsorted(mean)
        for value in values.ordered[max(0, at - 1) : at + 1].tolist():
            if value == 0 or not values.is_spike(value, spike_ratio):
                continue
            if abs(value - mean) <= MEAN_TOLERANCE * values.ordered.std() < np.inf:
                # Where many round numbers are spikes, one of them may happen to lie at the mean.
                distinct, counts = np.unique(values.ordered, return_counts=True)
                next_tallest = counts[(distinct != value) & (distinct != 0)].max()
                if values.count(value) >= spike_ratio / 2 * next_tallest:
                    return [value]
    return []
