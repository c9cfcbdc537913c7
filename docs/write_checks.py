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
    parts = [f"### `{check.name}`", *map(unwrapped, (inspect.getdoc(check.judge) or "").split("\n\n"))]
    parts.append(f"**What to do.** {check.remedy}")
    facts = []
    if check.thresholds:
        facts.append("**Defaults:** " + ", ".join(f"`{k}: {v:g}`" for k, v in check.thresholds.items()) + ".")
    if check.on_batches:
        facts.append("Also judges batches.")
    if facts:
        parts.append(" ".join(facts))
    return "\n\n".join(parts)


def page() -> str:
    parts = [PAGE.read_text("utf-8").partition(MARKER)[0] + MARKER]
    for stage in get_args(Stage):
        parts += [f"## {stage.capitalize()} checks", *map(section, checks_at(stage))]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
