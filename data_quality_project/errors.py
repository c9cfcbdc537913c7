"""Errors that are the user's to mend, shown as one message and never as a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """The data or the settings cannot be used. The message names the cause."""


class LeakageError(Exception):
    """Going on would let test rows reach something fitted, or mix parts of different splits."""


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that names the nearest of `known`, with a leading space; empty if there are none."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    nearest = get_close_matches(name.casefold(), by_folded, n=1, cutoff=0.4)
    if nearest:
        return f" Did you mean {by_folded[nearest[0]]!r}?"
    choices = list(by_folded.values())
    return f" Choose from: {', '.join(choices[:12])}{', ...' * (len(choices) > 12)}." if choices else ""
