"""Jumps in time that a table's own spacing makes implausible, as a misdated delivery leaves them."""

import numpy as np
from numpy.typing import NDArray

JUMP_RATIO = 10
"""A jump is this many times the longest ordinary pause, so a wrong year shows even among monthly rows."""
LEAST_SHARE = 0.05
"""A pause under this share of the time that the rows cover is a holiday or an outage."""
MOST_JUMPS = 3
"""Long pauses that are more frequent than this are how the rows are spaced."""
ALIKE = 0.1
"""Pauses whose lengths differ by less than this share recur, as a shop's closed seasons do."""


def jumps(times: NDArray[np.float64]) -> list[tuple[float, float]]:
    """The last instant before each jump and the first after it, in order."""
    values = np.unique(times[~np.isnan(times)])
    pauses = np.diff(values)
    longest = np.argsort(-pauses, kind="stable")[: MOST_JUMPS + 1]
    lengths = pauses[longest]
    stand_out = np.flatnonzero(lengths[:-1] / JUMP_RATIO > lengths[1:])
    if not len(stand_out):
        return []
    unusual = longest[: stand_out[-1] + 1]
    covered = np.delete(pauses, unusual).sum()
    return [
        (float(values[at]), float(values[at + 1]))
        for at in np.sort(unusual)
        if pauses[at] > LEAST_SHARE * covered and np.isclose(lengths, pauses[at], ALIKE, 0).sum() == 1
    ]
