"""The kinds of chart. They take plain numbers and labels, and know nothing of studies."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from markupsafe import Markup
from numpy.typing import ArrayLike, NDArray
from rich.cells import cell_len

from . import axes
from .axes import Range, Ticker, Ticks, extent
from .svg import LETTER_WIDTH, Chart, Plot
from .text import figure

Floats = NDArray[np.float64]
WIDEST_GUTTER = 150
ROW_HEIGHT = 20
THINNEST = 0.15
"""The mark of the smallest group, relative to that of the largest, so that it can still be seen."""
SHADES = 8


@dataclass(frozen=True)
class Estimate:
    label: str
    value: float
    interval: Range | None = None
    style: str = "train"
    rows: int = 1
    """How many rows it rests on."""


def histogram(edges: Floats, shares: Mapping[str, Floats], ticks: Ticker) -> Plot:
    """One stepped area for each colour class in `shares`."""
    plot = Plot((edges[0], edges[-1]), extent(0, *shares.values()))
    for style, heights in shares.items():
        plot.line(edges.repeat(2), np.r_[0, heights.repeat(2), 0], f"area {style}")
    plot.x_axis(ticks(plot.x))
    return plot


def weights(rows: ArrayLike) -> Floats:
    """How large to draw groups of so many rows: up to 1, and in step with the precision of their means."""
    counts = np.asarray(rows, float)
    return np.maximum(np.sqrt(counts / counts.max(initial=1)), THINNEST)


def bars(
    labels: Sequence[str],
    series: Mapping[str, ArrayLike],
    written: Callable[[float], str] = figure,
    rows: ArrayLike = 1,
) -> Plot:
    """A row for each label, holding a bar for each colour class in `series`, thinner for fewer `rows`."""
    plot = _rows(labels, extent(0, *series.values()), right=46, height=max(ROW_HEIGHT, 13 * len(series) + 1))
    lane = (0.7 if len(series) == 1 else 0.82) / len(series)
    halves = np.broadcast_to(0.45 * lane * weights(rows), len(labels))
    for row, label in enumerate(labels):
        for place, (style, values) in enumerate(series.items()):
            if np.isfinite(value := np.asarray(values, float)[row]):
                middle = -row + lane * ((len(series) - 1) / 2 - place)
                plot.box((0, value), (middle - halves[row], middle + halves[row]), style)
                plot.label(plot.across(max(value, 0)) + 4, plot.down(middle), written(value), "small")
        plot.end_row(label)
    return plot


def stacked_bars(labels: Sequence[str], shares: Mapping[str, Floats], rows: ArrayLike) -> Plot:
    """A row for each label, divided among the colour classes in `shares`, thinner for fewer `rows`."""
    plot = _rows(labels, (0, 1), bottom=20)
    for row, (label, half) in enumerate(zip(labels, 0.4 * weights(rows), strict=True)):
        start = 0.0
        for style, widths in shares.items():
            if widths[row] > 0:
                plot.box((start, start + widths[row]), (-row - half, -row + half), style)
                start += widths[row]
        plot.end_row(label)
    plot.x_axis([(0, "0%"), (0.5, "50%"), (1, "100%")])
    return plot


def stacked_columns(shares: Mapping[str, Floats], edges: Floats, ticks: Ticks) -> Plot:
    """Columns side by side between `edges`, each divided among the colour classes in `shares`."""
    plot = plane((edges[0], edges[-1]), (0, 1), lambda _: ticks, axes.shares)
    sides, ends = edges.repeat(2)[1:-1], np.cumsum(list(shares.values()), axis=0)
    for (style, heights), tops in zip(shares.items(), ends, strict=True):
        outline = np.r_[tops.repeat(2), (tops - heights).repeat(2)[::-1]]
        plot.line(np.r_[sides, sides[::-1]], outline, f"solid {style}")
    return plot


def estimates(rows: Sequence[Estimate], written: Callable[[float], str], *also: float) -> Plot:
    """A dot for each row, on a bar for its interval. The scale also holds the values in `also`."""
    span = extent(also, *([row.value, *(row.interval or ())] for row in rows), margin=0.05)
    figures = [written(row.value) for row in rows]
    right = round(16 + LETTER_WIDTH * max(map(len, figures)))
    plot = _rows([row.label for row in rows], span, right=right, height=24)
    for place, (row, weight) in enumerate(zip(rows, weights([row.rows for row in rows]), strict=True)):
        plot.line(span, (-place, -place), "grid")
        if row.interval:
            plot.line(row.interval, (-place, -place), f"band {row.style}")
        plot.dots([row.value], [-place], row.style, 2 + 8 * weight)
        plot.label(plot.right + right - 2, plot.down(-place), figures[place], "end strong")
        plot.end_row(row.label)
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
        plot.label(plot.left - 6, plot.down(-row), style, "end")
        plot.dots(plot.snapped(values), -row, f"light {style}")
    plot.x_axis(ticks(plot.x))
    return plot


def strip(title: str, shares: Floats) -> Chart:
    """A ribbon of cells, each as dark as its share. Any share above zero can be seen."""
    shades = np.ceil(shares * SHADES)
    cells = "".join(
        f'<path class="solid train" opacity="{0.1 + 0.9 * shade / SHADES:.2f}" '
        f'd="{"".join(f"M{at} 0h1v1h-1z" for at in np.flatnonzero(shades == shade))}"/>'
        for shade in np.unique(shades[shades > 0])
    )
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
    letters = max(map(cell_len, labels), default=0)
    return Plot(
        span,
        (0.5 - max(len(labels), 1), 0.5),
        height=height * len(labels) + bottom + 6,
        left=min(round(14 + LETTER_WIDTH * letters), WIDEST_GUTTER),
        right=right,
        bottom=bottom,
    )
