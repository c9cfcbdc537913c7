"""Running checks: thresholds in; waivers applied; a crash contained and reported."""

import logging
import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from pydantic_core import to_jsonable_python

from ..config import progress
from ..config.errors import ClusterError, InputError
from ..data.splitting.sides import Split
from .check import Check, NotApplicable, Outcome
from .finding import WORST_FIRST, Fault, Finding

QUOTED_FAULTS = 3
"""How many faults a finding's message spells out. `Finding.issues` has them all."""


def run_checks(checks: Iterable[Check], evidence: Any, split: Split) -> list[Finding]:
    return [run_check(check, evidence, split) for check in checks]


def run_check(check: Check, evidence: Any, split: Split) -> Finding:
    known: dict[str, Any] = {"name": check.name, "stage": check.stage, "measure": check.measure}
    known["guards"] = check.guards
    try:
        # A cell of 1e300 overflows a square. That cell is for `outliers` to report, not for NumPy.
        with progress.doing(f"checking {check.name}"), np.errstate(all="ignore"):
            outcome = check.judge(evidence, **split.study.thresholds.get(check.name, {}))
        if not isinstance(outcome, Outcome):
            raise TypeError(f"it returned a {type(outcome).__name__}, and must return an Outcome.")
        details = to_jsonable_python(dict(outcome.details), fallback=lambda value: value.tolist())
        return Finding(**known, **_verdict(check, outcome, split), details=details)
    except NotApplicable as reason:
        return Finding(**known, status="skipped", message=str(reason))
    except InputError, ClusterError:
        raise
    except Exception as error:
        logging.getLogger(__name__).debug("%s crashed", check.name, exc_info=True)
        message = f"The check crashed with {type(error).__name__}: {error}"
        remedy = "Nothing is known about this fault. Run again with DQ_DEBUG=1 for the traceback."
        return Finding(**known, status="error", message=message, remedy=remedy)


def _verdict(check: Check, outcome: Outcome, split: Split) -> dict[str, Any]:
    if not outcome.faults:
        figures = {"observed": _finite(outcome.observed), "limit": _finite(outcome.limit)}
        return {"status": "pass", "message": outcome.summary, **figures}
    faults = [_judged(check, fault, split) for fault in outcome.faults]
    faults.sort(key=lambda fault: WORST_FIRST.index(fault.status))
    worst = faults[0]
    shown = [fault for fault in faults if fault.status != "waived"] or faults
    offending = {
        "train": _source_rows(split.train.frame.index, [fault.train_rows for fault in shown]),
        "test": _source_rows(split.test.frame.index, [fault.test_rows for fault in shown]),
    }
    more = f" And {len(shown) - QUOTED_FAULTS} more." if len(shown) > QUOTED_FAULTS else ""
    return {
        "status": worst.status,
        "message": " ".join(fault.message for fault in shown[:QUOTED_FAULTS]) + more,
        "columns": list(dict.fromkeys(name for fault in shown for name in fault.columns)),
        "rows": sum(map(len, offending.values())),
        "remedy": check.remedy,
        "observed": worst.observed,
        "limit": worst.limit,
        "fix": {} if worst.status == "waived" else _merged_fixes(shown, split),
        "issues": [replace(fault, train_rows=(), test_rows=(), fix={}) for fault in faults],
        "offending": offending,
    }


def _judged(check: Check, fault: Fault, split: Split) -> Fault:
    """A fault is waived by a waiver of the whole check, or by one for each of its columns."""
    reasons = {waiver.column: waiver.reason for waiver in split.study.waivers if waiver.check == check.name}
    unwaived = [name for name in fault.columns if name not in reasons]
    reason = reasons.get(None) or (reasons[fault.columns[0]] if len(fault.columns) and not unwaived else None)
    train_rows = _positions(() if split.method == "batch" else fault.train_rows)  # Only a batch's own offend.
    test_rows = _positions(fault.test_rows)
    return replace(
        fault,
        status="waived" if reason else fault.status,
        message=f"{fault.message} Waived: {reason.rstrip('.')}." if reason else fault.message,
        columns=list(fault.columns) if reason else unwaived,
        observed=_finite(fault.observed),
        limit=_finite(fault.limit),
        train_rows=train_rows,
        test_rows=test_rows,
        rows=len(train_rows) + len(test_rows),
    )


def _merged_fixes(faults: Sequence[Fault], split: Split) -> dict[str, Any]:
    """Lists start from what the study already has, so that the lines can replace its own."""
    merged: dict[str, Any] = {}
    current = split.study.model_dump(mode="json", exclude_defaults=True)
    for fault in faults:
        for key, value in fault.fix.items():
            if isinstance(value, list):
                listed = merged.setdefault(key, list(current.get(key, [])))
                listed.extend(item for item in value if item not in listed)
            elif isinstance(value, dict):
                merged[key] = _overlaid(merged.get(key, current.get(key)), value)
            else:
                merged.setdefault(key, value)
    return merged


def _overlaid(base: Any, extra: Any) -> Any:
    if isinstance(base, dict) and isinstance(extra, dict):
        return base | {key: _overlaid(base.get(key), value) for key, value in extra.items()}
    return extra


def _positions(rows: Any) -> np.ndarray:
    rows = np.asarray(rows)
    return np.flatnonzero(rows) if rows.dtype == bool else rows.astype(np.intp)


def _source_rows(index: Any, positions: list[Any]) -> list[int]:
    offends = np.zeros(len(index), bool)
    for rows in positions:
        offends[rows] = True
    return np.sort(index[offends]).tolist()


def _finite(value: float | None) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None
