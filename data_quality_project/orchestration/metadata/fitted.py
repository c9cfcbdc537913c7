"""What the UI shows of the assets that learn from training rows."""

from typing import Any

import dagster as dg

from ...io.schema import Schema
from ...reporting import scores
from ...reporting.text import listed, one_line
from ...storage.estimators import read_summary
from ...storage.formats import previous_step
from ...storage.run import Run
from . import display
from .display import Metadata


def of_step(run: Run, name: str) -> Metadata:
    facts, origins, kinds = _facts(run, name), _origins(run, name), run.load("split").schema
    columns = ((n, _type_of(n, name, kinds), f"From {listed(sources)}") for n, sources in origins.items())
    return (
        {"training rows seen": facts["rows"]}
        | display.tables("learned", facts["summary"])
        | display.schema(columns)
        | display.lineage(dg.AssetKey([run.study.name, previous_step(run.artifact(name))]), facts["columns"])
    )


def of_cross_validation(run: Run, name: str) -> Metadata:
    found = run.load(name)
    tried = [
        {"model": m, "score": score, "chosen": m == found.choice.model}
        for m, score in found.candidates.items()
    ]
    shown = {"training rows seen": found.rows_used, "metric": found.metric, "score": found.score}
    notes = {"notes": one_line(" ".join(found.notes))} if found.notes else {}
    return (
        shown
        | notes
        | display.main_table("candidates", tried)
        | display.plot([scores.folds(found.model_dump())])
    )


def of_extra(run: Run, name: str) -> Metadata:
    return display.main_table(name.replace("_", " "), run.load(name))


def _facts(run: Run, step: str) -> dict[str, Any]:
    """Read from beside the stored estimator, which is slow to load when the run reuses it."""
    return read_summary(run.folder(step)) or {}


def _origins(run: Run, step: str) -> dict[str, list[str]]:
    """Each column that `step` hands on, and the table's own columns behind it."""
    parent = previous_step(run.artifact(step))
    earlier = {} if parent == "train" else _origins(run, parent)
    return {
        name: list(dict.fromkeys(origin for source in sources for origin in earlier.get(source, [source])))
        for name, sources in _facts(run, step)["columns"].items()
    }


def _type_of(column: str, step: str, schema: Schema) -> str:
    if step == "model":
        return schema.kind(schema.target)
    encoded = step in ("scaler", "transformer", "selector", "balancer")
    return schema.kind(column) if column in schema.columns and not encoded else "number"
