"""Which checks judge which asset, what they are given, and how Dagster is told of their findings."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import Any

import dagster as dg

from ..checks.catalog import checks_of, table_checks
from ..checks.check import Check
from ..checks.finding import Finding
from ..checks.runner import run_check
from ..config.study import Study
from ..data.profile import Profile
from ..data.splitting.sides import Split
from ..evaluation.results import Decision
from ..evaluation.scored import Scored
from ..modeling.fitted import Fitted
from ..reporting.text import plain
from ..storage import history
from ..storage.run import Run
from ..storage.store import Artifact
from ..storage.uses import record_use, uses
from ..storage.waivers import remembering_waivers
from . import metadata

ASSET_OF_STAGE = {
    "fitted": "model",
    "score": "evaluation",
    "release": "release",
    "labels": "served_score",
}


def checks_of_asset(study: Study, name: str) -> list[Check]:
    if name == "split":
        return table_checks(study)
    return [check for check in checks_of(study) if ASSET_OF_STAGE.get(check.stage) == name]


def checked(run: Run, artifact: Artifact, value: Any) -> Artifact | None:
    """The findings on an asset, if it has checks. `value` is None if the artifact is reused."""
    checks = checks_of_asset(run.study, artifact.asset)
    if not checks:
        return None
    known = _still_valid(run, artifact)
    evidence = cache(partial(_evidence, run, artifact, value))
    upstream = [asset for asset in artifact.lineage if asset != artifact.asset]
    earlier, findings = [finding for asset in upstream for finding in run.findings(asset)], list[Finding]()
    with remembering_waivers(run.store) as waivers:
        for check in checks:
            findings.append(
                known.get(check.name) or run_check(check, *evidence(), waivers, [*earlier, *findings])
            )
    return run.new_checks(artifact, findings)


def specs(key: dg.AssetKey, checks: Sequence[Check], **options: Any) -> list[dg.AssetCheckSpec]:
    return [
        dg.AssetCheckSpec(check.name, asset=key, description=check.guards, blocking=True, **options)
        for check in checks
    ]


def results(
    key: dg.AssetKey, findings: list[Finding], split: Split | None, batch: str = ""
) -> Iterator[dg.AssetCheckResult]:
    """Report every finding, then fail the step if one of them blocks."""
    for finding in findings:
        yield dg.AssetCheckResult(
            asset_key=key,
            check_name=finding.name,
            passed=not finding.alarms,
            severity=dg.AssetCheckSeverity.ERROR if finding.blocks else dg.AssetCheckSeverity.WARN,
            description=metadata.as_text(f"{batch}: {finding.message}" if batch else finding.message),
            metadata=metadata.of_finding(finding, split),
        )
    if blockers := [finding for finding in findings if finding.blocks]:
        causes = (f"Stopped by {f.name}. {f.message} What to do: {f.remedy}" for f in blockers)
        raise dg.Failure(plain("\n\n".join(causes)), allow_retries=False)


def _still_valid(run: Run, artifact: Artifact) -> dict[str, Finding]:
    """The last findings on this very artifact. A crash may not recur, and a user's code may have changed."""
    last = run.checks(artifact.asset)
    if not last or (last.lineage, last.settings) != (artifact.lineage, run.check_settings):
        return {}
    own = {check.name for check in run.study.checks}
    return {f.name: f for f in last.findings if f.status != "error" and f.name not in own}


def _evidence(run: Run, artifact: Artifact, value: Any) -> tuple[Profile | Fitted | Scored | Decision, Split]:
    if value is None:
        value = run.value_of(artifact)
    if artifact.asset == "split":
        earlier = history.missing_before(run.store, "run", history.run_name(value), value.study)
        return Profile(value, earlier), value
    if artifact.asset == "release":
        return value, run.load("split")
    split, validation = run.load("split"), run.load("cross_validation")
    if artifact.asset == "model":
        return Fitted(split, value, validation.fold_selections, validation.labels), split
    scored = Scored(split, run.load("model").chain, validation, value, uses(run.store))
    record_use(run.store, scored.use)
    return scored, split
