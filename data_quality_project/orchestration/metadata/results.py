"""What the UI shows of the score, the release and the report."""

from pathlib import Path

import dagster as dg

from ...checks.finding import worst_first
from ...reporting import scores, wording
from ...reporting.evidence import Evidence
from ...reporting.stored import run_result
from ...storage import releases
from ...storage.run import Run
from . import display
from .display import Metadata


def of_evaluation(run: Run, name: str) -> Metadata:
    found, evidence = run.load(name), Evidence(run_result(run, name))
    measured = [
        {"metric": m, "score": score}
        for m, score in {found.metric: found.score, **found.other_metrics}.items()
    ]
    low, high = found.interval or (None, None)
    shown = {"metric": found.metric, "score": found.score, "baseline": found.baseline}
    shown |= {"interval low": low, "interval high": high, "dagster/row_count": found.rows}
    shown |= {"interval": found.interval_method, "a random split would claim": found.random_split_score}
    shown |= {f"score on {each.kind} subjects": each.score for each in found.subjects}
    if found.fitted_rows < len(run.load("train")):
        shown |= {"fitted on a sample of": found.fitted_rows}
    shown |= display.plot([evidence.comparison, *scores.pictures(found)]) | display.main_table(
        "scores", measured
    )
    for grid in scores.tables(found):
        shown |= display.table(grid.title.lower(), grid)
    return shown


def of_release(run: Run, name: str) -> Metadata:
    current = releases.current(run.store)
    rows = [
        {"release": r.number, "at": r.at, "metric": r.metric, "score": r.score}
        | {"in use": r == current, "held back": r.held or ""}
        for r in reversed(releases.releases(run.store))
    ]
    in_use = {"release": str(current.number), "score": current.score} if current else {}
    return in_use | {"decision": run.load(name).reason} | display.main_table("releases", rows)


def of_written_report(run: Run, name: str) -> Metadata:
    result = run_result(run, *[asset for asset in run.artifact(name).lineage if asset != name])
    rows = [{"check": f.name, "status": f.status, "finding": f.message} for f in worst_first(result.findings)]
    verdict = {"verdict": wording.verdict(result).headline}
    return verdict | of_report(run.store.report) | display.main_table("checks", rows)


def of_report(path: Path) -> Metadata:
    return {"path": dg.MetadataValue.path(path)}
