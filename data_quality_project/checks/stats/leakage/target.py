"""The target of a sample of training rows, in the forms that the probes need."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ....data.arrays import Positions, seen_before
from ....data.duplicates.matching import Floats
from ....data.splitting.sampling import among_first
from ....data.splitting.sides import Train

SAMPLE_ROWS, SAMPLE_CELLS, FEWEST_ROWS = 20_000, 2_000_000, 1000
ROWS_PER_RARE_CLASS = 200
MOST_EVENTS = 8
TAILS = (0.002, 0.998)


@dataclass(frozen=True, eq=False)
class Target:
    values: Floats
    """The numbers, or the class codes."""
    classes: list[str]
    """Empty for a numeric target."""
    units: Positions
    """Rows that share a unit are not independent."""

    @cached_property
    def readings(self) -> dict[str, "Target"]:
        """The target itself under an empty description, then each event as a target of its own."""
        events = self.events if self.distinct > 2 else {}
        return {"": self} | {
            name: Target(held.astype(float), ["no", "yes"], self.units) for name, held in events.items()
        }

    def part(self, rows: NDArray[np.bool_]) -> "Target":
        return Target(self.values[rows], self.classes, self.units[rows])

    @cached_property
    def scales(self) -> list[Floats]:
        """A numeric target as ranks, and as it is but for its far tails. Noise may be even in either."""
        scales = [
            pd.Series(self.values).rank().to_numpy(),
            self.values.clip(*np.quantile(self.values, TAILS)),
        ]
        return [scale for scale in scales if scale.std()]

    @cached_property
    def depths(self) -> list[Floats]:
        """For each row, the share of rows with a target at least as high; then at least as low."""
        return [pd.Series(sign * self.values).rank(method="max", pct=True).to_numpy() for sign in (-1, 1)]

    @cached_property
    def order(self) -> Positions:
        return self.values.argsort(kind="stable")

    @cached_property
    def steps(self) -> Positions:
        """For each row, how many distinct values of the target lie below its own."""
        return np.unique(self.values, return_inverse=True)[1]

    @cached_property
    def next_value(self) -> Floats:
        """For each row, the next higher value that the target takes."""
        return np.append(np.unique(self.values)[1:], np.nan)[self.steps]

    @cached_property
    def distinct(self) -> int:
        return len(np.unique(self.values))

    @cached_property
    def events(self) -> dict[str, NDArray[np.bool_]]:
        """Yes-or-no readings of the target, by description: its classes, or its outer quarters."""
        if self.classes:
            common = np.argsort(-np.bincount(self.values.astype(np.intp)), kind="stable")[:MOST_EVENTS]
            return _varying({f"is {self.classes[code]!r}": self.values == code for code in common})
        return self._ends(1 / 4)

    @cached_property
    def broad_events(self) -> dict[str, NDArray[np.bool_]]:
        """Its classes, or its outer thirds, which hold the whole of a quarter however that was cut."""
        return self.events if self.classes else self._ends(1 / 3)

    def _ends(self, share: float) -> dict[str, NDArray[np.bool_]]:
        low, high = np.quantile(self.values, [share, 1 - share])
        return _varying({f"is above {high:g}": self.values > high, f"is at most {low:g}": self.values <= low})


def _varying(events: dict[str, NDArray[np.bool_]]) -> dict[str, NDArray[np.bool_]]:
    return {name: event for name, event in events.items() if 0 < event.sum() < len(event)}


def sample_rows(train: Train) -> Positions:
    """Shuffled positions: one row of each record, a bounded number of them, and enough of each rare class."""
    rows = np.random.default_rng(0).permutation(len(train))
    if not train.study.group and train.units.max() + 1 < len(train):
        rows = rows[~seen_before(train.units[rows])]
    count = np.clip(SAMPLE_CELLS // len(train.schema.columns), FEWEST_ROWS, SAMPLE_ROWS)
    if train.y.dtype != "category" or len(rows) <= count:
        return rows[:count].copy()
    classes = train.y.array
    early = among_first(classes.codes[rows], np.full(len(classes.categories), ROWS_PER_RARE_CLASS))
    wanted = np.union1d(np.arange(count), np.flatnonzero(early)[:SAMPLE_ROWS])
    return np.random.default_rng(0).permutation(rows[wanted])


def target_of(train: Train, rows: Positions) -> Target:
    y = train.y.iloc[rows]
    if y.dtype == "category":
        return Target(y.cat.codes.to_numpy(float), list(y.cat.categories), train.units[rows])
    return Target(y.to_numpy(), [], train.units[rows])
