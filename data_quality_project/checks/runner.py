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
from ..config.settings import merge
from ..data.splitting.sides import Split
from .check import Check, NotApplicable, Outcome
from .disguised_missing import without_codes
from .finding import WORST_FIRST, Fault, Finding
from .waivers import Waivers

QUOTED_FAULTS = 3
"""How many faults a finding's message spells out. `Finding.issues` has them all."""


def run_checks(
    checks: Iterable[Check], evidence: Any, split: Split, waivers: Waivers | None = None
) -> list[Finding]:
    findings: list[Finding] = []
    for check in checks:
        findings.append(run_check(check, evidence, split, waivers, findings))
    return findings


def run_check(
    check: Check, evidence: Any, split: Split, waivers: Waivers | None = None, earlier: Sequence[Finding] = ()
) -> Finding:
    known: dict[str, Any] = {"name": check.name, "stage": check.stage, "measure": check.measure}
    known["guards"] = check.guards
    try:
        # A cell of 1e300 overflows a square. That cell is for `outliers` to report, not for NumPy.
        with progress.doing(f"checking {check.name}"), np.errstate(all="ignore"):
            if check.without_codes:
                evidence = without_codes(evidence)
                split = evidence.split
            outcome = check.judge(evidence, **split.study.thresholds.get(check.name, {}))
        if not isinstance(outcome, Outcome):
            raise TypeError(f"it returned a {type(outcome).__name__}, and must return an Outcome.")
        details = to_jsonable_python(dict(outcome.details), fallback=lambda value: value.tolist())
        faults = [_tidied(fault, split, _told(check, fault, earlier)) for fault in outcome.faults]
        faults = (waivers or Waivers()).judged(check.name, split.study.waivers, faults)
        return Finding(**known | _verdict(check, replace(outcome, faults=faults), split), details=details)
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
    faults = sorted(outcome.faults, key=lambda fault: WORST_FIRST.index(fault.status))
    worst, alarming = faults[0], [fault for fault in faults if fault.status in ("fail", "warn")]
    shown = alarming or faults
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
        "measure": worst.measure or check.measure,
        "fix": _merged_fixes([fault for fault in shown if fault.status != "waived"], split),
        "issues": [replace(fault, train_rows=(), test_rows=()) for fault in faults],
        "offending": offending,
    }


def _told(check: Check, fault: Fault, earlier: Sequence[Finding]) -> set[str]:
    """The columns whose fault an earlier check has reported."""
    restated = (f for f in earlier if f.alarms and (fault.restates or f.name in check.restates))
    return {name for finding in restated for name in finding.columns}


def _tidied(fault: Fault, split: Split, told: set[str]) -> Fault:
    train_rows = _positions(() if split.method == "batch" else fault.train_rows)  # Only a batch's own offend.
    test_rows = _positions(fault.test_rows)
    is_restated = fault.status == "warn" and not told.isdisjoint(fault.columns or told)
    return replace(
        fault,
        status="note" if is_restated else fault.status,
        columns=list(fault.columns),
        observed=_finite(fault.observed),
        limit=_finite(fault.limit),
        train_rows=train_rows,
        test_rows=test_rows,
        rows=len(train_rows) + len(test_rows),
    )


def _merged_fixes(faults: Sequence[Fault], split: Split) -> dict[str, Any]:
    """They start from what the study already has, so that the lines can replace its own."""
    keys = {key for fault in faults for key in fault.fix}
    settings = split.study.model_dump(mode="json", include=keys, exclude_defaults=True)
    for fault in faults:
        merge(settings, fault.fix)
    return settings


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
