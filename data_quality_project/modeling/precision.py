"""Giving a column another origin or unit where single precision could not tell its values apart.

Forests, boosting's gradients and large tables all work in single precision.
"""

from typing import Self

import numpy as np

from .columns import Matrix

NARROWEST = 1e-4
"""Scikit-learn's trees take values within 1e-7 for equal, which leaves a range of this size 1,000 steps."""
WIDEST = 1e15
"""Squares of a wider range, summed over many rows, overflow."""
FARTHEST = 1e4
"""Seven digits leave about 1,000 steps to a range that lies this many times its width from zero."""


def origins_and_units(values: Matrix) -> tuple[Matrix, Matrix]:
    """For each column, what to subtract and what to divide by: 0 and 1 unless it needs more."""
    low, high = values.min(axis=0).astype(np.float64), values.max(axis=0).astype(np.float64)
    half = high / 2 - low / 2  # The whole range can overflow.
    out_of_range = (half > WIDEST / 2) | ((half > 0) & (half < NARROWEST / 2))
    return np.where((half > 0) & (np.abs(low) / FARTHEST > 2 * half), low, 0), np.where(out_of_range, half, 1)


class Rebasing:
    """An origin and a unit for each column of several blocks."""

    def __init__(self, origins: Matrix, units: Matrix) -> None:
        self.origins_, self.units_ = origins, units

    @classmethod
    def of(cls, blocks: list[Matrix], *, may_shift: bool) -> Self | None:
        """None if no column needs it."""
        origins, units = map(np.concatenate, zip(*map(origins_and_units, blocks), strict=True))
        if not may_shift:
            origins[:] = 0
        return cls(origins, units) if origins.any() or (units != 1).any() else None

    def applied(self, blocks: list[Matrix]) -> list[Matrix]:
        ends = np.cumsum([block.shape[1] for block in blocks])[:-1]
        bases = zip(blocks, np.split(self.origins_, ends), np.split(self.units_, ends), strict=True)
        return [
            (block - origins) / units if origins.any() or (units != 1).any() else block
            for block, origins, units in bases
        ]
