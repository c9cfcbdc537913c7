"""Pictures of a column against the target, from training rows alone."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..data.column_profile import ColumnProfile
from ..data.profile import sampled_columns
from . import axes, charts
from .axes import extent
from .charts import Estimate, Floats
from .columns import NUMERIC, SHOWN_LEVELS, Columns, level_counts
from .svg import Chart, Legend
from .text import figure, percent, with_rows

SAMPLED_ROWS = 50_000
FETCHED_COLUMNS = 40
"""Columns are sampled this many at a time, since each fetch from a cluster is slow."""
SCATTERED_ROWS = 250
TARGET_TAIL = 0.04
"""The share at each end of a numeric target that is not scattered, since it would flatten the means."""
SHOWN_CLASSES = 5
MOST_BINS = 12
ROWS_PER_BIN = 30
"""A numeric column is cut into bins of equal size, with enough rows each for a steady mean."""


@dataclass(frozen=True)
class Target:
    columns: Columns
    _samples: dict[str, ColumnProfile] = field(default_factory=dict, init=False)

    @property
    def step(self) -> int:
        """Every `step`-th training row is used."""
        return math.ceil(len(self.columns.split.train) / SAMPLED_ROWS)

    @cached_property
    def outcomes(self) -> dict[str, Floats]:
        """What is averaged, by label: the target itself, or an indicator for each class shown."""
        y = self._sampled(target := self.columns.split.schema.target)
        if self._is_number:
            return {"mean": y.values}
        classes = y.levels.sort_values(ascending=False, kind="stable").index
        named = dict(zip(classes, self.columns.labels(target, classes), strict=True))
        shown = classes[1:] if len(classes) == 2 else classes[:SHOWN_CLASSES]
        outcomes = {named[level]: y.holds([level]).astype(np.float64) for level in shown}
        if len(classes) > SHOWN_CLASSES:
            outcomes[f"{len(classes) - SHOWN_CLASSES} other classes"] = (~y.holds(shown)).astype(np.float64)
        return outcomes

    @property
    def styles(self) -> list[str]:
        return [f"class{at}" for at in range(len(self.outcomes))]

    @property
    def legend(self) -> Legend:
        target, labels = self.columns.split.schema.target, list(self.outcomes)
        if len(labels) == 1:
            labels = [f"mean of {target}" if self._is_number else f"share where {target} is {labels[0]}"]
        return list(zip(self.styles, labels, strict=True))

    def against(self, name: str) -> Chart | None:
        column = self._sampled(name)
        if column.kind == "identifier" or name == self.columns.split.schema.target or not column.present:
            return None
        if column.kind in NUMERIC and column.ordered[0] < column.ordered[-1]:
            plot, note = self._curve(name, column), self._missing_note(column)
        else:
            plot, note = self._by_level(name, column), ""
        kind = "length of text" if column.kind == "text" else column.kind
        return plot.chart(name, " · ".join(filter(None, (kind, note))), self.legend)

    @property
    def _is_number(self) -> bool:
        return self.columns.split.schema.task == "regression"

    def _sampled(self, name: str) -> ColumnProfile:
        if name not in self._samples:
            train = self.columns.split.train
            names = [name, *(n for n in train.schema.columns if n != name and n not in self._samples)]
            self._samples.update(
                sampled_columns(train, np.arange(0, len(train), self.step), names[:FETCHED_COLUMNS])
            )
        return self._samples[name]

    def _curve(self, name: str, column: ColumnProfile) -> charts.Plot:
        bins, x = _bins(column)
        means = [_means(bins, y) for y in self.outcomes.values()]
        rows = _sizes(bins)
        if len(means) > 1:
            edges = np.r_[0, rows.cumsum()].astype(float)
            middles = edges[1:] - rows / 2
            marked = np.unique(edges.searchsorted(edges[-1] * np.array([0.1, 0.5, 0.9])) - 1)
            ticks = (
                [(middles[at], column.spell(float(x[at]))) for at in marked] if self.columns.values else []
            )
            return charts.stacked_columns(dict(zip(self.styles, means, strict=True)), edges, ticks)
        if self._is_number:
            plot = self._scatter(name, column, x, means[0])
        else:
            span = extent(0, 1 if np.max(means) > 0.5 else 0, *means, margin=0.05)
            plot = charts.plane(extent(x, margin=0.04), span, self.columns.ticks(name), axes.shares)
        plot.line(x, means[0], "class0")
        for at, mean, weight in zip(x, means[0], charts.weights(rows), strict=True):
            plot.dots([at], [mean], "class0", 2 + 5 * weight)
        return plot

    def _scatter(self, name: str, column: ColumnProfile, x: Floats, means: Floats) -> charts.Plot:
        """Evenly spread rows, and the column's two extremes, since one far point can make a correlation."""
        target = self.columns.split.schema.target
        y, whole = self.outcomes["mean"], self.columns.profile.train[target]
        usual = whole.quantile(TARGET_TAIL), whole.quantile(1 - TARGET_TAIL)
        rows = np.flatnonzero(~column.is_missing & (y >= usual[0]) & (y <= usual[1]))
        extremes = np.nanargmin(column.values), np.nanargmax(column.values)
        rows = np.r_[rows[:: 1 + len(rows) // SCATTERED_ROWS], extremes]
        if not self.columns.values:
            rows = rows[:0]
        spans = extent(x, column.values[rows], margin=0.04), extent(usual, means, y[rows], margin=0.05)
        plot = charts.plane(*spans, self.columns.ticks(name), self.columns.ticks(target))
        plot.dots(column.values[rows], y[rows], "fine muted", 3)
        return plot

    def _missing_note(self, column: ColumnProfile) -> str:
        if not column.missing or len(self.outcomes) > 1 or (self._is_number and not self.columns.values):
            return ""
        mean = next(iter(self.outcomes.values()))[column.is_missing].mean()
        return f"where missing: {figure(mean) if self._is_number else percent(mean)}"

    def _by_level(self, name: str, column: ColumnProfile) -> charts.Plot:
        codes: np.ndarray
        if column.kind in NUMERIC:
            counts, codes = pd.Series({"present": column.present}), np.zeros(column.rows)
        else:
            counts, codes = level_counts(column), column.values if column.kind == "boolean" else column.codes
        order = np.argsort(-counts.to_numpy(), kind="stable")[: np.count_nonzero(counts)]
        shown = order if len(order) <= SHOWN_LEVELS else order[: SHOWN_LEVELS - 1]
        labels = ["present"] if column.kind in NUMERIC else self.columns.labels(name, counts.index[shown])
        if len(shown) < len(order):
            labels.append(f"{len(order) - len(shown):,} others")
        row_of = np.full(len(counts) + 1, len(shown))
        row_of[shown], row_of[-1] = np.arange(len(shown)), len(labels)
        if column.missing:
            labels.append("(missing)")
        bins = row_of[np.where(column.is_missing, -1, codes).astype(np.intp)]
        means = {s: _means(bins, y) for s, y in zip(self.styles, self.outcomes.values(), strict=True)}
        sizes = _sizes(bins)
        labels = list(map(with_rows, labels, sizes, strict=True))
        if len(means) > 1:
            return charts.stacked_bars(labels, means, sizes)
        if not self._is_number:
            return charts.bars(labels, means, percent, sizes)
        rows = [
            Estimate(label, mean, style="class0", rows=size)
            for label, mean, size in zip(labels, means["class0"], sizes, strict=True)
        ]
        return charts.estimates(rows, figure if self.columns.values else lambda _: "")


def _bins(column: ColumnProfile) -> tuple[NDArray[np.intp], Floats]:
    """Each row's bin (-1 if missing), and each bin's median. A frequent value gets a bin of its own."""
    count = int(np.clip(column.present // ROWS_PER_BIN, 3, MOST_BINS))
    cuts = column.ordered[np.arange(count) * column.present // count]
    cuts = np.union1d(cuts, np.nextafter(cuts[1:][cuts[1:] == cuts[:-1]], np.inf))
    ends = np.unique(np.r_[column.ordered.searchsorted(cuts), column.present])
    bins = np.where(column.is_missing, -1, cuts.searchsorted(column.values, "right"))
    return bins, column.ordered[(ends[:-1] + ends[1:]) // 2]


def _sizes(bins: NDArray[np.intp]) -> NDArray[np.intp]:
    """The rows of each bin that has any, leaving out bin -1."""
    counts = np.bincount(bins + 1)[1:]
    return counts[counts > 0]


def _means(bins: NDArray[np.intp], values: Floats) -> Floats:
    """The mean of `values` in each bin that has rows, leaving out bin -1."""
    counts, totals = np.bincount(bins + 1)[1:], np.bincount(bins + 1, values)[1:]
    return totals[counts > 0] / counts[counts > 0]
