"""A few figures for each column in each period, by which one period can be told from the others."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ...io.frames import Floats
from ...io.schema import Schema
from ..arrays import Positions
from ..column_profile import ColumnProfile
from ..fingerprints import Hashes, cell_hashes, row_hashes

TABLE = ""
"""In place of a column's name, for a measure of whole rows."""
QUANTILES = {"low": 0.1, "median": 0.5, "high": 0.9}
BINS = 10
"""A column's mix is counted over so many ranges, or over its commonest levels and the rest."""
RELATED = 0.4
"""A weaker correlation is not watched."""
PROBED_ROWS = 2000
"""Enough to find which columns are related."""

type Measured = Iterator[tuple[str, Floats]]


@dataclass(frozen=True)
class Periods:
    """Rows of the source, numbered by period from 0, followed by those of a batch as the last period."""

    frame: pd.DataFrame
    of_row: Positions
    schema: Schema
    reported: Mapping[str, Hashes]
    """For each category, the levels that the batch does not count as new although `frame` may lack them."""

    def measures(self) -> pd.DataFrame:
        """A row for each period, and a column for each column's name and measure."""
        found = {(name, measure): values for name in self.frame for measure, values in self._of_column(name)}
        repeats = pd.DataFrame({"period": self.of_row, "row": row_hashes(self.frame)}).duplicated()
        return pd.DataFrame(found | {(TABLE, "repeats"): self._share(repeats.to_numpy())})

    @cached_property
    def _count(self) -> int:
        return int(self.of_row[-1]) + 1

    @cached_property
    def _is_source(self) -> np.ndarray:
        return self.of_row < self.of_row[-1]

    def _share(self, values: np.ndarray, among: np.ndarray | slice = slice(None)) -> Floats:
        periods = self.of_row[among]
        return np.bincount(periods, values[among], self._count) / np.bincount(periods, minlength=self._count)

    def _of_column(self, name: str) -> Measured:
        column = ColumnProfile(self.frame[name], self.schema.kind(name))
        present = ~column.is_missing
        yield "missing", self._share(column.is_missing)
        if column.kind in ("date", "identifier") or not (present & self._is_source).any():
            return
        if column.kind == "category":
            values: np.ndarray = column.codes
            yield "new", self._new_levels(name, values, present)
            counts = np.bincount(values[present & self._is_source], minlength=values.max() + 1)
            bins = np.minimum((-counts).argsort().argsort(), BINS)[values] + 1
            bins[counts[values] == 0] = 0
        else:
            values = column.values
            yield "zeros", self._share(values == 0, present)
            yield from self._relation(name)
            edges = np.quantile(values[present & self._is_source], np.arange(1, BINS) / BINS)
            bins = edges.searchsorted(values)
        yield "moved", self._moved(bins, present)
        yield from self._of_order(values, present, with_quantiles=column.kind in ("number", "text"))

    def _new_levels(self, name: str, codes: np.ndarray, present: np.ndarray) -> Floats:
        first = pd.Series(self.of_row).groupby(codes).transform("min").to_numpy()
        is_new = first == self.of_row
        batch = ~self._is_source
        is_new[batch] &= ~np.isin(cell_hashes(self.frame[name][batch]), self.reported[name])
        shares = self._share(is_new, present)
        shares[: max(1, self._count // 4)] = np.nan  # At first every level is new.
        return shares

    def _moved(self, bins: Positions, present: np.ndarray) -> Floats:
        """The total variation distance of each period's mix from that of the source."""
        size = BINS + 2
        cells = (self.of_row * size + bins)[present]
        counts = np.bincount(cells, minlength=self._count * size).reshape(-1, size)
        overall = counts[:-1].sum(axis=0) / counts[:-1].sum()
        return np.abs(counts / counts.sum(axis=1, keepdims=True) - overall).sum(axis=1) / 2

    def _of_order(self, values: np.ndarray, present: np.ndarray, with_quantiles: bool) -> Measured:
        periods, values = self.of_row[present], values[present]
        order = np.lexsort((values, periods))
        periods, values = periods[order], values[order]
        sizes = np.bincount(periods, minlength=self._count)
        runs = np.flatnonzero(np.r_[True, (values[1:] != values[:-1]) | (periods[1:] != periods[:-1])])
        longest = np.zeros(self._count)
        np.maximum.at(longest, periods[runs], np.diff(runs, append=len(values)))
        yield "commonest", longest / sizes
        for measure, share in QUANTILES.items() if with_quantiles else ():
            at = sizes.cumsum() - sizes + np.round(share * (sizes - 1)).astype(np.intp)
            yield measure, np.where(sizes > 0, values[np.minimum(at, len(values) - 1)], np.nan)

    @cached_property
    def _partners(self) -> pd.Series:
        """For each number that has one, the other that is most correlated with it."""
        rows = np.flatnonzero(self._is_source)
        numbers = self.frame.iloc[rows[:: max(1, len(rows) // PROBED_ROWS)]].select_dtypes("float")
        ranks = numbers.rank(pct=True).fillna(0.5).to_numpy()
        related = np.nan_to_num(np.abs(np.atleast_2d(np.corrcoef(ranks.T)))) if ranks.size else np.eye(0)
        np.fill_diagonal(related, 0)
        kept = np.flatnonzero(related.max(axis=1, initial=0) >= RELATED)
        return pd.Series([numbers.columns[related[at].argmax()] for at in kept], numbers.columns[kept])

    def _relation(self, name: str) -> Measured:
        """The rank correlation with its partner, which is lost when values sit on the wrong rows."""
        if name in self._partners:
            x, y = (self.frame[each].rank().to_numpy() for each in (name, self._partners[name]))
            both = ~np.isnan(x + y)
            x, y = (each - self._share(each, both)[self.of_row] for each in (x, y))
            xy, xx, yy = (self._share(product, both) for product in (x * y, x * x, y * y))
            yield "relation", xy / np.sqrt(xx * yy)
