"""The assets `batch`, `predictions` and `served_score`: one partition for each file in the batch folder."""

import warnings
from collections.abc import Iterator
from typing import Any

import dagster as dg

from ..checks.catalog import batch_checks
from ..checks.finding import Finding
from ..config.study import Study
from ..serving.labels import score_served
from ..storage.batches import BatchRecord
from . import asset_checks, metadata
from .io_manager import manager_of, shared_options
from .lineage import FITS_NOTHING
from .partitions import batch_name, partitions_name


def batch_assets(study: Study) -> list[dg.AssetsDefinition]:
    partitions = dg.DynamicPartitionsDefinition(name=partitions_name(study))
    key, release, score_key = (
        dg.AssetKey([study.name, name]) for name in ("batch", "release", "served_score")
    )
    options: dict[str, Any] = shared_options(study) | {"partitions_def": partitions, "tags": FITS_NOTHING}
    checks = batch_checks(study)
    with warnings.catch_warnings(action="ignore", category=dg.PreviewWarning):
        specs = asset_checks.specs(key, checks, partitions_def=partitions)
        score_specs = asset_checks.specs(
            score_key, asset_checks.checks_of_asset(study, "served_score"), partitions_def=partitions
        )

    @dg.asset(key=key, deps=[release], check_specs=specs, kinds={"pandas"}, **options)
    def batch(context: dg.AssetExecutionContext) -> Iterator[dg.MaterializeResult[Any] | dg.AssetCheckResult]:
        """A new file, checked against the released table, the earlier batches and the expectations."""
        manager, name = manager_of(context, study), batch_name(context.partition_key)
        with manager.step("batch", context.log.info, name):
            file = manager.batch(context.partition_key)
            artifact = file.check()
            judged = {finding.name: finding for finding in artifact.findings}
            split = file.split if len(judged) > 1 and not file.is_gone else None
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
        """The released model's answers for a batch that passed. Once served, they are never replaced."""
        manager = manager_of(context, study)
        with manager.step("predictions", context.log.info, batch_name(context.partition_key)):
            file = manager.batch(context.partition_key)
            written, result = file.predict(), file.record.result()
        shown = {"path": dg.MetadataValue.path(file.published)} | metadata.of_served(result)
        yield dg.MaterializeResult(
            metadata=shown | (metadata.of_predictions(written.head) if written else {})
        )

    @dg.asset(key=score_key, deps=[predictions], check_specs=score_specs, kinds={"scikitlearn"}, **options)
    def served_score(
        context: dg.AssetExecutionContext,
    ) -> Iterator[dg.MaterializeResult[Any] | dg.AssetCheckResult]:
        """The score of the predictions that were served, on the labels that have arrived."""
        manager, name = manager_of(context, study), batch_name(context.partition_key)
        with manager.step("served_score", context.log.info, name):
            artifact = score_served(manager.run, name)
        yield dg.MaterializeResult(
            score_key, metadata.of_served(BatchRecord(manager.run.store, name).result())
        )
        yield from asset_checks.results(score_key, artifact.findings, None)

    return [batch, predictions, served_score] if study.target else [batch]


def _unread(check: str) -> Finding:
    return Finding(name=check, stage="table", status="skipped", message="The file could not be read.")
