"""What a run puts on record once an asset is stored. A reused asset does so too, so a crash loses nothing."""

from . import history, origins, splits
from .run import Run


def record_origin(run: Run, asset: str | None) -> None:
    """`asset` is the one that gave the table, if any."""
    origins.record(run.store, origins.Origin.of(run.study, run.store.workspace, asset))


def record_split(run: Run) -> None:
    split, findings = run.load("split"), run.findings("split")
    if not any(finding.blocks for finding in findings):
        splits.keep_boundary(run.store, split)
    if not history.point_of(run.store, "run", history.run_name(split)):
        history.record(run.store, "run", history.run_name(split), history.Point.of(split, findings))


def record_score(run: Run) -> None:
    found, name = run.load("evaluation"), history.run_name(run.load("split"))
    history.record_score(run.store, "run", name, found.score, found.metric)
