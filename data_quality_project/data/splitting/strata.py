"""Assigning units to the two sides, so that each outcome has its share on both."""

from bisect import bisect_right
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..arrays import Positions, least

UNITS_PER_STRATUM = 25
"""A numeric target is cut into at most ten strata, each with at least this many units."""
TRAIN, TEST, NEW = range(3)
"""A row's mark: its side, or none yet. The order matters, as a unit takes the least mark of its rows."""

Marks = NDArray[np.int8]


def outcomes(y: pd.Series) -> NDArray[Any]:
    """The target as numbers. Classes count up from the rarest, so that a unit goes by its rarest class."""
    if y.dtype != "category":
        return y.to_numpy()
    return y.value_counts(sort=False).rank(method="first").to_numpy(np.int16)[y.array.codes]


def strata(y: pd.Series, units: Positions) -> NDArray[np.int16]:
    """For each unit: its rarest class, or the band in which the rank of its median falls."""
    found = least(outcomes(y), units)
    if y.dtype == "category":
        return found
    several = (np.bincount(units) > 1)[units]
    medians = y[several].groupby(units[several]).median()
    found[medians.index] = medians
    ordered, count = np.sort(found), min(10, max(1, len(found) // UNITS_PER_STRATUM))

    def band(value: float) -> int:
        rank = (ordered.searchsorted(value) + 1 + ordered.searchsorted(value, "right")) / 2
        return ceil(rank / len(ordered) * count)

    ends = [bisect_right(ordered, number, key=band) for number in range(1, count)]
    starts = ordered[[end for end in ends if end < len(ordered)]]
    return starts.searchsorted(found, "right").astype(np.int16)


def assigned(
    order: Positions, stratum: NDArray[np.int16], sizes: Positions, marks: Marks, share: float
) -> Marks:
    """`marks` with no unit left new. `order` is the order in which the units are considered."""
    order = order[stratum[order].argsort(kind="stable")]
    for units in np.split(order, np.bincount(stratum).cumsum()):
        marks[units] = _assigned_in_stratum(sizes[units], marks[units], share)
    return marks


def _assigned_in_stratum(sizes: Positions, marks: Marks, share: float) -> Marks:
    """Send new units to test, in turn, until the stratum has its share there."""
    wanted = share * sizes.sum() - sizes[marks == TEST].sum()
    new = sizes[marks == NEW]
    ends = new.cumsum()
    chosen = bisect_right(range(len(new)), False, key=lambda at: ends[at] - new[at] / 2 >= wanted)
    fewest = 0 if (marks == TEST).any() else 1
    most = len(new) - (0 if (marks == TRAIN).any() else 1)
    sides = np.full(len(new), TRAIN, np.int8)
    sides[: max(0, min(max(chosen, fewest), most))] = TEST
    marks[marks == NEW] = sides
    return marks
