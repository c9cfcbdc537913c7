"""Deciding what is worth a message: only what is new, worse or recovered."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from ..checks.finding import WORST_FIRST, Finding

MUCH_WORSE = 2
"""A fault is worse once it lies this many times further past its limit than when it was last reported."""


@dataclass(frozen=True)
class Change:
    kind: Literal["new", "worse", "recovered"]
    finding: Finding


def changes(
    open_alarms: dict[str, Finding], findings: Iterable[Finding]
) -> tuple[list[Change], dict[str, Finding]]:
    """What changed, and the alarms that are open now. A check that did not run keeps its state."""
    found, alarms = [], dict(open_alarms)
    for finding in findings:
        before = alarms.get(finding.name)
        if not finding.alarms:
            if before and finding.status != "skipped":
                found.append(Change("recovered", alarms.pop(finding.name)))
        elif before is None or _worse(finding, before):
            found.append(Change("worse" if before else "new", finding))
            told = dict.fromkeys([*finding.columns, *(before.columns if before else ())])
            alarms[finding.name] = finding.model_copy(update={"columns": list(told)})
        elif finding.status != before.status:
            alarms[finding.name] = finding.model_copy(update={"columns": before.columns})
    return found, alarms


def _worse(now: Finding, before: Finding) -> bool:
    if WORST_FIRST.index(now.status) < WORST_FIRST.index(before.status) or set(now.columns) - set(
        before.columns
    ):
        return True
    if now.observed is None or before.observed is None or now.limit is None or before.limit is None:
        return False
    past, was = abs(now.observed - now.limit), abs(before.observed - before.limit)
    # A fault that was barely over its limit doubles on any wobble, so the limit itself sets a floor.
    return past > was and past >= MUCH_WORSE * max(was, abs(before.limit) / 2)
