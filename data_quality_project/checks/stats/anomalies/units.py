"""Telling which implausible values are right but for a power of ten."""

import numpy as np

from .tails import Floats

FEWEST_SLIPS = 3
"""One or two values cannot show which factor is meant."""
POWERS = (1, 2, 3, 6)
OFF_CENTRE = 0.3
"""Their median may miss the others' by this much, as a logarithm to base ten."""
MENDED = 0.9
"""This share of them must then lie among the others."""


def rescaling(odd: Floats, usual: Floats) -> dict[str, float] | None:
    """A `clean.rescale` rule for the sorted `odd` values, which all lie on one side of the `usual` ones."""
    odd, usual = odd[odd > 0], usual[usual > 0]
    if len(odd) < FEWEST_SLIPS or not len(usual) or odd[0] == odd[-1]:
        return None
    off = np.log10(np.median(odd) / np.median(usual))
    if abs(power := round(off)) not in POWERS or abs(off - power) > OFF_CENTRE:
        return None
    mended = odd / 10.0**power
    if np.mean((mended >= usual[0] / 2) & (mended <= 2 * usual[-1])) < MENDED:
        return None
    side, ends = ("above", (usual[-1], odd[0])) if power > 0 else ("below", (odd[-1], usual[0]))
    middle = np.sqrt(ends[0] * ends[1])
    limit = next(
        short for digits in range(2, 18) if ends[0] < (short := float(f"{middle:.{digits}g}")) < ends[1]
    )
    return {side: limit, "times": 10.0**-power}
