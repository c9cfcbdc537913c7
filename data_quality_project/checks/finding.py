"""What is wrong, and a check's verdict on it as every interface shows it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

Stage = Literal["table", "split", "fitted", "score", "release", "batch", "prediction", "labels"]
"""Table, split and batch checks are given a `Profile`, fitted checks a `Fitted`, score checks a `Scored`."""
Status = Literal["error", "fail", "warn", "waived", "note", "pass", "skipped"]
WORST_FIRST: tuple[Status, ...] = ("error", "fail", "warn", "waived", "note", "pass", "skipped")
WOBBLE = 0.01
"""A share may move this much without being news."""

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
    """A check gives `warn`, `fail`, or `note` for what needs no action. A waiver makes any `waived`."""
    train_rows: Annotated[Any, _NOT_STORED] = ()
    """The offending rows of the training side: a mask over it, or positions within it."""
    test_rows: Annotated[Any, _NOT_STORED] = ()
    fix: Annotated[Mapping[str, Any], _NOT_STORED] = field(default_factory=dict)
    """Study-file settings that mend it, such as `{"unavailable": ["refund"]}`."""
    rows: int = 0
    """How many rows offend. The runner counts them."""
    kind: str = ""
    """Tells a check's sorts of fault apart, so that a waiver of one does not cover another."""
    measure: str = ""
    """What `observed` is, if not the check's usual measure."""
    safe: Annotated[bool, _NOT_STORED] = False
    """Whether the evidence alone justifies `fix`, so that `dq fix --yes` applies it."""
    restates: Annotated[bool, _NOT_STORED] = False
    """Whether it is only a note once any earlier check has reported its column."""

    def __post_init__(self) -> None:
        if isinstance(self.columns, str):
            raise TypeError(f"a fault's columns are a list, such as [{self.columns!r}].")
        if self.status not in WORST_FIRST:
            raise TypeError(f"a fault's status is 'note', 'warn' or 'fail', not {self.status!r}.")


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


def is_much_worse(now: Fault | Finding, before: Fault | Finding) -> bool:
    """Whether a fault lies twice as far past its limit as it did."""
    if now.observed is None or before.observed is None:
        return False
    past, was = (abs((each.observed or 0) - (each.limit or 0)) for each in (now, before))
    # A fault that was barely over its limit doubles on any wobble, so the limit itself sets a floor.
    return past >= 2 * max(was, abs(before.limit or 0) / 2, WOBBLE)


def worst_first(findings: list[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: WORST_FIRST.index(finding.status))
