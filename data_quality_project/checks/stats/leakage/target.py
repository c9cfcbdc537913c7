"""What a column might give away: the target, or a yes-or-no event of it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata

from ....data.arrays import Positions
from ....data.duplicates.matching import Floats

Mask = NDArray[np.bool_]

MOST_CLASSES = 8
"""Only the commonest classes are searched one by one, which bounds the time."""
CLIPPED_SHARE = 0.002
"""So much of each tail of a numeric target is clipped, or a few rows would decide its variance."""


@dataclass(frozen=True, eq=False)
class Target:
    values: Floats
    """The numbers, or the class codes."""
    classes: list[str]
    """Empty for a numeric target."""
    units: Positions
    """Rows that share a unit are copies or belong to one group, so they are not independent."""

    def take(self, rows: Mask) -> Self:
        return type(self)(self.values[rows], self.classes, self.units[rows])

    def yes_or_no(self, held: Mask) -> Self:
        """Another target over the same rows."""
        return type(self)(held.astype(float), ["no", "yes"], self.units)

    @cached_property
    def distinct(self) -> int:
        return len(np.unique(self.values))

    @cached_property
    def dense_ranks(self) -> Positions:
        return np.unique(self.values, return_inverse=True)[1]

    @cached_property
    def scales(self) -> list[Floats]:
        """A numeric target as ranks and as it is, since a leak's noise may be even on either scale."""
        clipped = self.values.clip(*np.quantile(self.values, [CLIPPED_SHARE, 1 - CLIPPED_SHARE]))
        return [scale for scale in (rankdata(self.values), clipped) if scale.std()]

    @cached_property
    def events(self) -> dict[str, Mask]:
        """By description: being of each class, or lying in the top or the bottom quarter."""
        return self._events(1 / 4)

    @cached_property
    def broad_events(self) -> dict[str, Mask]:
        """As `events`, with thirds. A third holds the whole of a quarter that was cut on other rows."""
        return self._events(1 / 3)

    @cached_property
    def outcomes(self) -> dict[str, Self]:
        """The target itself under an empty description, then each event that says something else."""
        if self.distinct <= 2:
            return {"": self}
        return {"": self} | {name: self.yes_or_no(held) for name, held in self.events.items()}

    def _events(self, tail: float) -> dict[str, Mask]:
        if self.classes:
            common = np.argsort(-np.bincount(self.values.astype(np.intp)), kind="stable")[:MOST_CLASSES]
            events = {f"is {self.classes[code]!r}": self.values == code for code in common}
        else:
            low, high = np.quantile(self.values, [tail, 1 - tail])
            events = {f"is above {high:g}": self.values > high, f"is at most {low:g}": self.values <= low}
        return {name: held for name, held in events.items() if held.any() and not held.all()}
