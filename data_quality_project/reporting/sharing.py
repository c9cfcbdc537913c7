"""A result with every cell value taken out, for a report that leaves the team.

What is kept is listed here, so that a field added later stays out until someone decides otherwise.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..checks.catalog import CHECKS
from ..checks.finding import Fault, Finding
from .result import Result
from .text import counted, figure, listed

_COLUMN_SETTINGS = {"ignore", "unavailable", "group", "time", "id", "kinds"}
_CROSS_VALIDATION = {"metric", "score", "candidates", "fold_scores"}
_EVALUATION = {
    *("metric", "score", "interval", "baseline", "higher_is_better", "interval_method", "gain_interval"),
    *("rows", "fitted_rows", "copied_rows", "inflated_score", "train_score", "other_metrics"),
    *("model", "threshold", "confusion", "random_split_score", "subjects"),
}


def without_values(result: Result) -> Result:
    extras = _only({"leak_price", "imputation_comparison", "clean", "release"}, result.extras)
    if validation := result.extras.get("cross_validation"):
        extras["cross_validation"] = _only(_CROSS_VALIDATION, validation)
        extras["cross_validation"]["choice"] = _only({"model"}, validation.get("choice", {}))
    if fitted := result.extras.get("fitted"):
        extras["fitted"] = {step: _only({"rows"}, facts) for step, facts in fitted.items()}
    evaluation = result.evaluation and _evaluation(result.evaluation)
    return Result(
        result.split,
        [finding_without_values(finding) for finding in result.findings],
        evaluation,
        extras,
        result.ran_at,
    )


def _evaluation(evaluation: Mapping[str, Any]) -> dict[str, Any]:
    kept = _only(_EVALUATION, evaluation)
    kept["importance"] = [_only({"column", "drop"}, row) for row in evaluation.get("importance", [])]
    classes = evaluation.get("classes", [])
    by_size = sorted(range(len(classes)), key=lambda at: (-classes[at]["train_share"], classes[at]["label"]))
    kept["classes"] = [row | {"label": f"class {by_size.index(at) + 1}"} for at, row in enumerate(classes)]
    if calibration := evaluation.get("calibration"):
        kept["calibration"] = calibration | {"of": ""}
    return kept


def finding_without_values(finding: Finding) -> Finding:
    issues = [replace(issue, message=_evidence(issue, finding)) for issue in finding.issues]
    is_ours = any(check.name == finding.name for check in CHECKS)  # A user's summary may quote a cell.
    stand_ins = {
        "pass": finding.message if is_ours else "Passes.",
        "skipped": "Does not apply.",
        "error": "The check crashed.",
    }
    return Finding(
        **finding.model_dump(
            include={"name", "stage", "status", "columns", "rows", "remedy", "measure", "guards"}
        ),
        observed=finding.observed,
        limit=finding.limit,
        message=issues[0].message if issues else stand_ins.get(finding.status, ""),
        issues=issues,
        fix=_only(_COLUMN_SETTINGS, finding.fix),
    )


def _evidence(issue: Fault, finding: Finding) -> str:
    rows = f" ({counted(issue.rows, 'row')})" if issue.rows else ""
    where = f"Found in {listed(list(issue.columns)) or 'the table'}{rows}"
    if issue.observed is None:
        return f"{where}. The details may quote cell values, so they are left out."
    limit = "" if issue.limit is None else f", against a limit of {figure(issue.limit)}"
    return f"{where}. Measured: {issue.measure or finding.measure}, {figure(issue.observed)}{limit}."


def _only(keys: set[str], entries: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in entries.items() if key in keys}
