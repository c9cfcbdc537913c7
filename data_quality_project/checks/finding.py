"""A check's verdict, as every interface shows it."""

from typing import Any, Literal

from pydantic import BaseModel

from .check import Stage

Status = Literal["error", "fail", "warn", "waived", "pass", "skipped"]
WORST_FIRST: tuple[Status, ...] = ("error", "fail", "warn", "waived", "pass", "skipped")


class Issue(BaseModel):
    """One of a check's faults, after waivers."""

    status: Status
    message: str
    columns: list[str]
    observed: float | None
    limit: float | None
    rows: int


class Finding(BaseModel):
    name: str
    stage: Stage
    status: Status
    message: str
    columns: list[str] = []
    rows: int = 0
    remedy: str = ""
    measure: str = ""
    guards: str = ""
    """What the check guards against."""
    observed: float | None = None
    limit: float | None = None
    fix: dict[str, Any] = {}
    """Study-file settings to paste."""
    issues: list[Issue] = []
    details: dict[str, Any] = {}
    offending: dict[str, list[int]] = {}
    """Under `train` and `test`, the offending rows by their position in the source, from 0."""

    @property
    def blocks(self) -> bool:
        return self.status in ("error", "fail")

    @property
    def alarms(self) -> bool:
        return self.blocks or self.status == "warn"


def worst_first(findings: list[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: WORST_FIRST.index(finding.status))
