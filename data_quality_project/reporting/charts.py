"""The kinds of chart. They take plain numbers and labels, and know nothing of studies."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from markupsafe import Markup
from numpy.typing import ArrayLike, NDArray

from . import axes
from .axes import Range, Ticker, Ticks, extent
from .svg import LETTER_WIDTH, Chart, Legend, Plot
from .text import figure, one_line

Floats = NDArray[np.float64]
SIDES: Legend = (("train", "train"), ("test", "test"))
LONGEST_LABEL = 20
ROW_HEIGHT = 20


@dataclass(frozen=True)
class Estimate:
    label: str
    value: float
    interval: Range | None = None
    style: str = "train"


def histogram(edges: Floats, shares: Mapping[str, Floats], ticks: Ticker) -> Plot:
    """One stepped area for each colour class in `shares`."""
    plot = Plot((edges[0], edges[-1]), extent(0, *shares.values()))
    for style, heights in shares.items():
        plot.line(edges.repeat(2), np.r_[0, heights.repeat(2), 0], f"area {style}")
    plot.x_axis(ticks(plot.x))
    return plot


def bars(
    labels: Sequence[str], series: Mapping[str, ArrayLike], written: Callable[[float], str] = figure
) -> Plot:
    """A row for each label, holding a bar for each colour class in `series`."""
    plot = _rows(labels, extent(0, *series.values()), right=46, height=max(ROW_HEIGHT, 13 * len(series) + 1))
    thickness = (0.62 if len(series) == 1 else 0.82) / len(series)
    for place, (style, values) in enumerate(series.items()):
        for row, value in enumerate(np.asarray(values, float)):
            if np.isfinite(value):
                top = -row + thickness * (len(series) / 2 - place)
                plot.box((0, value), (top, top - 0.9 * thickness), style)
                middle = plot.down(top - 0.45 * thickness)
                plot.label(plot.across(max(value, 0)) + 4, middle, written(value), "small")
    return plot


def stacked_bars(labels: Sequence[str], shares: Mapping[str, Floats]) -> Plot:
    """A row for each label, divided among the colour classes in `shares`."""
    plot = _rows(labels, (0, 1), bottom=20)
    start = np.zeros(len(labels))
    for style, widths in shares.items():
        for row in np.flatnonzero(widths > 0):
            plot.box((start[row], start[row] + widths[row]), (-row - 0.36, -row + 0.36), style)
        start = start + widths
    plot.x_axis([(0, "0%"), (0.5, "50%"), (1, "100%")])
    return plot


def stacked_columns(shares: Mapping[str, Floats], ticks: Ticks) -> Plot:
    """Columns side by side, column `i` at `i`, each divided among the colour classes in `shares`."""
    ends = np.cumsum(list(shares.values()), axis=0)
    plot = plane((-0.5, ends.shape[1] - 0.5), (0, 1), lambda _: ticks, axes.shares)
    for (style, heights), tops in zip(shares.items(), ends, strict=True):
        sides = (np.arange(len(tops))[:, None] + (-0.5, 0.5)).ravel()
        outline = np.r_[tops.repeat(2), (tops - heights).repeat(2)[::-1]]
        plot.line(np.r_[sides, sides[::-1]], outline, f"solid {style}")
    return plot


def estimates(rows: Sequence[Estimate], written: Callable[[float], str], *also: float) -> Plot:
    """A dot for each row, on a bar for its interval. The scale also holds the values in `also`."""
    span = extent(also, *([row.value, *(row.interval or ())] for row in rows), margin=0.05)
    plot = _rows([row.label for row in rows], span, right=48, height=24)
    for place, row in enumerate(rows):
        plot.line(span, (-place, -place), "grid")
        if row.interval:
            plot.line(row.interval, (-place, -place), f"band {row.style}")
        plot.dots([row.value], [-place], f"large {row.style}")
        plot.label(plot.right + 46, plot.down(-place), written(row.value), "end strong")
    return plot


def plane(x: Range, y: Range, x_ticks: Ticker, y_ticks: Ticker, height: float = 136) -> Plot:
    """Two axes and a grid, to draw lines and dots on."""
    marks = y_ticks(y)
    left = 8 + LETTER_WIDTH * max((len(text) + 0.5 for _, text in marks), default=0)
    plot = Plot(x, y, left=round(left), height=height)
    plot.y_axis(marks)
    plot.x_axis(x_ticks(x))
    return plot


def boxes(quartiles: Range, fences: Range, beyond: Mapping[str, Floats], ticks: Ticker) -> Plot:
    """The middle half and the fences as bands, with each side's values beyond them as dots."""
    plot = _rows(list(beyond), extent(fences, *beyond.values(), margin=0.04), bottom=20, height=22)
    plot.box(fences, plot.y, "faint muted")
    plot.box(quartiles, plot.y, "faint muted")
    for fence in fences:
        plot.line((fence, fence), plot.y, "dashed muted")
    for row, (style, values) in enumerate(beyond.items()):
        plot.dots(plot.snapped(values), -row, f"light {style}")
    plot.x_axis(ticks(plot.x))
    return plot


def strip(title: str, shares: Floats) -> Chart:
    """A ribbon of cells, each as dark as its share. Any share above zero can be seen."""
    cell = '<path class="solid train" opacity="{:.2f}" d="M{} 0h1v1h-1z"/>'
    cells = "".join(cell.format(0.18 + 0.82 * shares[at], at) for at in np.flatnonzero(shares))
    return Chart(title, Markup(cells), len(shares), 1)


def trend(values: Sequence[float | None], batch: Sequence[bool], ends: Sequence[str], ticks: Ticker) -> Plot:
    """Values in order, evenly spaced, with `ends` written under the first and the last."""
    y = np.array(values, float)
    x, marked = np.arange(len(y)), np.array(batch)
    marks = list(zip((0.0, len(y) - 1.0), ends, strict=True))
    span = extent(y, 0, 0.01 if ticks is axes.shares else 0, margin=0.06)
    plot = plane(extent(x, margin=0.04), span, lambda _: marks, ticks)
    plot.line(x, y, "muted")
    plot.dots(x[~marked], y[~marked], "train")
    plot.dots(x[marked], y[marked], "test")
    return plot


def _rows(
    labels: Sequence[str], span: Range, *, right: float = 8, bottom: float = 4, height: float = ROW_HEIGHT
) -> Plot:
    """A plot in which label number `i` stands at height `-i`."""
    letters = min(max((len(one_line(label)) for label in labels), default=0), LONGEST_LABEL)
    plot = Plot(
        span,
        (0.5 - max(len(labels), 1), 0.5),
        height=height * len(labels) + bottom + 6,
        left=round(12 + LETTER_WIDTH * letters),
        right=right,
        bottom=bottom,
    )
    for row, label in enumerate(labels):
        plot.label(plot.left - 6, plot.down(-row), label, "end", LONGEST_LABEL)
    return plot
