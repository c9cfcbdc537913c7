"""Several charts as one SVG image that stands alone, for the Dagster UI."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from markupsafe import escape
from rich.cells import cell_len

from .svg import LETTER_WIDTH, WIDTH, Chart
from .text import one_line

CHARTS_A_ROW = 2
MARGIN = 14
LINE_HEIGHT = 16


def image(charts: Sequence[Chart]) -> str:
    parts, top = [], float(MARGIN)
    for start in range(0, len(charts), CHARTS_A_ROW):
        row = [_captioned(chart) for chart in charts[start : start + CHARTS_A_ROW]]
        for at, (marks, _) in enumerate(row):
            parts.append(f'<g transform="translate({MARGIN + at * (WIDTH + 2 * MARGIN)} {top})">{marks}</g>')
        top += max(height for _, height in row) + MARGIN
    width = min(len(charts), CHARTS_A_ROW) * (WIDTH + 2 * MARGIN)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="chart" width="{width}" height="{top}" '
        f'viewBox="0 0 {width} {top}"><style>{_styles()}</style>'
        f'<rect width="100%" height="100%" rx="6" fill="#fff"/>{"".join(parts)}</svg>'
    )


def _captioned(chart: Chart) -> tuple[str, float]:
    """The chart under its title and note and above its legend, and the height of it all."""
    parts = [
        f'<text class="strong" y="10">{escape(_fitted(chart.title, 0.9 * WIDTH))}</text>',
        f'<text class="small" y="{8 + LINE_HEIGHT}">{escape(_fitted(chart.note, 1.2 * WIDTH))}</text>',
        f'<g transform="translate(0 {2 * LINE_HEIGHT})">{_rows(chart)}{chart.marks}</g>',
    ]
    left, top = 0.0, 2 * LINE_HEIGHT + chart.height
    for style, label in chart.legend:
        label = _fitted(label, WIDTH - 24)
        width = 24 + LETTER_WIDTH * cell_len(label)
        if left + width > WIDTH:
            left, top = 0, top + LINE_HEIGHT
        parts.append(f'<path class="solid {style}" d="M{left:.0f} {top + 3}h9v9h-9z"/>')
        parts.append(f'<text x="{left + 13:.0f}" y="{top + 11}">{escape(label)}</text>')
        left += width
    return "".join(parts), top + LINE_HEIGHT if chart.legend else top


def _rows(chart: Chart) -> str:
    return "".join(
        f'<text class="end" x="{chart.gutter - 6}" y="{row.top + row.height / 2 + 4:.0f}">'
        f"{escape(_fitted(row.label, chart.gutter - 6))}</text>{row.marks}"
        for row in chart.rows
    )


def _fitted(text: str, width: float) -> str:
    """An image cannot wrap text. It is cut in the middle, since long names tend to differ at their ends."""
    line, letters = one_line(text), int(width / LETTER_WIDTH)
    if cell_len(line) <= letters:
        return line
    start, _, last = line.rpartition(" ")
    if start and cell_len(last) < letters - 6:  # It may be a count, which would mislead if it lost a digit.
        return f"{_fitted(start, width - LETTER_WIDTH * (cell_len(last) + 1))} {last}"
    cuts = (f"{line[:kept]}…{line[-kept:]}" for kept in range(letters // 2, 0, -1))
    return next((cut for cut in cuts if cell_len(cut) <= letters), "…")


@cache
def _styles() -> str:
    return (files(__package__) / "templates" / "charts.css").read_text("utf-8")
