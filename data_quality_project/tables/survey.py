"""What a table in parts looks like: enough of it to learn its columns' kinds and spellings from.

That is a sample of its rows, the distinct values that the sample missed, and a count of both.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Self

import numpy as np
import pandas as pd

from ..cluster.frames import Frame, by_parts, gathered
from ..cluster.partitioned import Partitioned
from .fingerprints import held_in, mix
from .sources.files import concatenated_cells
from .values.column import Census
from .values.words import MARKERS, plain, whole

SAMPLE_CELLS = 4_000_000
FEWEST_ROWS, MOST_ROWS = 1000, 200_000
MOST_LEVELS = 10_000
"""Of more distinct values, those with the lowest hashes are kept. How low tells how many there are."""


def sample_step(rows: int, columns: int) -> int:
    """One row in so many is sampled. A small table is surveyed whole."""
    return max(1, -(-rows // int(np.clip(SAMPLE_CELLS // columns, FEWEST_ROWS, MOST_ROWS))))


@dataclass(frozen=True)
class Survey:
    samples: list[pd.DataFrame]
    levels: dict[str, pd.Series]
    """Distinct values, indexed by hash. There are none where the sample is the whole."""
    counts: dict[str, int]

    @classmethod
    def of(cls, part: pd.DataFrame, step: int, target: str | None = None) -> Self:
        if step == 1:
            return cls([part], {}, {})
        drawn = mix(part.index.to_numpy().astype(np.uint64)) % np.uint64(step) == 0
        columns = {name: plain(column).dropna() for name, column in part.items()}
        columns = {
            name: column for name, column in columns.items() if name == target or _may_be_codes(column)
        }
        columns = {name: c[c != ""] if c.dtype.kind == "O" else c for name, c in columns.items()}
        sample = part[drawn]
        return cls(
            [sample.astype(dict.fromkeys(sample.select_dtypes("category"), "str"))],
            {name: _lowest(_by_hash(column)) for name, column in columns.items() if len(column)},
            {name: len(column) for name, column in columns.items()},
        )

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
            if len(missed := levels[~held_in(levels, plain(found[name]))]):
                found[name] = concatenated_cells([found[name].to_frame(name), missed.to_frame(name)])[name]
        return found

    def census(self) -> dict[str, Census]:
        return {
            name: Census(self.counts[name], min(_distinct(levels), self.counts[name]))
            for name, levels in self.levels.items()
        }


def surveyed(frame: Frame) -> tuple[Mapping[str, pd.Series], Mapping[str, Census]]:
    """The cells and census of a typed frame. One that is in memory needs no sample."""
    if not isinstance(frame, Partitioned) or not frame.dtypes:
        return gathered(frame), {}
    step = sample_step(len(frame), len(frame.dtypes))
    survey = Survey.merged(by_parts(frame, lambda part: Survey.of(part, step)))
    return survey.cells(), survey.census()


def _may_be_codes(column: pd.Series) -> bool:
    return column.dtype.kind != "M" and (column.dtype.kind != "f" or whole(column.to_numpy(float)))


def _by_hash(column: pd.Series) -> pd.Series:
    levels = column.drop_duplicates()
    if levels.dtype.kind == "O":
        levels = levels.astype("str")
        hashes = pd.util.hash_array(levels.to_numpy(object), categorize=False)
        return levels.set_axis(np.where(levels.isin(MARKERS), hashes >> np.uint64(40), hashes))  # always kept
    numbers = levels.to_numpy(getattr(levels.dtype, "numpy_dtype", None))
    with np.errstate(invalid="ignore"):  # So that 7 in one file is 7.0 in another.
        numbers = numbers.astype(np.int64) if numbers.dtype.kind != "f" or whole(numbers) else numbers
    return levels.set_axis(pd.util.hash_array(numbers))


def _lowest(levels: pd.Series) -> pd.Series:
    return levels.iloc[np.unique(levels.index, return_index=True)[1][:MOST_LEVELS]]


def _distinct(levels: pd.Series) -> int:
    return len(levels) if len(levels) < MOST_LEVELS else round((MOST_LEVELS - 1) * 2.0**64 / levels.index[-1])
