"""What a table in parts looks like: enough of it to learn its columns' kinds and spellings from.

That is a sample of its rows, the distinct values that the sample missed, and a count of both.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..data.fingerprints import held_in, mix
from ..io.frames import MissingValues
from ..io.sources.files import concatenated_cells
from ..io.values.column import Census, Values
from ..io.values.words import DECIMAL, MARKERS, plain, whole

SAMPLE_CELLS = 4_000_000
"""The sample comes to one process, so it is bounded in cells."""
FEWEST_ROWS = 1000
"""Fewer would not show a column's kind, however wide the table."""
MOST_ROWS = 200_000
"""More would only take longer, however narrow the table."""
MOST_LEVELS = 10_000
"""Distinct values kept of a column: those with the lowest hashes, which also estimate the total."""


def sample_step(rows: int, columns: int) -> int:
    """One row in so many is sampled. A small table is surveyed whole."""
    return max(1, -(-rows // int(np.clip(SAMPLE_CELLS // columns, FEWEST_ROWS, MOST_ROWS))))


@dataclass(frozen=True)
class Survey:
    samples: list[pd.DataFrame]
    levels: dict[str, pd.Series]
    """Distinct values, indexed by hash. There are none where the sample is the whole."""
    counts: dict[str, NDArray[np.intp]]
    """Each column's words and numbers, as `Census` counts them."""

    @classmethod
    def of(cls, part: pd.DataFrame, step: int, target: str, missing: MissingValues) -> Self:
        """The survey of one part, with about one row in `step` sampled."""
        if step == 1:
            return cls([part], {}, {})
        sample = part[mix(part.index.to_numpy().astype(np.uint64)) % np.uint64(step) == 0]
        levels, counts = {}, {}
        for name, cells in part.items():
            column = plain(cells, DECIMAL).dropna()
            measures = _measures(column)
            if len(measures) and (name != target or column.dtype.kind == "M"):
                levels[name] = measures.head(1).set_axis(np.zeros(1, np.uint64))  # One settles the kind.
            elif len(column := column[column != ""] if column.dtype.kind == "O" else column):
                levels[name] = _lowest(_by_hash(column))
                counts[name] = _counted(Values(name, column, missing.get(name, ())))
        return cls([sample.astype(dict.fromkeys(sample.select_dtypes("category"), "str"))], levels, counts)

    @classmethod
    def merged(cls, surveys: Iterable[Self]) -> Self:
        return reduce(cls._with, surveys)

    def _with(self, other: Self) -> Self:
        both = self.levels.keys() & other.levels.keys()
        levels = {name: _lowest(pd.concat([self.levels[name], other.levels[name]])) for name in both}
        counts = {name: self.counts.get(name, 0) + count for name, count in other.counts.items()}
        return type(self)(
            self.samples + other.samples, self.levels | other.levels | levels, self.counts | counts
        )

    def cells(self) -> dict[str, pd.Series]:
        """Each column's sample, followed by the values that it missed."""
        found = dict(concatenated_cells(self.samples).items())
        for name, levels in self.levels.items():
            if len(missed := levels[~held_in(levels, plain(found[name], DECIMAL))]):
                found[name] = concatenated_cells([found[name].to_frame(name), missed.to_frame(name)])[name]
        return found

    def census(self) -> dict[str, Census]:
        drawn = sum(map(len, self.samples))
        return {
            name: Census(words, numbers, min(_distinct(self.levels[name]), words), drawn)
            for name, (words, numbers) in self.counts.items()
        }


def _measures(column: pd.Series) -> pd.Series:
    """The instants and fractions, which cannot be codes."""
    if column.dtype.kind == "f":
        return column[column != np.floor(column)]
    return column if column.dtype.kind == "M" else column[:0]


def _counted(values: Values) -> NDArray[np.intp]:
    has_numbers = values.floats is not None or values.hints_at_numbers()
    return np.array([values.words.counts.sum(), np.isfinite(values.as_floats()).sum() if has_numbers else 0])


def _by_hash(column: pd.Series) -> pd.Series:
    levels = column.drop_duplicates()
    if levels.dtype.kind == "O":
        levels = levels.astype("str")
        hashes = pd.util.hash_array(levels.to_numpy(object), categorize=False)
        # A marker such as `NA` gets a low hash, so that it is always kept.
        return levels.set_axis(np.where(levels.isin(MARKERS), hashes >> np.uint64(40), hashes))
    numbers = levels.to_numpy(getattr(levels.dtype, "numpy_dtype", None))
    with np.errstate(invalid="ignore"):  # So that 7 in one file is 7.0 in another.
        numbers = numbers.astype(np.int64) if numbers.dtype.kind != "f" or whole(numbers) else numbers
    return levels.set_axis(pd.util.hash_array(numbers))


def _lowest(levels: pd.Series) -> pd.Series:
    return levels.iloc[np.unique(levels.index, return_index=True)[1][:MOST_LEVELS]]


def _distinct(levels: pd.Series) -> int:
    return len(levels) if len(levels) < MOST_LEVELS else round((MOST_LEVELS - 1) * 2.0**64 / levels.index[-1])
