"""The assets `batch`, `predictions` and `served_score`: one partition for each file in the batch folder."""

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
    key, release = (dg.AssetKey([study.name, name]) for name in ("batch", "release"))
    options: dict[str, Any] = shared_options(study, "_batches") | {
        "partitions_def": partitions,
        "tags": FITS_NOTHING,
    }
    checks = batch_checks(study)
    # The checks are not partitioned: Dagster would list one as failed and show it as passed.
    specs = asset_checks.specs(key, checks)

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
        yield from asset_checks.results(key, findings, split, name)

    @dg.asset(key=[study.name, "predictions"], deps=[key], kinds={"scikitlearn"}, **options)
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

    return [batch, predictions] if study.target else [batch]


def score_asset(study: Study) -> dg.AssetsDefinition:
    """Its partitions are the batches that have labels.

    That they differ from those of `batch` also serves the UI: where all partitions in view are alike,
    Materialize all makes the user choose one, and there is none until a batch has come.
    """
    key = dg.AssetKey([study.name, "served_score"])

    @dg.asset(
        key=key,
        deps=[dg.AssetDep([study.name, "predictions"], partition_mapping=dg.IdentityPartitionMapping())],
        partitions_def=dg.DynamicPartitionsDefinition(name=partitions_name(study, "labelled")),
        check_specs=asset_checks.specs(key, asset_checks.checks_of_asset(study, "served_score")),
        kinds={"scikitlearn"},
        tags=FITS_NOTHING,
        **shared_options(study, "_batches"),
    )
    def served_score(
        context: dg.AssetExecutionContext,
    ) -> Iterator[dg.MaterializeResult[Any] | dg.AssetCheckResult]:
        """The score of the predictions that were served, on the labels that have arrived."""
        manager, name = manager_of(context, study), batch_name(context.partition_key)
        with manager.step("served_score", context.log.info, name):
            artifact = score_served(manager.run, name)
        yield dg.MaterializeResult(key, metadata.of_served(BatchRecord(manager.run.store, name).result()))
        yield from asset_checks.results(key, artifact.findings, None, name)

    return served_score


def _unread(check: str) -> Finding:
    return Finding(name=check, stage="table", status="skipped", message="The file could not be read.")
