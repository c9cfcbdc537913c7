"""Each column's summary, computed once and shared by the checks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..splitting.sides import Side, Split
from ..study import Study
from .options import Kind
from .schema import Schema


@dataclass(frozen=True, eq=False)
class ColumnProfile:
    series: pd.Series
    kind: Kind

    @cached_property
    def gaps(self) -> NDArray[np.bool_]:
        return self.series.isna().to_numpy()

    @cached_property
    def missing(self) -> int:
        return int(self.gaps.sum())

    @cached_property
    def values(self) -> NDArray[np.float64]:
        """A number, boolean or date column as floats, NaN for gaps. Dates are days since 1970."""
        if self.kind == "date":
            return ((self.series - pd.Timestamp(0)) / pd.Timedelta(days=1)).to_numpy()
        return self.series.to_numpy()

    @cached_property
    def ordered(self) -> NDArray[np.float64]:
        """`values` sorted, without the gaps."""
        return np.sort(self.values)[: len(self.series) - self.missing]


@dataclass(frozen=True, eq=False)
class Profile:
    """What a table or split check is given."""

    split: Split
    history: Sequence[Mapping[str, tuple[int, int]]] = ()
    """Earlier runs and batches, oldest first: for each column, its missing cells and its rows."""

    @property
    def study(self) -> Study:
        return self.split.study

    @property
    def schema(self) -> Schema:
        return self.split.schema

    @cached_property
    def train(self) -> dict[str, ColumnProfile]:
        return _columns(self.split.train)

    @cached_property
    def test(self) -> dict[str, ColumnProfile]:
        return _columns(self.split.test)

    def features(self, *kinds: Kind) -> list[str]:
        """The feature columns, of the given kinds if any are given."""
        return [n for n in self.split.train.features if not kinds or self.schema.kind(n) in kinds]


def _columns(side: Side) -> dict[str, ColumnProfile]:
    return {name: ColumnProfile(side.frame[name], side.schema.kind(name)) for name in side.frame}
