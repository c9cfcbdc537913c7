"""All the pictures of one column, and its place in the report's index."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from ..checks.finding import Finding, worst_first
from .evidence import Evidence
from .svg import Chart


@dataclass(frozen=True)
class Card:
    name: str
    anchor: str
    role: str
    charts: list[Chart]
    findings: list[Finding]
    """The open findings that name it, worst first."""


def card_of(evidence: Evidence, name: str) -> Card:
    split = evidence.result.split
    findings = worst_first([f for f in evidence.result.findings if f.alarms and name in f.columns])
    drawn = {"Train and test" if split.schema.target else "Values": evidence.columns.compared(name)}
    if is_feature := name in evidence.features:
        drawn["Against the target"] = evidence.target.against(name) if split.schema.target else None
        drawn["Outliers"] = evidence.columns.fenced(name, any(f.name == "outliers" for f in findings))
    return Card(
        name,
        f"column-{list(split.schema.columns).index(name)}",
        "the target"
        if name == split.schema.target
        else ""
        if is_feature or not split.schema.target
        else "not used by the model",
        [replace(chart, title=title) for title, chart in drawn.items() if chart],
        findings,
    )


def alphabetical(cards: Iterable[Card]) -> list[Card]:
    """With x2 before x10."""
    return sorted(cards, key=lambda card: re.sub(r"\d+", lambda n: n[0].zfill(20), card.name.casefold()))
