"""A waiver covers the faults that it was written for, and no worse one or one of another kind."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from ..config.settings import digest
from ..config.study import Waiver
from .finding import WORST_FIRST, Fault, Finding, is_much_worse


@dataclass
class Waivers:
    seen: dict[str, list[Fault]] = field(default_factory=dict)
    """For each waiver that has been met, the faults that it covers. Judging adds to it."""
    on_record: Callable[[], Iterable[Finding]] = list
    """The study's latest findings. A new waiver may have been written for those."""

    def judged(self, check: str, waivers: Iterable[Waiver], faults: Sequence[Fault]) -> list[Fault]:
        waivers = [waiver for waiver in waivers if waiver.check == check]
        for waiver in waivers:
            self._meet(waiver, faults)
        return [self._under(waivers, fault) for fault in faults]

    def _meet(self, waiver: Waiver, faults: Sequence[Fault]) -> None:
        """A waiver that had nothing to cover at first takes the first warnings that it meets."""
        key = _key(waiver)
        if key not in self.seen:
            faults = [*faults, *(i for f in self.on_record() if f.name == waiver.check for i in f.issues)]
        elif self.seen[key]:
            return
        else:
            faults = [fault for fault in faults if fault.status != "fail"]
        self.seen[key] = [replace(fault, message="") for fault in faults if _names(waiver, fault)]

    def _under(self, waivers: list[Waiver], fault: Fault) -> Fault:
        """A fault is waived by a waiver of the whole check, or by one for each of its columns."""
        naming = [waiver for waiver in waivers if _names(waiver, fault)]
        reasons = {
            w.column: w.reason for w in naming if any(_covers(old, fault) for old in self.seen[_key(w)])
        }
        unwaived = [name for name in fault.columns if name not in reasons]
        if reason := reasons.get(None) or (reasons and not unwaived and reasons[fault.columns[0]]):
            return replace(fault, status="waived", message=f"{fault.message} Waived: {reason.rstrip('.')}.")
        if naming and not reasons and fault.status != "note":
            lapsed = "Its waiver was for another or a lesser fault. To accept this one, reword the reason."
            return replace(fault, message=f"{fault.message} {lapsed}")
        return replace(fault, columns=unwaived)


def _key(waiver: Waiver) -> str:
    return digest(waiver.model_dump())


def _names(waiver: Waiver, fault: Fault) -> bool:
    return waiver.column is None or waiver.column in fault.columns


def _covers(old: Fault, fault: Fault) -> bool:
    is_alike = old.kind == fault.kind and set(fault.columns) <= set(old.columns)
    was = "warn" if old.status == "waived" else old.status
    return (
        is_alike
        and WORST_FIRST.index(fault.status) >= WORST_FIRST.index(was)
        and not is_much_worse(fault, old)
    )
