"""How much the rows of some pairs resemble each other, in one column.

Likeness is 0 if they differ as much as other pairs do, and 1 if they are identical.
"""

from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from .arrays import Positions
from .duplicates.matching import Floats

MOST_PAIRS = 4000
"""Enough pairs of rows to measure a likeness to a few hundredths."""
MOST_COMPARED = 40
"""Rows are compared in so many features, which bounds the time."""
STANDARD_ERRORS = 4
"""A likeness must be this significant, since many columns are tried."""


class Comparable(NamedTuple):
    """A column as ranks from 0 to 1 or, if it has no order, as codes."""

    values: Floats
    ranked: bool

    @classmethod
    def of(cls, column: pd.Series) -> Self:
        if column.dtype.kind in "fM":
            return cls(column.rank(pct=True, na_option="bottom").to_numpy(), True)
        return cls(pd.factorize(column)[0].astype(float), False)

    def distances(self, rows: Positions, others: Positions) -> Floats:
        differences = self.values[rows] - self.values[others]
        return np.square(differences) if self.ranked else (differences != 0).astype(float)

    def likeness(self, rows: Positions, partners: Positions, controls: Positions) -> float:
        """Of `rows` to their `partners`, as against their `controls`. It is 0 unless significant."""
        thinned = slice(None, None, 1 + len(rows) // MOST_PAIRS)
        near, far = (self.distances(rows[thinned], others[thinned]) for others in (partners, controls))
        gain = far - near
        if not len(gain) or gain.mean() <= STANDARD_ERRORS * gain.std() / np.sqrt(len(gain)):
            return 0.0
        return float(gain.mean() / far.mean())


def at_random(rows: Positions) -> Positions:
    """The same rows in another order, as controls."""
    return np.random.default_rng(0).permutation(rows)
