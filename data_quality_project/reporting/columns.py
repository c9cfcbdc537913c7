"""Pictures of one column at a time."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..checks.finding import worst_first
from ..data.column_profile import ColumnProfile
from ..data.fingerprints import held_in
from ..data.profile import Profile
from ..data.splitting.sides import Split
from . import axes, charts
from .axes import Ticker, extent
from .charts import Floats
from .result import Result
from .svg import Chart, Legend
from .text import LONGEST_NAME, one_line, percent

NUMERIC = ("number", "date", "text")
"""Kinds drawn along an axis. Text is drawn by its length."""
SHOWN_LEVELS = 6
LEADING_COLUMNS = 3
MOST_BINS = 30
TAIL = 0.01
"""The share at each end that may be gathered into the last bar, when it would squash the rest."""
COMMON = 0.05
"""A value that this share of the training rows hold is an ordinary one, wherever it lies."""
FEWEST_COMMON = 10


@dataclass(frozen=True)
class Columns:
    split: Split
    values: bool = True
    """If false, no picture shows a cell value: axes are unmarked and categories numbered."""

    @cached_property
    def profile(self) -> Profile:
        return Profile(self.split)

    def sides(self, name: str) -> dict[str, ColumnProfile]:
        test = {"test": self.profile.test[name]} if len(self.split.test) else {}
        return {"train": self.profile.train[name]} | test

    @property
    def legend(self) -> Legend:
        return (("train", "train"), ("test", self.profile.test_name)) if len(self.split.test) else ()

    def ticks(self, name: str) -> Ticker:
        if not self.values:
            return axes.unmarked
        return axes.dates if self.split.schema.kind(name) == "date" else axes.numbers

    def labels(self, name: str, levels: pd.Index) -> list[str]:
        """Without values, a level is known by its rank among the training rows, in every picture alike."""
        if self.values:
            return [one_line(level, LONGEST_NAME) for level in levels]
        counts = self._level_counts(name).train
        ranked = sorted(counts.index, key=lambda level: (-counts[level], str(level)))
        noun = "class" if name == self.split.schema.target else "value"
        return [f"{noun} {rank + 1}" for rank in pd.Index(ranked).get_indexer(levels)]

    def compared(self, name: str) -> Chart | None:
        """Training rows against test rows."""
        kind, sides = self.split.schema.kind(name), self.sides(name)
        if kind == "identifier" or not any(column.present for column in sides.values()):
            return None
        notes: list[str] = ["length of text" if kind == "text" else kind]
        if any(column.missing for column in sides.values()):
            rates = (f"{percent(c.missing / c.rows)} of {side}" for side, c in sides.items())
            notes.append(f"missing in {', '.join(rates)}")
        if kind not in NUMERIC:
            return self._level_bars(name).chart(name, " · ".join(notes), self.legend)
        edges = bin_edges([column for column in sides.values() if column.present])
        if any(column.count_outside(edges[0], edges[-1]) for column in sides.values()):
            notes.append("tails in the end bars")
        shares = {side: _shares(column, edges) for side, column in sides.items() if column.present}
        return charts.histogram(edges, shares, self.ticks(name)).chart(name, " · ".join(notes), self.legend)

    def fenced(self, name: str, suspected: bool = False) -> Chart | None:
        """The rare values beyond the fences of the training rows, if there are any.

        Where one value fills the middle half, every other lies beyond them. Such a column is drawn only if a
        check has `suspected` it.
        """
        sides = self.sides(name)
        train = sides["train"]
        if train.kind != "number" or not train.present:
            return None
        low, high = train.fences
        if low == high and not suspected:
            return None
        beyond = {side: c.ordered[(c.ordered < low) | (c.ordered > high)] for side, c in sides.items()}
        held, rows = np.unique(beyond["train"], return_counts=True)
        common = held[rows >= max(COMMON * train.present, FEWEST_COMMON)]
        beyond = {side: values[~np.isin(values, common)] for side, values in beyond.items()}
        if not any(map(len, beyond.values())):
            return None
        quartiles = (train.quantile(0.25), train.quantile(0.75))
        counts = (f"{len(v):,} {side} ({percent(len(v) / sides[side].rows)})" for side, v in beyond.items())
        plot = charts.boxes(quartiles, (low, high), beyond, self.ticks(name))
        return plot.chart(name, f"outside the usual range: {', '.join(counts)}")

    def missing_rates(self, name: str) -> Chart:
        rates = {side: [column.missing / column.rows] for side, column in self.sides(name).items()}
        return charts.bars(["missing"], rates, percent).chart(name, "share of rows", self.legend)

    def overlap(self, name: str) -> Chart:
        """How many test rows have a value that the training rows have too."""
        train, test = (column.series.dropna() for column in self.sides(name).values())
        seen = held_in(test, train).sum() / max(len(test), 1)
        plot = charts.bars(["also in training", "new"], {"test": [seen, 1 - seen]}, percent)
        return plot.chart(name, "test rows, by whether their value is new")

    def _level_counts(self, name: str) -> pd.DataFrame:
        return pd.DataFrame({side: level_counts(c) for side, c in self.sides(name).items()}).fillna(0)

    def _level_bars(self, name: str) -> charts.Plot:
        counts = self._level_counts(name)
        shares = counts / counts.sum().clip(lower=1)
        shares = shares.iloc[np.argsort(-shares.max(axis=1).to_numpy(), kind="stable")]
        shown = shares if len(shares) <= SHOWN_LEVELS else shares[: SHOWN_LEVELS - 1]
        labels, series = self.labels(name, shown.index), {side: list(shown[side]) for side in shown}
        if len(rest := shares[len(shown) :]):
            labels.append(f"{len(rest):,} others")
            series = {side: [*values, rest[side].sum()] for side, values in series.items()}
        return charts.bars(labels, series, percent)


def ranked_columns(result: Result) -> list[str]:
    """The target, the most important columns, those at fault, the other features, then the rest."""
    split = result.split
    flagged = [name for finding in worst_first(result.findings) if finding.alarms for name in finding.columns]
    important = [row["column"] for row in (result.evaluation or {}).get("importance", [])]
    names = [
        split.schema.target,
        *important[:LEADING_COLUMNS],
        *flagged,
        *important,
        *split.train.features,
        *split.schema.columns,
    ]
    return [name for name in dict.fromkeys(names) if name in split.schema.columns]


def level_counts(column: ColumnProfile) -> pd.Series:
    """How many rows hold each level of a category or a boolean."""
    if column.kind == "boolean":
        true = np.count_nonzero(column.values == 1)
        return pd.Series({"false": column.present - true, "true": true})
    return column.levels


def bin_edges(columns: list[ColumnProfile]) -> Floats:
    """Even bins over the columns' values, with whole numbers in their middles if the values are whole."""
    low, high = extent(*(column.ordered[[0, -1]] for column in columns))
    inner_low = min(column.quantile(TAIL) for column in columns)
    inner_high = max(column.quantile(1 - TAIL) for column in columns)
    if 0 < (room := (inner_high - inner_low) / 2) < high - low:
        low = inner_low if low < inner_low - room else low
        high = inner_high if high > inner_high + room else high
    count = int(np.clip(np.sqrt(min(column.present for column in columns)) * 1.3, 8, MOST_BINS))
    spread = columns[0].ordered[:: 1 + columns[0].present // 200]
    if (spread == spread.round()).all() and max(-low, high) < 1e12:
        low, high = np.floor(low) - 0.5, np.ceil(high) + 0.5
        width = np.ceil((high - low) / count)
        return low + width * np.arange(np.ceil((high - low) / width) + 1)
    return np.linspace(*extent(low, high), count + 1)


def _shares(column: ColumnProfile, edges: Floats) -> Floats:
    return np.diff(np.r_[0, column.ordered.searchsorted(edges[1:-1]), column.present]) / column.present
