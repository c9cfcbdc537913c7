"""The text of an alert. It is built from names and figures alone, so it holds no cell values."""

import os
import re

from .changes import Change

NAMED_COLUMNS = 8
NAME_LENGTH = 60
_VERBS = {"warn": "warns", "fail": "failed", "error": "ended in an error"}
# What chat and mail read as markup, a mention or a link. An underscore or a dot only counts at some places.
_ACTIVE = re.compile(
    r"[!\"#$&*:<>@\[\\\]^`{|}~]|(?<![^\W_])_|_(?![^\W_])|\.(?!csv$|parquet$)(?=[^\W\d]{2})|/(?=/)"
)


def inert(name: str) -> str:
    """A user's name for something, with active characters swapped for their full-width twins."""
    printable = "".join(char if char.isprintable() else " " for char in name[:NAME_LENGTH])
    return _ACTIVE.sub(lambda match: chr(ord(match[0]) + 0xFEE0), printable)


def level(changes: list[Change]) -> str:
    """One of Apprise's notification types."""
    raised = [change.finding for change in changes if change.kind != "recovered"]
    return "failure" if any(finding.blocks for finding in raised) else "warning" if raised else "success"


def title(study: str, changes: list[Change]) -> str:
    kinds = [change.kind for change in changes]
    counts = [f"{kinds.count(kind)} {kind}" for kind in ("new", "worse", "recovered") if kind in kinds]
    return f"Data quality in {inert(study)}: {', '.join(counts)}"


def body(study: str, batch: str | None, run: str, changes: list[Change], still_open: list[str]) -> str:
    where = f"Study {inert(study)}" + (f", batch {inert(batch)}" if batch else "")
    link = f"{os.environ.get('DQ_UI_URL', 'http://127.0.0.1:3000').rstrip('/')}/runs/{run}"
    unchanged = [f"Still open: {', '.join(still_open)}."] if still_open else []
    return "\n\n".join([f"{where}\n{link}", *map(_paragraph, changes), *unchanged])


def _paragraph(change: Change) -> str:
    finding = change.finding
    names = [inert(name) for name in finding.columns[:NAMED_COLUMNS]]
    if len(finding.columns) > NAMED_COLUMNS:
        names.append(f"{len(finding.columns) - NAMED_COLUMNS} more")
    where = f" on {', '.join(names)}" if names else ""
    if change.kind == "recovered":
        return f"Recovered: {finding.name}{where}."
    lines = [f"{change.kind.capitalize()}: {finding.name} {_VERBS[finding.status]}{where}."]
    figures = [f"{finding.rows:,} rows"] if finding.rows else []
    if finding.observed is not None:
        limit = "" if finding.limit is None else f" against a limit of {finding.limit:.3g}"
        figures.append(f"{finding.observed:.3g}{limit} ({finding.measure})")
    if figures:
        lines.append(f"How much: {'; '.join(figures)}.")
    return "\n".join([*lines, f"What to do: {finding.remedy}"])
