"""Numbers and dates that stand for a missing value: -999, 9999, 1900-01-01, a filled-in mean."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_NINES = [10**digits - short for digits in range(2, 13) for short in (1, 2, 3)]
_REPEATS = [int(digit * length) for digit in "678" for length in range(2, 8)]
_FRACTIONS = [10**digits - short for digits in range(2, 7) for short in (0.1, 0.01, 0.75)]
_OVERFLOWS = [255, 32767, 32768, 65535, 2**31 - 1, 2**31, 2**32 - 1]
_UNSIGNED = np.array([9, *_NINES, *_REPEATS, *_FRACTIONS, *_OVERFLOWS], float).round(2)
NUMBER_CODES = np.unique([*_UNSIGNED, *-_UNSIGNED, *range(-8, 0)])
_EARLY = ["0001-01-01", "1753-01-01", "1800-01-01", "1899-12-30", "1899-12-31", "1900-01-01", "1970-01-01"]
_LATE = ["2099-12-31", "2999-12-31", "9999-01-01", "9999-12-31"]
DATE_CODES = np.array(_EARLY + _LATE, "datetime64[D]").astype(float)

NEIGHBOURS = 5
FEWEST_IN_HEAP = 5
APART_STEPS = 3
FAR_PART = 0.75
"""A code is far out when the gap before it is this part of the range of all the rest."""
MEAN_TOLERANCE = 0.005
"""In standard deviations."""


@dataclass(frozen=True)
class Values:
    """A sorted column, asked about one value at a time."""

    ordered: Floats

    def count(self, value: float) -> int:
        return int(self.ordered.searchsorted(value, "right") - self.ordered.searchsorted(value))

    def beyond(self, value: float, direction: int) -> list[float]:
        """The next few distinct values upward (1) or downward (-1)."""
        found: list[float] = []
        while len(found) < NEIGHBOURS:
            at = (
                self.ordered.searchsorted(value, "right")
                if direction > 0
                else self.ordered.searchsorted(value) - 1
            )
            if not 0 <= at < len(self.ordered):
                break
            found.append(value := float(self.ordered[at]))
        return found

    def is_heap(self, value: float, ratio: float) -> bool:
        """Whether `value` is `ratio` times as frequent as its neighbours, or as many steps past them."""
        count = self.count(value)
        if count < max(FEWEST_IN_HEAP, ratio):
            return False
        sides = [side for direction in (-1, 1) if (side := self.beyond(value, direction))]
        near = [other for side in sides for other in side]
        if len(near) < NEIGHBOURS:
            return False
        alone = len(sides) == 1 and abs(near[0] - value) >= ratio * abs(near[-1] - near[0]) / (NEIGHBOURS - 1)
        return alone or count >= ratio * max(map(self.count, near))


def held(ordered: Floats, codes: Floats) -> Floats:
    """Those of `codes` that occur."""
    return codes[ordered.searchsorted(codes, "right") > ordered.searchsorted(codes)]


def find_codes(values: Values, codes: Floats, heap_ratio: float) -> list[float]:
    """Those of `codes` that stand apart at an end of the column, or are heaped within it."""
    present = held(values.ordered, codes)
    found = {code for direction in (1, -1) for code in _at_an_end(values, set(present), direction)}
    for code in present[(present <= -9) | (present >= 999) | (codes is DATE_CODES)]:
        if values.is_heap(code, heap_ratio) and not _like_prices(values.beyond(code, -1)):
            found.add(float(code))
    return sorted(found)


def _at_an_end(values: Values, present: set[float], inward: int) -> Iterator[float]:
    """Codes may come in a run, such as 997, 998 and 999, which then stands apart as a whole."""
    run = [float(values.ordered[0 if inward > 0 else -1])]
    while run[-1] in present and (rest := values.beyond(run[-1], inward)):
        if _stands_apart(values, run, rest, inward):
            yield from run
        run.append(rest[0])


def _stands_apart(values: Values, run: list[float], rest: list[float], inward: int) -> bool:
    code, count = run[-1], sum(map(values.count, run))
    if len(rest) < 2 or _like_prices(rest) or (inward > 0 and 0 < code < 999) or (inward < 0 and code < 0):
        return False
    gap, step = abs(rest[0] - code), abs(rest[-1] - rest[0]) / (len(rest) - 1)
    apart, counts = gap >= APART_STEPS * step, [values.count(value) for value in rest]
    if code < 0 <= rest[0]:
        if apart:
            return count > 1 or code <= -99
        # Whole numbers that run on below zero thin out on the way. A code comes all at once.
        thinning = count < counts[0] < counts[1]
        many_values = values.ordered[-1] >= APART_STEPS * NEIGHBOURS * step or counts[0] < count
        return (
            run == [-1]
            and len(rest) == NEIGHBOURS
            and count >= FEWEST_IN_HEAP
            and many_values
            and not thinning
        )
    far = gap >= FAR_PART * abs(values.ordered[-1 if inward > 0 else 0] - rest[0])
    heaped = count >= max(FEWEST_IN_HEAP, APART_STEPS * max(counts))
    return apart and (heaped or (far and (count >= APART_STEPS or abs(code) >= 999)))


def _like_prices(near: list[float]) -> bool:
    """Among 699, 799 and 899, the number 999 is a price."""
    return (
        sum(value > 0 and (value % 10 == 9 or round(value % 1, 2) == 0.99) for value in near)
        > NEIGHBOURS // 2
    )


def filled_mean(values: Values, means: list[float], heap_ratio: float) -> list[float]:
    """The value at one of the column's `means`, if it is heaped: the trace of gaps filled in."""
    for mean in means:
        at = values.ordered.searchsorted(mean)
        for value in values.ordered[max(0, at - 1) : at + 1].tolist():
            heaped = value != 0 and values.is_heap(value, heap_ratio)
            if heaped and abs(value - mean) <= MEAN_TOLERANCE * values.ordered.std() < np.inf:
                # Where many round numbers are heaped, one of them may lie at the mean by chance.
                distinct, counts = np.unique(values.ordered, return_counts=True)
                if (
                    values.count(value)
                    >= heap_ratio / 2 * counts[(distinct != value) & (distinct != 0)].max()
                ):
                    return [value]
    return []
