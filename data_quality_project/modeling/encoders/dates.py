"""A date as elapsed days, and as its place in the day, the week and the year."""

from typing import Any, Self

import numpy as np
import pandas as pd

from ..columns import Matrix, days
from .encoder import Encoder

CYCLES = {"day": 1.0, "week": 7.0, "year": 365.2425}
FEWEST_CYCLES = 1.5
"""A cycle that training has not seen repeat is the trend in disguise, and misleads about the future."""
MONDAY = 4
"""Days from the start of 1970 to its first Monday."""


class DateParts(Encoder):
    """Scikit-learn has no encoder of dates."""

    def fit(self, column: pd.Series, y: Any = None) -> Self:
        elapsed = days(column)
        self.cycles_ = [name for name, length in CYCLES.items() if np.ptp(elapsed) >= FEWEST_CYCLES * length]
        self.suffixes_ = [
            suffix for suffix, part in self._parts(elapsed).items() if not suffix or np.ptp(part)
        ]
        return self

    def transform(self, column: pd.Series) -> Matrix:
        parts = self._parts(days(column))
        return np.column_stack([parts[suffix] for suffix in self.suffixes_])

    def _parts(self, elapsed: Matrix) -> dict[str, np.ndarray]:
        parts: dict[str, np.ndarray] = {"": elapsed}
        for name in self.cycles_:
            if name == "week":
                weekday = np.floor(elapsed - MONDAY) % 7
                parts |= {" (weekday)": weekday, " (weekend)": weekday // 5}
            else:
                phase = np.round(elapsed / CYCLES[name] % 1, 6)  # Rounded, so that a fixed hour is constant.
                angle = 2 * np.pi * phase
                parts |= {
                    f" (time of {name})": phase,
                    f" (sine of {name})": np.sin(angle),
                    f" (cosine of {name})": np.cos(angle),
                }
        return parts
