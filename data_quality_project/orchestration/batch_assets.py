"""The `batch` and `predictions` assets: one partition for each file in the batch folder."""

import warnings
from collections.abc import Iterator
from typing import Any

import dagster as dg

from ..checks.finding import Finding
from ..config.study import Study
from ..serving.batches import batch_checks
from . import asset_checks, metadata
from .io_manager import manager_of, shared_options
from .lineage import FITS_NOTHING
from .partitions import batch_name, partitions_name


def batch_assets(study: Study) -> list[dg.AssetsDefinition]:
    partitions = dg.DynamicPartitionsDefinition(name=partitions_name(study))
    key, release = dg.AssetKey([study.name, "batch"]), dg.AssetKey([study.name, "release"])
    options: dict[str, Any] = shared_options(study) | {"partitions_def": partitions, "tags": FITS_NOTHING}
    checks = batch_checks(study)
    with warnings.catch_warnings(action="ignore", category=dg.PreviewWarning):
        specs = asset_checks.specs(key, checks, partitions_def=partitions)

    @dg.asset(key=key, deps=[release], check_specs=specs, kinds={"pandas"}, **options)
    def batch(context: dg.AssetExecutionContext) -> Iterator[dg.MaterializeResult[Any] | dg.AssetCheckResult]:
        """A new file, checked against the released model's training rows and the expectations."""
        manager, name = manager_of(context, study), batch_name(context.partition_key)
        with manager.step("batch", context.log.info, name):
            file = manager.batch(context.partition_key)
            artifact = file.check()
            judged = {finding.name: finding for finding in artifact.findings}
            split = file.split if len(judged) == len(checks) else None
            findings = [judged.get(check.name) or _unread(check.name) for check in checks]
            if not artifact.blockers:
                shown = metadata.of_point(manager.run.store, "batch", name) | metadata.of_batch(
                    split, findings
                )
        if not artifact.blockers:
            yield dg.MaterializeResult(key, shown, data_version=dg.DataVersion(artifact.key))
        yield from asset_checks.results(key, findings, split)

    @dg.asset(key=[study.name, "predictions"], deps=[key, release], kinds={"scikitlearn"}, **options)
    def predictions(context: dg.AssetExecutionContext) -> Iterator[dg.MaterializeResult[Any]]:
        """The released model's answers for a batch that passed, and its score if the batch has labels."""
        manager = manager_of(context, study)
        with manager.step("predictions", context.log.info, batch_name(context.partition_key)):
            file = manager.batch(context.partition_key)
            written, score = file.predict()
        release = file.released.release
        shown: dict[str, Any] = {
            "path": dg.MetadataValue.path(file.published),
            "release": str(release.number),
        }
        if score is not None:
            shown |= {"score": score, "metric": release.metric}
        shown["dagster/row_count"] = written.notes.rows
        yield dg.MaterializeResult(metadata=shown | metadata.of_predictions(written.head))

    return [batch, predictions]


def _unread(check: str) -> Finding:
    return Finding(name=check, stage="table", status="skipped", message="The file could not be read.")
