"""Pictures of a column against the target, from training rows alone."""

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
from .text import figure, percent

SAMPLED_ROWS = 50_000
AT_ONCE = 40
SCATTERED_ROWS = 250
TARGET_TAIL = 0.04
"""The share at each end of a numeric target that is not scattered, since it would flatten the means."""
SHOWN_CLASSES = 5
STEPS = 12
"""The most groups that a numeric column is cut into, each of about as many rows."""
ROWS_A_STEP = 30


@dataclass(frozen=True)
class Target:
    columns: Columns
    _samples: dict[str, ColumnProfile] = field(default_factory=dict, init=False)

    @property
    def step(self) -> int:
        """Every `step`-th training row is used."""
        return -(-len(self.columns.split.train) // SAMPLED_ROWS)

    @cached_property
    def outcomes(self) -> dict[str, Floats]:
        """What is averaged, by label: the target itself, or an indicator for each class shown."""
        y = self._sampled(self.columns.split.schema.target)
        if self._is_number:
            return {"mean": y.values}
        classes = y.levels.sort_values(ascending=False, kind="stable").index
        named = dict(zip(classes, self.columns.labels(classes, "class"), strict=True))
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
            plot, note = self._curve(name, column), self._gap_note(column)
        else:
            plot, note = self._by_level(column), ""
        kind = "length of text" if column.kind == "text" else column.kind
        return plot.chart(name, " · ".join(filter(None, (kind, note))), self.legend)

    @property
    def _is_number(self) -> bool:
        return self.columns.split.schema.task == "regression"

    def _sampled(self, name: str) -> ColumnProfile:
        if name not in self._samples:  # With those that are likely to be drawn next, as one fetch is cheaper.
            train = self.columns.split.train
            names = [name, *(n for n in train.schema.columns if n != name and n not in self._samples)]
            self._samples.update(sampled_columns(train, np.arange(0, len(train), self.step), names[:AT_ONCE]))
        return self._samples[name]

    def _curve(self, name: str, column: ColumnProfile) -> charts.Plot:
        groups, x = _steps(column)
        means = [_means(groups, y) for y in self.outcomes.values()]
        if len(means) > 1:
            marked = np.unique(np.linspace(0, len(x) - 1, 3).round().astype(int))
            ticks = [(at, column.spell(float(x[at]))) for at in marked] if self.columns.values else []
            return charts.towers(dict(zip(self.styles, means, strict=True)), ticks)
        if self._is_number:
            plot = self._scatter(name, column, x, means[0])
        else:
            span = extent(0, np.max(means) > 0.5, *means, margin=0.05)
            plot = charts.plane(extent(x, margin=0.04), span, self.columns.ticks(name), axes.shares)
        plot.line(x, means[0], "class0")
        plot.dots(x, means[0], "class0")
        return plot

    def _scatter(self, name: str, column: ColumnProfile, x: Floats, means: Floats) -> charts.Plot:
        """Evenly spread rows, and the column's two extremes, since one far point can make a correlation."""
        target = self.columns.split.schema.target
        y, whole = self.outcomes["mean"], self.columns.profile.train[target]
        usual = whole.quantile(TARGET_TAIL), whole.quantile(1 - TARGET_TAIL)
        rows = np.flatnonzero(~column.is_missing & (y >= usual[0]) & (y <= usual[1]))
        extremes = np.nanargmin(column.values), np.nanargmax(column.values)
        rows = np.r_[rows[:: 1 + len(rows) // SCATTERED_ROWS], extremes]
        rows = rows if self.columns.values else rows[:0]
        spans = extent(x, column.values[rows], margin=0.04), extent(usual, means, y[rows], margin=0.05)
        plot = charts.plane(*spans, self.columns.ticks(name), self.columns.ticks(target))
        plot.dots(column.values[rows], y[rows], "fine muted")
        return plot

    def _gap_note(self, column: ColumnProfile) -> str:
        if not column.missing or len(self.outcomes) > 1 or (self._is_number and not self.columns.values):
            return ""
        mean = next(iter(self.outcomes.values()))[column.is_missing].mean()
        return f"where missing: {figure(mean) if self._is_number else percent(mean)}"

    def _by_level(self, column: ColumnProfile) -> charts.Plot:
        codes: np.ndarray
        if column.kind in NUMERIC:
            counts, codes = pd.Series({"present": column.present}), np.zeros(column.rows)
        else:
            counts, codes = level_counts(column), column.values if column.kind == "boolean" else column.codes
        order = np.argsort(-counts.to_numpy(), kind="stable")[: np.count_nonzero(counts)]
        shown = order if len(order) <= SHOWN_LEVELS else order[: SHOWN_LEVELS - 1]
        labels = self.columns.labels(counts.index[shown])
        labels += [f"{len(order) - len(shown):,} others"] * (len(shown) < len(order))
        row_of = np.full(len(counts) + 1, len(shown))
        row_of[shown], row_of[-1] = np.arange(len(shown)), len(labels)
        labels += ["(missing)"] * bool(column.missing)
        groups = row_of[np.where(column.is_missing, -1, codes).astype(np.intp)]
        means = {s: _means(groups, y) for s, y in zip(self.styles, self.outcomes.values(), strict=True)}
        if len(means) > 1:
            return charts.stacks(labels, means)
        if not self._is_number:
            return charts.bars(labels, means, percent)
        rows = [
            Estimate(label, mean, style="class0") for label, mean in zip(labels, means["class0"], strict=True)
        ]
        return charts.estimates(rows, figure if self.columns.values else lambda _: "")


def _steps(column: ColumnProfile) -> tuple[NDArray[np.intp], Floats]:
    """Each row's group, -1 for a gap, and each group's median. A frequent value is a group of its own."""
    steps = int(np.clip(column.present // ROWS_A_STEP, 3, STEPS))
    cuts = column.ordered[np.arange(steps) * column.present // steps]
    cuts = np.union1d(cuts, np.nextafter(cuts[1:][cuts[1:] == cuts[:-1]], np.inf))
    ends = np.unique(np.r_[column.ordered.searchsorted(cuts), column.present])
    groups = np.where(column.is_missing, -1, cuts.searchsorted(column.values, "right"))
    return groups, column.ordered[(ends[:-1] + ends[1:]) // 2]


def _means(groups: NDArray[np.intp], values: Floats) -> Floats:
    """The mean of `values` in each group that has rows, leaving out group -1."""
    counts, totals = np.bincount(groups + 1)[1:], np.bincount(groups + 1, values)[1:]
    return totals[counts > 0] / counts[counts > 0]
