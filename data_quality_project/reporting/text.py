"""Showing users' text and numbers. Imports nothing heavy, so that the command line starts at once."""

import math
import re

from ..checks.wording import counted as counted
from ..checks.wording import figure as figure
from ..checks.wording import score as score

LONGEST_NAME = 200
"""A name or label is shown whole up to this many characters."""

# Controls but tab and newline, direction overrides, line separators, and what XML or UTF-8 cannot hold.
_HARMFUL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def plain(text: object) -> str:
    """`text` with each control or escape character spelled out, as in `\\x1b`. Tabs and newlines stay."""
    return _HARMFUL.sub(lambda match: match[0].encode("unicode_escape").decode(), str(text))


def one_line(text: object, width: int | None = None) -> str:
    """`plain` text on a single line, cut to `width` characters."""
    line = plain(text).replace("\n", "\\n").replace("\t", " ")
    return line if width is None or len(line) <= width else line[: width - 1] + "…"


def percent(share: float | None) -> str:
    """A share that never rounds to none or all unless it is so."""
    if share is None or math.isnan(share):
        return ""
    if 0 < share < 0.001:
        return "<0.1%"
    return ">99.9%" if 0.999 < share < 1 else f"{share * 100:.1f}".removesuffix(".0") + "%"


def with_rows(label: str, rows: int) -> str:
    """A group's label and its size, which stays on one line."""
    return f"{label} ({counted(rows, 'row').replace(' ', '\N{NO-BREAK SPACE}')})"


def listed(names: list[str], most: int = 6) -> str:
    """The first names, and how many more there are."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(one_line(name, LONGEST_NAME) for name in names[:most]) + more
