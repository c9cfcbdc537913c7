"""The text of an alert. It is built from names and figures alone, so it holds no cell values."""

import re

from .changes import Change

NAMED_COLUMNS = 8
NAME_LENGTH = 60
CAUSE_LENGTH = 400
_VERBS = {"warn": "warns", "fail": "failed", "error": "ended in an error"}
# What chat and mail read as markup, a mention or a link. An underscore or a dot only counts at some places.
_ACTIVE = re.compile(
    r"[!\"#$&*:<>@\[\\\]^`{|}~]|(?<![^\W_])_|_(?![^\W_])|\.(?!csv$|parquet$)(?=[^\W\d]{2})|/(?=/)"
)


def inert(name: str, length: int = NAME_LENGTH) -> str:
    """A user's name for something, with active characters swapped for their full-width twins."""
    printable = "".join(char if char.isprintable() else " " for char in name[:length])
    return _ACTIVE.sub(lambda match: chr(ord(match[0]) + 0xFEE0), printable)


def level(changes: list[Change]) -> str:
    """One of Apprise's notification types."""
    raised = [change.finding for change in changes if change.kind != "recovered"]
    return "failure" if any(finding.blocks for finding in raised) else "warning" if raised else "success"


def title(study: str, batch: str | None, changes: list[Change]) -> str:
    """It leads with the worst change, since an SMS or a subject line shows little else."""
    worst = _worst_first(changes)[0]
    more = f", and {len(changes) - 1} more" if len(changes) > 1 else ""
    where = f", batch {inert(batch)}" if batch else ""
    return f"{inert(study)}: {worst.kind}: {_what(worst, 1)}{more}{where}"


def body(study: str, batch: str | None, link: str, changes: list[Change], still_open: list[str]) -> str:
    where = f"Study {inert(study)}" + (f", batch {inert(batch)}" if batch else "")
    unchanged = [f"Still open: {', '.join(still_open)}."] if still_open else []
    return "\n\n".join([*map(_paragraph, _worst_first(changes)), *unchanged, f"{where}\n{link}"])


def _worst_first(changes: list[Change]) -> list[Change]:
    return sorted(changes, key=lambda change: (change.kind == "recovered", not change.finding.blocks))


def _what(change: Change, most_columns: int) -> str:
    finding = change.finding
    names = [inert(name) for name in finding.columns[:most_columns]]
    if len(finding.columns) > most_columns:
        names[-1] += " and others"
    verb = "" if change.kind == "recovered" else f" {_VERBS[finding.status]}"
    return f"{finding.name}{verb}" + (f" on {', '.join(names)}" if names else "")


def _paragraph(change: Change) -> str:
    finding, lines = change.finding, [f"{change.kind.capitalize()}: {_what(change, NAMED_COLUMNS)}."]
    if change.kind == "recovered":
        return lines[0]
    figures = [f"{finding.rows:,} rows"] if finding.rows else []
    if finding.observed is not None:
        limit = "" if finding.limit is None else f" against a limit of {finding.limit:.3g}"
        figures.append(f"{finding.observed:.3g}{limit} ({finding.measure})")
    if figures:
        lines.append(f"How much: {'; '.join(figures)}.")
    return "\n".join([*lines, f"What to do: {finding.remedy}"])
