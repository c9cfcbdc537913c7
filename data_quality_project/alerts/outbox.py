"""The log of alerts: at most one for each finished run, and one for each change in what is watched."""

from ..checks.finding import Finding
from ..storage import alerts
from ..storage.store import Store
from . import wording
from .changes import changes


def settle(store: Store, run: str, began: float, *, crashed: bool, complete: bool) -> None:
    """Log the one alert that a finished run calls for, if any. A second call for the run does nothing.

    Each batch has alarms of its own, so that no file recovers another's.
    """
    findings = [finding for artifact in store.artifacts_of(run) for finding in artifact.findings]
    crashed = crashed and not any(finding.blocks for finding in findings)
    if complete or crashed:
        findings.append(_run_finding(crashed, alerts.cause_of(store, run)))
    batch = alerts.batch_of(store, run)
    with alerts.alarms_of(store, f"batch {batch}" if batch else "run") as alarms:
        # A killed run may be noticed only after a later one has got through.
        if not alarms.settle(run) or (crashed and alarms.is_overtaken(began)):
            return
        if complete:
            alarms.complete(began)
        elif crashed:
            alarms.fail(run)
        before = {n: a for n, a in alarms.open().items() if not (complete and _was_removed(a, findings))}
        _log_changes(store, alarms, before, findings, batch, run)


def watch(store: Store, finding: Finding) -> None:
    """The same for something that is found outside any run."""
    with alerts.alarms_of(store, finding.name) as alarms:
        _log_changes(store, alarms, alarms.open(), [finding], None, "")


def _log_changes(
    store: Store,
    alarms: alerts.Alarms,
    before: dict[str, Finding],
    findings: list[Finding],
    batch: str | None,
    run: str,
) -> None:
    found, now = changes(before, map(_remembered, findings))
    alarms.replace(now)
    if found:
        still_open = sorted(now.keys() - {change.finding.name for change in found})
        link = store.workspace.ui_url + (f"/runs/{run}" if run else f"/assets/{store.name}/batch")
        alarms.log(
            run,
            wording.level(found),
            wording.title(store.name, batch, found),
            wording.body(store.name, batch, link, found, still_open),
        )


def _run_finding(crashed: bool, cause: str | None) -> Finding:
    """Whether the run itself got through, in the shape of a check."""
    remedy = "Open the run for the cause, which is left out here as it may quote your data."
    if cause:
        remedy = f"Mend the study file. {wording.inert(cause, wording.CAUSE_LENGTH)}"
    return Finding(
        name="run", stage="table", status="error" if crashed else "pass", message="", remedy=remedy
    )


def _remembered(finding: Finding) -> Finding:
    """`finding` without anything that may quote a cell."""
    return finding.model_copy(update={"message": "", "fix": {}, "issues": [], "offending": {}, "details": {}})


def _was_removed(alarm: Finding, findings: list[Finding]) -> bool:
    """Whether the checks of the alarm's stage ran without its own, which the user must have deleted."""
    return any(f.stage == alarm.stage and f.name != "run" for f in findings) and all(
        f.name != alarm.name for f in findings
    )
