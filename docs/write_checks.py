"""Rewrite the second half of checks.md from the checks themselves: `python docs/write_checks.py`."""

import inspect
import re
from pathlib import Path
from typing import get_args

from data_quality_project.checks.catalog import checks_at
from data_quality_project.checks.check import Check, Stage

PAGE = Path(__file__).with_name("checks.md")
MARKER = "<!-- What follows is written by docs/write_checks.py. Edit the checks, then run it. -->"


def unwrapped(paragraph: str) -> str:
    """One line for the paragraph, or for each item of a list."""
    return re.sub(r"\n(?!- ) *", " ", paragraph)


def section(check: Check) -> str:
    why, *how = map(unwrapped, (inspect.getdoc(check.judge) or "").split("\n\n"))
    parts = [f"### `{check.name}`", why, "**How it detects.** " + "\n\n".join(how)]
    parts += [f"**What to do.** {check.remedy}", f"**Measure:** {check.measure}."]
    if check.thresholds:
        parts[-1] += " **Defaults:** " + ", ".join(f"`{k}: {v:g}`" for k, v in check.thresholds.items()) + "."
    if check.on_batches:
        parts[-1] += " It also judges each new batch."
    return "\n\n".join(parts)


def page() -> str:
    parts = [PAGE.read_text("utf-8").partition(MARKER)[0] + MARKER]
    for stage in get_args(Stage):
        parts += [f"## {stage.capitalize()} checks", *map(section, checks_at(stage))]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
