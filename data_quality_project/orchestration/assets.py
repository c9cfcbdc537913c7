"""Each node of a study's graph as a Dagster asset, with its checks."""

from collections.abc import Iterator, Sequence
from typing import Any

import dagster as dg
import pandas as pd

from ..checks.check import Check
from ..checks.finding import Finding
from ..config.errors import InputError
from ..config.study import Study
from ..distributed.engine import engine_for
from ..io.raw import read_raw
from ..pipeline.node import Node
from ..storage import origins
from ..storage.store import Artifact
from . import metadata
from .lineage import FITS_NOTHING, ROLE_TAG
from .session import Session, session_key

Events = Iterator[dg.MaterializeResult[Any] | dg.AssetCheckResult | dg.AssetObservation]


def node_asset(
    study: Study, node: Node, source: dg.AssetKey | None, freshness: dg.FreshnessPolicy | None
) -> dg.AssetsDefinition:
    """`source` is the asset whose DataFrame stands in for the study's source."""
    key = dg.AssetKey([study.name, node.name])

    def compute(context: dg.AssetExecutionContext, **inputs: Any) -> Events:
        session: Session = getattr(context.resources, session_key(study.name))
        with session.step(node.name, context.log.info):
            run = session.run
            if source:
                if not isinstance(inputs["table"], pd.DataFrame):
                    raise InputError(f"{source.to_user_string()} must be a pandas DataFrame.")
                run.raw = read_raw(study, inputs["table"], engine=engine_for(study, session.store.workspace))
            artifact = run.materialize(node.name)
            if node.name == "raw":
                asset = source.to_user_string() if source else None
                origins.record(run.store, origins.Origin.of(study, run.store.workspace, asset))
            split = run.value("split") if artifact.findings else None
            results = [check_result(key, f, metadata.of_finding(f, split)) for f in artifact.findings]
            shown = metadata.of_asset(run, node.name)
        if artifact.blockers:
            yield dg.AssetObservation(key, metadata=shown)
            yield dg.AssetObservation([study.name, "report"], metadata=metadata.of_report(run.store.report))
        yield from concluded(key, artifact, results, shown)

    return dg.asset(
        key=key,
        deps=[dg.AssetKey([study.name, name]) for name in node.inputs],
        ins={"table": dg.AssetIn(source)} if source else None,
        description=metadata.as_text(node.description),
        kinds=metadata.kinds(node),
        tags={ROLE_TAG: node.name} | ({} if node.fits else FITS_NOTHING),
        check_specs=check_specs(key, node.checks),
        freshness_policy=freshness,
        **shared_options(study),
    )(compute)


def shared_options(study: Study) -> dict[str, Any]:
    session = session_key(study.name)
    return {"group_name": study.name, "io_manager_key": session, "required_resource_keys": {session}}


def check_specs(key: dg.AssetKey, checks: Sequence[Check], **options: Any) -> list[dg.AssetCheckSpec]:
    return [
        dg.AssetCheckSpec(c.name, asset=key, description=c.guards, blocking=True, **options) for c in checks
    ]


def check_result(key: dg.AssetKey, finding: Finding, shown: dict[str, Any]) -> dg.AssetCheckResult:
    return dg.AssetCheckResult(
        asset_key=key,
        check_name=finding.name,
        passed=not finding.alarms,
        severity=dg.AssetCheckSeverity.ERROR if finding.blocks else dg.AssetCheckSeverity.WARN,
        description=metadata.as_text(finding.message),
        metadata=shown,
    )


def concluded(
    key: dg.AssetKey, artifact: Artifact, results: list[dg.AssetCheckResult], shown: dict[str, Any]
) -> Events:
    """Every check is reported, and an asset that failed one is not materialized."""
    if artifact.blockers:
        yield from results
        raise dg.Failure(f"Stopped by {', '.join(artifact.blockers)}.", allow_retries=False)
    yield dg.MaterializeResult(key, shown, results, data_version=dg.DataVersion(artifact.key))
