"""What the UI shows of the score, the release and the report."""

from pathlib import Path

import dagster as dg

from ...checks.finding import worst_first
from ...pipeline.run import Run
from ...reporting import scores, wording
from ...reporting.evidence import Evidence
from ...storage import releases
from . import display
from .display import Metadata


def of_evaluation(run: Run, name: str) -> Metadata:
    found, evidence = run.value(name), Evidence(run.result(name))
    measured = [
        {"metric": m, "score": score}
        for m, score in {found.metric: found.score, **found.other_metrics}.items()
    ]
    low, high = found.interval
    shown = {"metric": found.metric, "score": found.score, "baseline": found.baseline}
    shown |= {"interval low": low, "interval high": high, "dagster/row_count": found.rows}
    if found.fitted_rows < len(run.value("train")):
        shown |= {"fitted on a sample of": found.fitted_rows}
    shown |= display.plot([evidence.comparison, *scores.pictures(found)]) | display.main_table(
        "scores", measured
    )
    for grid in scores.tables(found):
        shown |= display.table(grid.title.lower(), grid)
    return shown


def of_release(run: Run, name: str) -> Metadata:
    current = run.value(name)
    rows = [
        {"release": r.number, "at": r.at, "metric": r.metric, "score": r.score, "in use": r == current}
        for r in reversed(releases.releases(run.store))
    ]
    return {"release": str(current.number), "score": current.score} | display.main_table("releases", rows)


def of_written_report(run: Run, name: str) -> Metadata:
    result = run.result(*run.nodes[name].inputs)
    rows = [{"check": f.name, "status": f.status, "finding": f.message} for f in worst_first(result.findings)]
    verdict = {"verdict": wording.verdict(result).headline}
    return verdict | of_report(run.store.report) | display.main_table("checks", rows)


def of_report(path: Path) -> Metadata:
    return {"path": dg.MetadataValue.path(path)}
