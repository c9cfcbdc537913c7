"""Texts that two conventions read differently, such as `1,234` and `01/02/2024`."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .words import Mask


@dataclass(frozen=True, eq=False)
class TwoWays:
    """Each text's value under both conventions; NaN or NaT where it has none."""

    usual: NDArray[Any]
    """With a decimal point, or with the month first."""
    other: NDArray[Any]
    """With a decimal comma, or with the day first."""

    @cached_property
    def readable(self) -> Mask:
        return pd.notna(self.usual) | pd.notna(self.other)

    @cached_property
    def doubtful(self) -> Mask:
        return pd.notna(self.usual) & pd.notna(self.other) & (self.usual != self.other)

    @cached_property
    def votes(self) -> tuple[int, int]:
        """How many texts can be read only the usual way, and how many only the other way."""
        return int(pd.isna(self.other[self.readable]).sum()), int(pd.isna(self.usual[self.readable]).sum())

    @property
    def shows_other(self) -> bool | None:
        """Whether the texts themselves show the other convention; None if they show neither, or both."""
        usual, other = self.votes
        return other > usual if max(usual, other) > 10 * min(usual, other) else None

    def read(self, other: bool) -> NDArray[Any]:
        """The values. `other` decides only the doubtful ones."""
        first, second = (self.other, self.usual) if other else (self.usual, self.other)
        return np.where(pd.isna(first), second, first)
