"""What the Dagster UI shows for each asset and check."""

import re
from pathlib import Path
from typing import Any

import dagster as dg

from ..checks.finding import Finding
from ..pipeline.node import Node
from ..pipeline.run import Run
from ..splitting.sides import Split
from ..storage import history
from ..storage.store import Store


def as_text(text: str) -> str:
    """`text` for a place that Dagster renders as Markdown."""
    return re.sub(r"([\\`*_\[\]<>!#|~&])", r"\\\1", text)


def kinds(node: Node) -> set[str]:
    return {"scikitlearn"} if node.fits else {"pandas"}


def of_asset(run: Run, name: str) -> dict[str, Any]:
    return {"artifact": run.artifact(name).key, "reused": name in run.reused}


def of_report(path: Path) -> dict[str, Any]:
    return {"path": dg.MetadataValue.path(path)}


def of_finding(finding: Finding, split: Split | None) -> dict[str, Any]:
    return finding.model_dump(include={"status", "observed", "limit", "columns", "remedy", "rows"})


def of_point(store: Store, kind: history.Kind, name: str) -> dict[str, Any]:
    """A run's or batch's figures. Dagster plots numeric metadata over time and over partitions."""
    point = history.point_of(store, kind, name)
    if point is None:
        return {}
    figures = {
        "dagster/row_count": point.rows,
        "missing_rate": point.missing_rate,
        "outlier_rate": point.outlier_rate,
    }
    return {label: value for label, value in figures.items() if value is not None}
