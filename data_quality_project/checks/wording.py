"""Small phrases for the checks' messages."""

import math
from collections.abc import Sequence
from decimal import Decimal

MOST_QUOTED = 3
"""How many examples a message gives. The offending rows have them all."""


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def figure(value: float | None) -> str:
    """A measurement to about three digits. Only one too long to read in full gets an exponent."""
    if value is None or math.isnan(value):
        return ""
    if 100 <= abs(value) < 1e15:
        return f"{value:,.0f}"
    rounded = f"{value:z.3g}"
    return f"{Decimal(rounded):f}" if 1e-9 <= abs(value) < 100 else rounded


def score(value: float | None, metric: str = "") -> str:
    """A model's score, to three decimals so that scores line up, unless it is in the target's own units."""
    least = 0.1 if metric in ("mae", "rmse") else 0
    return f"{value:z.3f}" if value is not None and least <= abs(value) < 10 else figure(value)


def percent(share: float) -> str:
    return "under 0.1%" if 0 < share < 0.0005 else f"{share:.1%}".replace(".0%", "%")


def quoted(values: Sequence[str]) -> str:
    """The first few, and how many more there are."""
    first = ", ".join(map(repr, values[:MOST_QUOTED]))
    return f"{first} and {len(values) - MOST_QUOTED:,} more" if len(values) > MOST_QUOTED else first
