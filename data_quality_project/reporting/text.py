"""Showing users' text and numbers. Imports nothing heavy, so that the command line starts at once."""

import math
import re

# Controls but tab and newline, direction overrides, line separators, and what XML or UTF-8 cannot hold.
_HARMFUL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def plain(text: object) -> str:
    """`text` with each control or escape character spelled out, as in `\\x1b`. Tabs and newlines stay."""
    return _HARMFUL.sub(lambda match: match[0].encode("unicode_escape").decode(), str(text))


def one_line(text: object, width: int | None = None) -> str:
    """`plain` text on a single line, cut to `width` characters."""
    line = plain(text).replace("\n", "\\n").replace("\t", " ")
    return line if width is None or len(line) <= width else line[: width - 1] + "…"


def figure(value: float | None) -> str:
    """A measurement to about three digits."""
    if value is None or math.isnan(value):
        return ""
    if 100 <= abs(value) < 1e12:
        return f"{value:,.0f}"
    return f"{value:z.3g}"


def score(value: float | None) -> str:
    """A model's score, with a fixed number of decimals in the usual range so that scores line up."""
    if value is not None and (value == 0 or 0.0005 <= abs(value) < 10):
        return f"{value:z.3f}"
    return figure(value)


def percent(share: float | None) -> str:
    """A share that never rounds to none or all unless it is so."""
    if share is None or math.isnan(share):
        return ""
    if 0 < share < 0.001:
        return "<0.1%"
    return ">99.9%" if 0.999 < share < 1 else f"{share * 100:.1f}".removesuffix(".0") + "%"


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(names: list[str], most: int = 6) -> str:
    """The first names, and how many more there are."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(one_line(name, 60) for name in names[:most]) + more
