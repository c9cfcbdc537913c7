"""What boosting may spend on a table."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ...data.splitting.folds import Fold

MOST_TREES = 2000
"""It bounds the stored size and the time to predict. A round grows one tree for each class."""
MOST_CELL_VISITS = 1_500_000_000
"""Rows times columns times trees. It bounds the time on a large table. A quick fit gets a tenth."""
FEWEST_ROUNDS = 30
"""Fewer would leave even a simple target underfitted."""
UNHURRIED_ROUNDS = 200
"""With fewer to spend, a fit is hurried: one kind of tree, one fold and long steps."""
ROWS_A_ROUND = 2000
"""With more rows than this for each round, the budget ends before overfitting begins."""
ENOUGH_HELD = 1500
"""So many held-out rows show where the loss turns, and further folds are not fitted."""


@dataclass(frozen=True)
class Budget:
    rows: int
    rounds: int
    hurried: bool

    @classmethod
    def of(cls, shape: tuple[int, ...], trees_a_round: int, *, quick: bool) -> Self:
        trees = min(MOST_TREES, MOST_CELL_VISITS // (10 if quick else 1) // math.prod(shape))
        rounds = max(trees // trees_a_round, FEWEST_ROUNDS)
        return cls(shape[0], rounds, quick or rounds < UNHURRIED_ROUNDS)

    @property
    def rate(self) -> float:
        return 0.25 if self.hurried else 0.1

    @property
    def safe_rounds(self) -> int:
        """The rounds to grow when no fold tells where to stop."""
        return min(max(self.rows // ROWS_A_ROUND, FEWEST_ROUNDS), self.rounds)

    def folds(self, cv: Any, y: np.ndarray) -> list[Fold]:
        """As many of the folds of `cv` as are worth fitting. The last come first: in time, the latest."""
        if cv is None or self.rows > ROWS_A_ROUND * self.rounds:
            return []
        varied = [(fit, held) for fit, held in cv.split() if np.ptp(y[fit])]  # One value teaches nothing.
        made = varied[::-1][: 1 if self.hurried else 3]
        return made[: np.searchsorted(np.cumsum([len(held) for _, held in made]), ENOUGH_HELD) + 1]
