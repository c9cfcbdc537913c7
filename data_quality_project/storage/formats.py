"""How each asset's value is written to its artifact's folder, and read back."""

import hashlib
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..config.recipe import STEP_SETTINGS
from ..config.settings import digest
from ..data.fingerprints import row_hashes
from ..data.splitting.sides import Split
from ..data.splitting.split import tables_of
from ..evaluation.cross_validation import CrossValidation
from ..evaluation.results import Decision, Evaluation, Use
from ..evaluation.scored import use_of
from ..io.raw import Raw
from ..modeling.chain import Fitting
from . import estimators, tables
from .files import read_json, write_json
from .store import Artifact

if TYPE_CHECKING:
    from .run import Run


def write(value: Any, folder: Path, run: Run) -> None:
    """Other values need no file: a side is part of its split."""
    match value:
        case Raw():
            tables.write_raw(value, folder)
        case Split():
            tables.write_split(value, folder)
        case Fitting():
            estimators.write_step(value.parts[-1], folder)
        case CrossValidation() | Decision():
            write_json(value.model_dump(mode="json"), folder / "value.json")
        case Evaluation():
            write_json(value.model_dump(mode="json"), folder / "value.json")
            use = use_of(run.load("model").chain, run.load("split"), value)
            write_json(use.model_dump(), folder / "use.json")
        case list():
            write_json(value, folder / "value.json")


def read(artifact: Artifact, run: Run) -> Any:
    folder = run.store.folder(artifact.asset, artifact.key)
    match artifact.asset:
        case "raw":
            return tables.read_stored_raw(folder, run.study, run.engine)
        case "split":
            return tables.read_split(folder, run.load("raw"))
        case "train" | "test" as side:
            return getattr(run.load("split"), side)
        case step if step in STEP_SETTINGS:
            earlier = run.load(previous := previous_step(artifact))
            fitting = Fitting.start(earlier) if previous == "train" else earlier
            return fitting.after(estimators.read_step(folder))
        case "cross_validation":
            return CrossValidation.model_validate(read_json(folder / "value.json"))
        case "evaluation":
            return Evaluation.model_validate(read_json(folder / "value.json"))
        case "release":
            return Decision.model_validate(read_json(folder / "value.json"))
        case "report":
            return run.store.report
        case _:
            return read_json(folder / "value.json")


def content_digest(value: Raw | Split) -> str:
    """Tells apart two values that were made from the same inputs and settings."""
    if isinstance(value, Split):
        rows = [_in_order(np.asarray(side.frame.index)) for side in (value.train, value.test)]
        return digest(rows, value.schema.model_dump(), value.inferred and value.inferred.model_dump())
    cells = [
        (_in_order(row_hashes(table.frame)), table.notes.model_dump()) for table in tables_of(value).values()
    ]
    return digest(cells, value.schema.model_dump(), bool(value.study.scheduler))


def read_use(evaluation: Path) -> Use:
    """Which model an evaluation scored, without loading that model."""
    return Use.model_validate(read_json(evaluation / "use.json"))


def previous_step(step: Artifact) -> str:
    """The asset whose rows a fitted step received."""
    return [name for name in step.lineage if name == "train" or name in STEP_SETTINGS][-2]


def _in_order(values: np.ndarray) -> str:
    return hashlib.sha256(np.ascontiguousarray(values).data).hexdigest()
