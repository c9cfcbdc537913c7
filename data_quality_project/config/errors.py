"""Errors that are the user's to mend, shown as one message and never as a traceback."""

import errno
from collections.abc import Iterable
from difflib import get_close_matches

LISTED_CHOICES = 12
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
_DISK_FULL = "The disk is full. Nothing stored earlier was harmed: free some space and run again."


class InputError(ValueError):
    """The data or the settings cannot be used. The message names the cause."""


class LeakageError(Exception):
    """Going on would let test rows reach something fitted, or mix parts of different splits."""


class ClusterError(Exception):
    """The Dask cluster cannot do the work. The message names the cause."""


class Stopped(Exception):
    """A blocking check failed upstream, so this asset may not be made."""


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that names the nearest of `known`, with a leading space; empty if there are none."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    nearest = get_close_matches(name.casefold(), by_folded, n=1, cutoff=0.4)
    if nearest:
        return f" Did you mean {by_folded[nearest[0]]!r}?"
    choices = list(by_folded.values())
    if len(choices) > LISTED_CHOICES:
        choices[LISTED_CHOICES:] = ["..."]
    return f" Choose from: {', '.join(choices)}." if choices else ""


def describe(error: BaseException) -> str:
    """One message for any error."""
    return explain(error) or f"crashed with {type(error).__name__}: {error}"


def explain(error: BaseException) -> str | None:
    """One message for an error that is no bug of ours; None for any other."""
    sqlite_code = getattr(error, "sqlite_errorname", "")
    if getattr(error, "errno", None) in _NO_ROOM or sqlite_code == "SQLITE_FULL":
        return _DISK_FULL
    if sqlite_code.startswith(("SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY")):
        return f"The state cannot be written ({error}). Is the disk full or read-only?"
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    cause = explain(error.__cause__) if error.__cause__ else None
    return (
        str(error)
        if isinstance(error, InputError | LeakageError | ClusterError | Stopped) and cause != _DISK_FULL
        else cause
    )
