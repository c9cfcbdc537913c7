"""What a model's inputs were like in training, in brief, and which cells of other rows are unlike that."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pydantic import BaseModel
from scipy.special import bdtrc

from ..io.schema import Notes
from .splitting.sampling import sample_rows
from .splitting.sides import Side

type Way = Literal["missing", "unseen", "far", "zero"]

ROWS = 50_000
"""The training rows that are read."""
MARGIN = 0.5
"""A number is far off beyond this part of its column's range from either end."""
TINY = 5
"""It is also far off if it is this many times smaller in size than nearly all the others."""
LEAST_RISE = 0.1
"""Odd cells matter if their share is this much above that of training."""
ALPHA = 0.001
"""For the test of that share, in which a row or two prove little."""
_SAYS: dict[Way, str] = {
    "missing": "is missing",
    "unseen": "has a level that the model has not seen",
    "far": "lies far from its training values",
    "zero": "is zero",
}


class Input(BaseModel):
    levels: list[str] | None = None
    bounds: tuple[float, float, float] | None = None
    """A number is far off under the first, over the second, or smaller in size than the third."""
    shares: dict[Way, float] = {}
    """How often cells are odd in each way even so."""

    @classmethod
    def of(cls, column: pd.Series) -> Self:
        present, shares = column.dropna(), dict[Way, float]()
        if column.dtype == "category":
            counts = present.value_counts().loc[lambda counts: counts > 0]
            # Levels that occur once show how many unseen ones to expect, as Good and Turing found.
            known, shares["unseen"] = cls(levels=list(counts.index)), (counts == 1).sum() / len(column)
        elif column.dtype.kind == "f" and present.nunique() > 2:
            low, high = present.min(), present.max()
            small = present[present != 0].abs().quantile(0.01) / TINY
            known = cls(bounds=(low - MARGIN * (high - low), high + MARGIN * (high - low), small))
        else:
            known = cls()
        known.shares = {way: float(odd.mean()) for way, odd in known.odd(column)} | shares
        return known

    @cached_property
    def _levels(self) -> pd.Index:
        return pd.Index(self.levels or [], "str")

    def odd(self, column: pd.Series) -> Iterator[tuple[Way, NDArray[np.bool_]]]:
        cells = column.array
        yield "missing", cells.isna()
        if self.levels is not None:
            yield "unseen", np.append(self._levels.get_indexer(cells.categories) < 0, False)[cells.codes]
        if self.bounds:
            (low, high, small), values = self.bounds, cells.to_numpy()
            yield "far", (values < low) | (values > high) | ((np.abs(values) < small) & (values != 0))
            yield "zero", values == 0


@dataclass(frozen=True)
class Unlike:
    """Cells of one column that are odd in one way, and far more often than in training."""

    name: str
    way: Way
    rows: NDArray[np.bool_]
    example: object

    def __str__(self) -> str:
        example = f"{self.example:g}" if self.way == "far" else repr(self.example)
        such = f", such as {example}," if self.way in ("far", "unseen") else ""
        return f"{self.name} {_SAYS[self.way]}{such} in {self.rows.sum():,} of {len(self.rows):,} rows"


class Reference(BaseModel):
    inputs: dict[str, Input]

    @classmethod
    def of(cls, train: Side) -> Self:
        frame = train.fetch(sample_rows(train.y, ROWS), train.features)
        return cls(inputs={name: Input.of(column) for name, column in frame.items()})

    def unlike(self, frame: pd.DataFrame) -> Iterator[Unlike]:
        for name, known in self.inputs.items():
            for way, odd in known.odd(frame[name]) if name in frame else ():
                count, usual = np.count_nonzero(odd), known.shares[way]
                if way == "zero" and usual > LEAST_RISE:  # Then zero is a value like any other.
                    continue
                is_frequent = count and count / len(odd) - usual >= LEAST_RISE
                if is_frequent and bdtrc(count - 1, len(odd), 2 * usual / (1 + usual)) <= ALPHA:
                    yield Unlike(name, way, odd, frame[name].iloc[odd.argmax()])

    def remarks(self, frame: pd.DataFrame, notes: Notes) -> list[str]:
        """Cells that are missing because they could not be read are left to `notes`."""
        found = [
            one for one in self.unlike(frame) if one.way != "missing" or one.name not in notes.unreadable
        ]
        return [f"{one}, which is unlike training. Those predictions may be far off." for one in found]
