"""Texts that two conventions read differently, such as `1,234` and `01/02/2024`."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from .words import Mask, matching

PLAIN_SHARE = 1 / 3
"""Of dates that are written the other way, about 60% cannot be read the usual way."""
SEVERAL_SHARE = 0.05
"""Of numbers with three decimals, 10% show their decimal mark once trailing zeros are dropped."""
SEVERAL_TEXTS = 5
"""Fewer different texts than this may be typing errors."""
ODD_SHARE = 0.1
"""Cells that contradict ten times as many others are odd ones. More than that make a tie."""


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

    def only(self, other: bool) -> Mask:
        """The texts that can be read this way and no other."""
        return self.readable & pd.isna(self.usual if other else self.other)

    def either(self, other: bool = False) -> NDArray[Any]:
        """Every value there is. `other` decides only the doubtful ones."""
        first, second = (self.other, self.usual) if other else (self.usual, self.other)
        return np.where(pd.isna(first), second, first)

    def read(self, other: bool | None) -> NDArray[Any]:
        """The values under one convention or, with none, those that are not in doubt."""
        if other is not None:
            return self.other if other else self.usual
        values = self.either()
        values[self.doubtful] = None
        return values


@dataclass(frozen=True, eq=False)
class Evidence:
    """What a column's own cells say about its convention."""

    texts: pa.Array
    ways: TwoWays
    counts: NDArray[Any]
    """The rows that hold each text."""
    rows: int

    @cached_property
    def majority(self) -> bool | None:
        """The way of nearly all cells that have only one reading. None if there are none, or on a tie."""
        # By the square root, so that a placeholder such as 12/31/9999 does not outvote the real values.
        usual, other = (np.sqrt(self.counts[self.ways.only(way)]).sum() for way in (False, True))
        fewer, more = sorted((usual, other))
        return bool(other > usual) if fewer < more and fewer <= max(1, ODD_SHARE * more) else None

    @property
    def tied(self) -> bool:
        return self.majority is None and self.supports(True)

    def supports(self, other: bool) -> bool:
        return bool(self.ways.only(other).any())

    def share(self, other: bool) -> float:
        """Of the cells whose value depends on the convention, those that can only be read this way."""
        own = self.counts[self.ways.only(other)].sum()
        return own and own / (own + self.counts[self.ways.doubtful | self.ways.only(not other)].sum())

    @cached_property
    def plainly(self) -> bool | None:
        """The majority, if it is that of the whole column. One text never is, unless every row has it."""
        if self.majority is None or self.share(self.majority) < PLAIN_SHARE:
            return None
        own = self.counts[self.ways.only(self.majority)]
        widespread = len(own) > 1 and own.sum() >= PLAIN_SHARE * self.rows
        return self.majority if widespread or len(own) >= SEVERAL_TEXTS or own.sum() >= self.rows else None

    @cached_property
    def unopposed(self) -> bool | None:
        """The majority, if it would change no other cell of the column."""
        if self.majority is None or self.share(self.majority) < 1:
            return None
        return self.majority if self._more_than_one(self.ways.only(self.majority)) else None

    @cached_property
    def repeatedly(self) -> bool | None:
        """The majority, if several different texts have it."""
        several = self.majority is not None and self.ways.only(self.majority).sum() >= SEVERAL_TEXTS
        return self.majority if several else None

    @cached_property
    def shows(self) -> bool | None:
        """The majority, if it is more than a few odd cells."""
        if (way := self.repeatedly) is None:
            return self.plainly
        # `0,950` beside `1,250` has the shape of the rest, which a typo such as `4,50` has not.
        alike = matching(self.texts.filter(self.ways.only(way)), r".*[.,]\d{3}\D*").sum() >= SEVERAL_TEXTS
        return way if self.share(way) >= SEVERAL_SHARE or alike else None

    @property
    def in_doubt(self) -> bool:
        """Whether more than a few odd cells have two readings."""
        doubtful = self.ways.doubtful
        many = doubtful.sum() >= SEVERAL_TEXTS or self.counts[doubtful].sum() >= SEVERAL_SHARE * self.rows
        return bool(many and self._more_than_one(doubtful))

    def example(self, among: Mask) -> str:
        return str(self.texts[int(among.argmax())].as_py())

    def _more_than_one(self, texts: Mask) -> bool:
        """One cell never decides for a column, unless it is the only one."""
        return bool(self.counts[texts].sum() >= min(2, self.rows))
