"""Deciding what is worth a message: only what is new, worse or recovered."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from ..checks.finding import WORST_FIRST, Finding, is_much_worse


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
    is_graver = WORST_FIRST.index(now.status) < WORST_FIRST.index(before.status)
    return is_graver or not set(now.columns) <= set(before.columns) or is_much_worse(now, before)
