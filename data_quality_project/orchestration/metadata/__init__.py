"""What the Dagster UI shows for each asset and check."""

from collections.abc import Callable

from ...config.recipe import STEP_SETTINGS
from ...storage.run import Run
from .data import of_batch, of_point, of_predictions, of_raw, of_served, of_side, of_split
from .display import Metadata, as_text, tidied
from .findings import of_finding
from .fitted import of_cross_validation, of_extra, of_step
from .results import of_evaluation, of_release, of_report, of_written_report

__all__ = [
    "as_text",
    "of_asset",
    "of_batch",
    "of_finding",
    "of_point",
    "of_predictions",
    "of_report",
    "of_served",
]

_BY_NAME: dict[str, Callable[[Run, str], Metadata]] = {
    "raw": of_raw,
    "split": of_split,
    "train": of_side,
    "test": of_side,
    "cross_validation": of_cross_validation,
    "evaluation": of_evaluation,
    "release": of_release,
    "report": of_written_report,
}


def of_asset(run: Run, name: str) -> Metadata:
    describe = _BY_NAME.get(name) or (of_step if name in STEP_SETTINGS else of_extra)
    return tidied(describe(run, name)) | {"artifact": run.artifact(name).key, "reused": name in run.reused}
