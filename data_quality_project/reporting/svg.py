"""A small drawing surface that yields SVG. Colours and fonts are classes in templates/charts.css.

It is our own because a report holds hundreds of charts that must need no script and follow the page's theme.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from markupsafe import Markup, escape
from numpy.typing import ArrayLike, NDArray

from .axes import Range, Ticks, widened
from .text import one_line

WIDTH = 300
LETTER_WIDTH = 6.1
"""About how wide a digit is. It places our own figures; users' words are laid out by the browser."""

Legend = Sequence[tuple[str, str]]
"""Pairs of a colour class and what it stands for."""


@dataclass(frozen=True)
class Row:
    """A strip of a chart with a label to its left."""

    label: str
    marks: Markup
    top: float
    height: float


@dataclass(frozen=True)
class Chart:
    title: str
    marks: Markup
    """Those that belong to no row."""
    width: float
    height: float
    note: str = ""
    legend: Legend = ()
    rows: Sequence[Row] = ()
    gutter: float = 0
    """The width kept for the rows' labels."""


class Plot:
    """Marks are placed in data units, and kept inside the plot; labels are placed in pixels."""

    def __init__(
        self,
        x: Range,
        y: Range,
        *,
        height: float = 124,
        left: float = 8,
        right: float = 8,
        bottom: float = 20,
    ) -> None:
        self.x, self.y, self.height = widened(x), widened(y), height
        self.left, self.right, self.top, self.bottom = left, WIDTH - right, 6, height - bottom
        self._marks: list[str] = []
        self._rows: list[Row] = []

    def across(self, x: ArrayLike) -> NDArray[np.float64]:
        return _scaled(x, self.x, self.left, self.right)

    def down(self, y: ArrayLike) -> NDArray[np.float64]:
        return _scaled(y, self.y, self.bottom, self.top)

    def snapped(self, x: ArrayLike) -> NDArray[np.float64]:
        """One of the values `x` for each pixel that holds any, so that a million dots stay small."""
        return np.asarray(x, float)[np.unique(self.across(x).round(), return_index=True)[1]]

    def line(self, x: ArrayLike, y: ArrayLike, style: str) -> None:
        """With `area` or `solid` among the classes of `style`, the line is closed and filled."""
        self._path("L".join(self._points(x, y)), style)

    def dots(self, x: ArrayLike, y: ArrayLike, style: str, diameter: float = 5.5) -> None:
        steps = "h0M".join(dict.fromkeys(self._points(x, y))) + "h0"
        self._path(steps, f"dots {style}", f' style="stroke-width:{diameter:.1f}"')

    def box(self, x: Range, y: Range, style: str) -> None:
        (left, right), (top, bottom) = np.sort(self.across(x)), np.sort(self.down(y))
        self._path(f"{left:.1f} {top:.1f}H{right:.1f}V{bottom:.1f}H{left:.1f}z", f"solid {style}")

    def label(self, left: ArrayLike, top: ArrayLike, text: str, style: str = "") -> None:
        """Text whose vertical middle is at `top`."""
        place = f'x="{np.asarray(left):.0f}" y="{np.asarray(top, float) + 4:.0f}"'
        self._marks.append(f'<text class="{style}" {place}>{escape(one_line(text))}</text>')

    def end_row(self, label: str) -> None:
        """Make a row of the marks drawn since the last one. Row number `i` lies around height `-i`."""
        top, bottom = self.down(np.array([0.5, -0.5]) - len(self._rows)).round(1).tolist()
        self._rows.append(Row(one_line(label), Markup("".join(self._marks)), top, round(bottom - top, 1)))
        self._marks = []

    def x_axis(self, ticks: Ticks) -> None:
        self._path(f"{self.left} {self.bottom}H{self.right}", "axis")
        for value, text in ticks:
            left, half = self.across(value), len(text) * LETTER_WIDTH / 2
            self._path(f"{left:.1f} {self.bottom}v3", "axis")
            self.label(
                np.clip(left, half + (self.left if self._rows else 0), WIDTH - half),
                self.bottom + 11,
                text,
                "middle",
            )

    def y_axis(self, ticks: Ticks) -> None:
        for value, text in ticks:
            self.line(self.x, (value, value), "grid")
            self.label(self.left - 5, self.down(value), text, "end")

    def chart(self, title: str, note: str = "", legend: Legend = ()) -> Chart:
        marks, gutter = Markup("".join(self._marks)), self.left if self._rows else 0
        return Chart(title, marks, WIDTH, self.height, note, legend, tuple(self._rows), gutter)

    def _points(self, x: ArrayLike, y: ArrayLike) -> list[str]:
        points = np.column_stack(np.broadcast_arrays(self.across(x), self.down(y)))
        return [f"{left:.1f} {top:.1f}" for left, top in points[np.isfinite(points).all(axis=1)].tolist()]

    def _path(self, steps: str, style: str, attributes: str = "") -> None:
        if steps.removesuffix("h0"):
            self._marks.append(f'<path class="{style}" d="M{steps}"{attributes}/>')


def _scaled(values: ArrayLike, span: Range, start: float, end: float) -> NDArray[np.float64]:
    inside = np.minimum(np.maximum(np.asarray(values, float), span[0]), span[1])
    return start + (inside - span[0]) / (span[1] - span[0]) * (end - start)
