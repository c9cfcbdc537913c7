"""Small phrases for the checks' messages."""

from collections.abc import Sequence

MOST_QUOTED = 3
"""How many examples a message gives. The offending rows have them all."""


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def percent(share: float) -> str:
    return "under 0.1%" if 0 < share < 0.0005 else f"{share:.1%}".replace(".0%", "%")


def quoted(values: Sequence[str]) -> str:
    """The first few, and how many more there are."""
    first = ", ".join(map(repr, values[:MOST_QUOTED]))
    return f"{first} and {len(values) - MOST_QUOTED:,} more" if len(values) > MOST_QUOTED else first
