"""The `batch` and `predictions` assets: one partition for each file in the batch folder."""

import os
import warnings
from pathlib import Path
from typing import Any
from urllib.parse import quote

import dagster as dg

from ..checks.finding import Finding
from ..config.study import Study
from ..serving.batches import BATCH_CHECKS
from . import metadata
from .assets import Events, check_result, check_specs, concluded, shared_options
from .lineage import FITS_NOTHING
from .session import Session, batch_name, session_key


def partitions_name(study: Study) -> str:
    return f"{study.name}_batches"


def partition_key(file: Path) -> str:
    """The file's name, less what Dagster reads as a range or a list of partitions."""
    return quote(os.fsencode(file.name), safe=" ()+=").replace("..", ".%2E")


def batch_assets(study: Study) -> list[dg.AssetsDefinition]:
    partitions = dg.DynamicPartitionsDefinition(name=partitions_name(study))
    key, release = dg.AssetKey([study.name, "batch"]), dg.AssetKey([study.name, "release"])
    options: dict[str, Any] = shared_options(study) | {"partitions_def": partitions, "tags": FITS_NOTHING}
    with warnings.catch_warnings(action="ignore", category=dg.PreviewWarning):
        specs = check_specs(key, BATCH_CHECKS, partitions_def=partitions)

    @dg.asset(key=key, deps=[release], check_specs=specs, kinds={"pandas"}, **options)
    def batch(context: dg.AssetExecutionContext) -> Events:
        """A new file, checked against the released model's training rows and the expectations."""
        session: Session = getattr(context.resources, session_key(study.name))
        name = batch_name(context.partition_key)
        with session.step("batch", context.log.info, name):
            artifact = session.batch(name).check()
            judged = {finding.name: finding for finding in artifact.findings}
            split = session.batch(name).split if len(judged) == len(BATCH_CHECKS) else None
            findings = [judged.get(check.name) or _unread(check.name) for check in BATCH_CHECKS]
            results = [
                check_result(key, finding, metadata.of_finding(finding, split)) for finding in findings
            ]
            shown = metadata.of_point(session.store, "batch", name) | metadata.of_batch(split, findings)
        yield from concluded(key, artifact, results, shown)

    @dg.asset(key=[study.name, "predictions"], deps=[key, release], kinds={"scikitlearn"}, **options)
    def predictions(context: dg.AssetExecutionContext) -> Events:
        """The released model's answers for a batch that passed, and its score if the batch has labels."""
        session: Session = getattr(context.resources, session_key(study.name))
        name = batch_name(context.partition_key)
        with session.step("predictions", context.log.info, name):
            checked = session.batch(name)
            written, score = checked.predict()
        release = checked.released.release
        shown: dict[str, Any] = {
            "path": dg.MetadataValue.path(checked.published),
            "release": str(release.number),
        }
        scored: dict[str, Any] = {} if score is None else {"score": score, "metric": release.metric}
        rows = {"dagster/row_count": written.notes.rows} | metadata.of_predictions(written.head)
        yield dg.MaterializeResult(metadata=shown | scored | rows)

    return [batch, predictions]


def _unread(check: str) -> Finding:
    return Finding(name=check, stage="table", status="skipped", message="The file could not be read.")
