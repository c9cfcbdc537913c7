"""What the UI shows of a check's result."""

from ...checks.finding import Finding
from ...reporting import grids, wording
from ...reporting.evidence import Evidence
from ...reporting.text import listed
from ...result import Result
from ...splitting.sides import Split
from . import display
from .display import Metadata

OFFENDING_ROWS = 20


def of_finding(finding: Finding, split: Split | None) -> Metadata:
    shown: Metadata = {"status": finding.status}
    if finding.observed is not None:
        shown |= {"measure": finding.measure, "observed": finding.observed, "limit": finding.limit}
    if finding.issues or finding.alarms:
        shown |= {"columns": listed(finding.columns, 50), "rows": finding.rows, "remedy": finding.remedy}
        shown["study.yaml"] = wording.study_lines(finding.fix)
    if len(finding.issues) > 1:
        faults = [issue.model_dump(include={"status", "message", "rows"}) for issue in finding.issues]
        shown |= display.table("faults", grids.records("", faults))
    if finding.issues and split:
        evidence = Evidence(Result(split, [finding]))
        shown |= display.table("offending rows", evidence.rows(finding, OFFENDING_ROWS))
        shown |= display.plot(evidence.pictures(finding))
    shown |= display.tables("measurements", finding.details)
    return {label: value for label, value in shown.items() if value is not None and value != ""}
