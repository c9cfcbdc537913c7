"""What a check is, and what it reports.

A check is a pure function from evidence and thresholds to an `Outcome`, wrapped by `@check`.
Its docstring's first paragraph says what it guards against. Waivers and crashes are the runner's job.
"""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, get_args

from ..config.errors import InputError
from .finding import Fault, Stage

__all__ = ["Check", "Fault", "NotApplicable", "Outcome", "Stage", "check"]


@dataclass(frozen=True)
class Outcome:
    faults: Sequence[Fault]
    summary: str = "No fault was found."
    """One sentence, shown when there is no fault, that says what was examined. No cell values."""
    observed: float | None = None
    """With no fault, the measure at its worst."""
    limit: float | None = None
    details: Mapping[str, Any] = field(default_factory=dict)
    """Further measurements, as plain JSON values. A list of flat dicts is shown as a table."""


class NotApplicable(Exception):
    """Raised by a check that has nothing to judge here. The message is the reason."""


@dataclass(frozen=True)
class Check:
    judge: Callable[..., Outcome]
    stage: Stage
    measure: str
    """What `observed` and `limit` are, in a few words."""
    remedy: str
    on_batches: bool = False
    """Whether it also judges a new batch against the training rows."""
    without_codes: bool = False
    """Whether it is given the table with the codes that `disguised_missing` reports made missing."""
    restates: tuple[str, ...] = ()
    """Earlier checks. Its warning on a column that one of them has named is only a note."""
    needs_target: bool = False
    """Whether a table or split check is left out of a study that has no target."""

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[A-Za-z0-9_]+", self.name):
            raise InputError(f"{self.name!r} cannot name a check: use letters, digits and underscores.")
        if self.on_batches and self.stage not in ("table", "split"):
            raise InputError(f"{self.name}: only a table or split check can judge batches.")

    @property
    def name(self) -> str:
        return self.judge.__name__

    @property
    def guards(self) -> str:
        return " ".join((inspect.getdoc(self.judge) or "").split("\n\n")[0].split())

    @property
    def thresholds(self) -> dict[str, float]:
        """The function's keyword-only defaults, which a study may override."""
        return dict(self.judge.__kwdefaults__ or {})


def check(
    stage: Stage = "table",
    *,
    measure: str = "value",
    remedy: str = "",
    on_batches: bool = False,
    without_codes: bool = False,
    restates: tuple[str, ...] = (),
    needs_target: bool = False,
) -> Callable[[Callable[..., Outcome]], Check]:
    """Make a check of a function. Its keyword-only defaults are thresholds that a study can set."""
    if stage not in get_args(Stage):
        raise InputError(f'Write `@check("table")`, or give another stage: {", ".join(get_args(Stage)[1:])}.')
    return lambda judge: Check(
        judge, stage, measure, remedy, on_batches, without_codes, restates, needs_target
    )
