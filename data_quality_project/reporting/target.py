"""Pictures of a column against the target, from training rows alone."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..tables.profile import ColumnProfile
from . import axes, charts
from .axes import extent
from .charts import Estimate, Floats
from .columns import NUMERIC, SHOWN_LEVELS, Columns, level_counts
from .svg import Chart, Legend
from .text import figure, percent

SAMPLED_ROWS = 50_000
SCATTERED_ROWS = 250
SHOWN_CLASSES = 5
STEPS = 12
"""The most groups that a numeric column is cut into, each of about as many rows."""
ROWS_A_STEP = 30


@dataclass(frozen=True)
class Target:
    columns: Columns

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
        outcomes = {named[level]: y.holds([level]) * 1.0 for level in shown}
        if len(classes) > SHOWN_CLASSES:
            outcomes[f"{len(classes) - SHOWN_CLASSES} other classes"] = 1.0 - y.holds(shown)
        return outcomes

    @property
    def legend(self) -> Legend:
        return [(f"class{at}", label) for at, label in enumerate(self.outcomes)]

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
        whole = self.columns.profile.train[name]
        return whole if self.step == 1 else ColumnProfile(whole.series.iloc[:: self.step], whole.kind)

    def _curve(self, name: str, column: ColumnProfile) -> charts.Plot:
        steps = int(np.clip(column.present // ROWS_A_STEP, 3, STEPS))
        cuts = column.ordered[np.arange(1, steps) * column.present // steps]
        cuts = (
            np.union1d(cuts, np.nextafter(column.ordered[0], np.inf))
            if cuts[0] == column.ordered[0]
            else cuts
        )
        groups = np.where(column.gaps, -1, cuts.searchsorted(column.values, "right"))
        x, means = _means(groups, column.values), [_means(groups, y) for y in self.outcomes.values()]
        x_ticks = self.columns.ticks(name)
        if not self._is_number:
            top = 1 if np.max(means) > 0.5 else 0
            plot = charts.plane(
                extent(x, margin=0.04), extent(0, top, *means, margin=0.05), x_ticks, axes.shares
            )
        else:
            y = self.outcomes["mean"]
            rows = self._scattered(column) if self.columns.values else np.empty(0, np.intp)
            spans = extent(x, column.values[rows], margin=0.04), extent(*means, y[rows], margin=0.05)
            plot = charts.plane(*spans, x_ticks, self.columns.ticks(self.columns.split.schema.target))
            plot.dots(column.values[rows], y[rows], "fine muted")
        for (style, _), mean in zip(self.legend, means, strict=True):
            plot.line(x, mean, style)
            plot.dots(x, mean, style)
        return plot

    @staticmethod
    def _scattered(column: ColumnProfile) -> NDArray[np.intp]:
        """Evenly spread rows, with both extremes, since one far point can make a correlation."""
        rows = np.flatnonzero(~column.gaps)
        extremes = [np.nanargmin(column.values), np.nanargmax(column.values)]
        return np.r_[rows[:: -(-len(rows) // SCATTERED_ROWS)], extremes]

    def _gap_note(self, column: ColumnProfile) -> str:
        if not column.missing or len(self.outcomes) > 1 or (self._is_number and not self.columns.values):
            return ""
        mean = next(iter(self.outcomes.values()))[column.gaps].mean()
        return f"where missing: {figure(mean) if self._is_number else percent(mean)}"

    def _by_level(self, column: ColumnProfile) -> charts.Plot:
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
        groups = row_of[np.where(column.gaps, -1, codes).astype(np.intp)]
        means = {style: _means(groups, self.outcomes[label]) for style, label in self.legend}
        if len(means) > 1:
            return charts.stacks(labels, means)
        if not self._is_number:
            return charts.bars(labels, means, percent)
        rows = [
            Estimate(label, mean, style="class0") for label, mean in zip(labels, means["class0"], strict=True)
        ]
        return charts.estimates(rows, figure if self.columns.values else lambda _: "")


def _means(groups: NDArray[np.intp], values: Floats) -> Floats:
    """The mean of `values` in each group that has rows, leaving out group -1."""
    counts, totals = np.bincount(groups + 1)[1:], np.bincount(groups + 1, values)[1:]
    return totals[counts > 0] / counts[counts > 0]
