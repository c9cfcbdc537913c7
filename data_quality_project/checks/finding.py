"""What is wrong, and a check's verdict on it as every interface shows it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

Stage = Literal["table", "split", "fitted", "score", "release"]
"""Table and split checks are given a `Profile`, fitted checks a `Fitted`, score checks a `Scored`."""
Status = Literal["error", "fail", "warn", "waived", "pass", "skipped"]
WORST_FIRST: tuple[Status, ...] = ("error", "fail", "warn", "waived", "pass", "skipped")


_NOT_STORED = Field(exclude=True)


@dataclass(frozen=True)
class Fault:
    """One thing that is wrong."""

    message: str
    """The evidence in one plain sentence. It may quote cell values."""
    columns: Sequence[str] = ()
    """Only the columns at fault."""
    observed: float | None = None
    """The check's `measure`: a count, share or statistic. Never a cell value, since alerts show it."""
    limit: float | None = None
    status: Status = "warn"
    """A check gives `warn` or `fail`, and a waiver makes that `waived`."""
    train_rows: Annotated[Any, _NOT_STORED] = ()
    """The offending rows of the training side: a mask over it, or positions within it."""
    test_rows: Annotated[Any, _NOT_STORED] = ()
    fix: Annotated[Mapping[str, Any], _NOT_STORED] = field(default_factory=dict)
    """Study-file settings that mend it, such as `{"unavailable": ["refund"]}`."""
    rows: int = 0
    """How many rows offend. The runner counts them."""

    def __post_init__(self) -> None:
        if isinstance(self.columns, str):
            raise TypeError(f"a fault's columns are a list, such as [{self.columns!r}].")
        if self.status not in WORST_FIRST:
            raise TypeError(f"a fault's status is 'warn' or 'fail', not {self.status!r}.")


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
    issues: list[Fault] = []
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
