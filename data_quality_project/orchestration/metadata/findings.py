"""What the UI shows of a check's result."""

from ...checks.finding import Finding
from ...data.splitting.sides import Split
from ...reporting import grids, wording
from ...reporting.evidence import Evidence
from ...reporting.result import Result
from ...reporting.text import listed
from . import display
from .display import Metadata

OFFENDING_ROWS = 20
OFFENDING_COLUMNS = 6


def of_finding(finding: Finding, split: Split | None) -> Metadata:
    """Dagster lists a check's metadata by label, so the labels put the remedy above the long tables."""
    shown: Metadata = {"status": finding.status}
    if finding.observed is not None:
        shown |= {"measure": finding.measure, "observed": finding.observed, "limit": finding.limit}
    if finding.issues or finding.alarms:
        shown |= {"columns": listed(finding.columns, 50), "rows": finding.rows, "remedy": finding.remedy}
        shown["remedy in study.yaml"] = wording.study_lines(finding.fix)
    if len(finding.issues) > 1:
        faults = [{"status": f.status, "message": f.message, "rows": f.rows} for f in finding.issues]
        shown |= display.table("table of faults", grids.records("", faults))
    if finding.issues and split:
        evidence = Evidence(Result(split, [finding]))
        shown |= display.table("rows at fault", evidence.rows(finding, OFFENDING_ROWS, OFFENDING_COLUMNS))
        shown |= display.plot(evidence.pictures(finding))
    shown |= {
        f"table of {label}": table for label, table in display.tables("figures", finding.details).items()
    }
    return display.tidied(shown)
