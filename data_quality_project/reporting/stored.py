"""A `Result` from stored artifacts."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..config.errors import InputError
from ..config.study import Study
from ..data.splitting.sides import Split
from ..io.engine import Engine
from ..storage import tables
from ..storage.estimators import read_summary
from ..storage.files import read_json
from ..storage.run import Run
from ..storage.store import Artifact, Store
from .news import write_with_news
from .page import render_report
from .result import Result


def result_of(store: Store, artifacts: Iterable[Artifact | None], split: Split) -> Result:
    findings, extras = [], dict[str, Any]()
    for artifact in filter(None, artifacts):
        findings += artifact.findings
        folder = store.folder(artifact.asset, artifact.key)
        if step := read_summary(folder):
            extras.setdefault("fitted", {})[artifact.asset] = {key: step[key] for key in ("rows", "summary")}
        elif (folder / "value.json").exists():
            extras[artifact.asset] = read_json(folder / "value.json")
    return Result(split, findings, extras.pop("evaluation", None), extras)


def run_result(run: Run, *ends: str) -> Result:
    """All that `run` knows of the assets `ends` and of those upstream."""
    names = dict.fromkeys(name for end in ends for name in run.artifact(end).lineage)
    result = result_of(run.store, [*map(run.artifact, names), *map(run.checks, names)], run.load("split"))
    return replace(result, ran_at=run.store.time_of(run.id))


def write_report(run: Run, *ends: str) -> Path:
    """It also tells of the cleaning, which `ends` are not made from, if this run has that."""
    beside = [name for name in run.store.keys_of(run.id) if name == "clean"]
    write_with_news(run.store, render_report(run_result(run, *ends, *beside)))
    return run.store.report


def last_result(store: Store, engine_for: Callable[[Study], Engine]) -> Result:
    """What the last run that got past `raw` found, stopped or not, under the settings that it had."""
    if not (last := store.last_run()):
        raise InputError(f"{store.name} has not been run yet: `dq run {store.name}`.")
    made = store.artifacts_of(last)
    study = tables.read_study(store.folder("raw", made[-1].lineage["raw"]))
    ends = [name for artifact in made for name in artifact.lineage]
    return run_result(Run(study, store, engine_for(study), last), *ends)
