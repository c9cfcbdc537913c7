"""From studies to Dagster definitions."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import dagster as dg

from ..checks.custom import with_workspace_checks
from ..config.errors import InputError, describe
from ..config.settings import digest
from ..config.study import Study
from ..config.workspace import Workspace
from ..reporting.text import plain
from ..storage.alerts import record_cause
from ..storage.ownership import require_own_state
from ..storage.store import Store
from . import metadata
from .assets import USE_TEST_ROWS, study_assets
from .batch_assets import batch_assets, score_asset
from .instance import BATCHES_TAG
from .io_manager import ArtifactIOManager, io_manager_definition, io_manager_key
from .lineage import check_lineage
from .schedules import schedule_of
from .sensors import STUDY_TAG, alert_sensor, batch_sensor, change_sensor, label_sensor, study_version


def workspace_definitions(workspace: Workspace) -> dg.Definitions:
    """Every study under `data/`. One that cannot be loaded becomes a single failing asset that says why."""
    each = []
    for name, path in workspace.study_files().items():
        try:
            definitions = study_definitions(workspace.study(name), workspace, partial(Study.load, path))
            # Dagster finds some mistakes only as it resolves definitions, and then refuses all that it has.
            dg.Definitions.validate_loadable(definitions)
        except Exception as error:
            definitions = _broken(Store(workspace, name), plain(describe(error)))
        each.append(definitions)
    return check_lineage(dg.Definitions.merge(dg.Definitions(executor=dg.in_process_executor), *each))


def add_study(
    definitions: dg.Definitions,
    study: Study | Path | str,
    source: dg.AssetKey | dg.AssetsDefinition | str | None = None,
    workspace: Path | str | None = None,
) -> dg.Definitions:
    """Your `definitions` with a study added: a `Study`, or the path of a study file.

    `source` is an asset of yours whose DataFrame is the study's table. State goes in `.dq/` under
    `workspace`. Raises `LeakageError` if test rows can reach one of your assets that may fit.
    """
    key = source.key if isinstance(source, dg.AssetsDefinition) else source
    key = dg.AssetKey.from_user_string(key) if isinstance(key, str) else key

    def load() -> Study:
        return study if isinstance(study, Study) else Study.load(study, **{"source": ""} if key else {})

    return check_lineage(
        dg.Definitions.merge(definitions, study_definitions(load(), Workspace.at(workspace), load, key))
    )


def study_definitions(
    study: Study,
    workspace: Workspace,
    reload: Callable[[], Study] | None = None,
    source: dg.AssetKey | None = None,
    manager: ArtifactIOManager | None = None,
) -> dg.Definitions:
    """`reload` gives the study as it is now, for sensors, which outlive an edit to its file.

    `manager` is for a caller that launches one run itself and wants to see inside it.
    """
    study = manager.run.study if manager else with_workspace_checks(study, workspace)
    store = Store(workspace, study.name)
    require_own_state(study, store, source.to_user_string() if source else None)
    assets = study_assets(study, source)
    batches, scores = batch_assets(study), [score_asset(study)] if study.target else []
    trial = [asset.key for asset in assets if asset.key.path[-1] not in USE_TEST_ROWS]

    def version(instance: dg.DagsterInstance) -> str | None:
        try:
            now = reload() if reload else study
        except InputError:
            return "broken"
        if _shape(now) != _shape(study):  # These definitions are about to be reloaded.
            return None
        if source and not instance.fetch_materializations(source, limit=1).records:
            return None
        return study_version(now.with_(checks=study.checks), instance, source)

    def catch_up(instance: dg.DagsterInstance, key: dg.AssetKey) -> None:
        """For an asset that is launched alone after an edit to the study, as from a check's page."""
        upstream = list(dg.AssetSelection.assets(key).upstream().resolve(assets))
        resources = {io_manager_key(study): io_manager_definition(study, store, None)}
        dg.materialize(
            assets, logging_from("WARNING"), instance, resources, selection=upstream, raise_on_error=False
        )

    return dg.Definitions(
        assets=[*assets, *batches, *scores],
        resources={
            io_manager_key(study): manager
            or io_manager_definition(study, store, None if source else catch_up)
        },
        jobs=[
            _job(study.name, run_job(study.name), assets, "Check, train, score and release the study."),
            _job(
                study.name,
                batch_job(study.name),
                batches,
                "Check and predict one file of the batch folder.",
                {BATCHES_TAG: study.name},
            ),
            *(
                _job(
                    study.name,
                    score_job(study.name),
                    [asset],
                    "Score one served batch.",
                    {BATCHES_TAG: study.name},
                )
                for asset in scores
            ),
        ],
        schedules=[schedule_of(study, study.schedule, run_job(study.name))] if study.schedule else [],
        sensors=[
            change_sensor(
                store, run_job(study.name), version, study.run_by_default, trial if study.target else None
            ),
            batch_sensor(study, store, batch_job(study.name)),
            *([label_sensor(study, store, score_job(study.name))] if study.target else []),
            alert_sensor(store),
        ],
    )


def logging_from(level: str) -> dict[str, Any]:
    """Run config for what reaches the terminal. The UI's log has every event regardless."""
    return {"loggers": {"console": {"config": {"log_level": level}}}}


def run_job(study: str) -> str:
    return f"{study}_run"


def batch_job(study: str) -> str:
    return f"{study}_batch"


def score_job(study: str) -> str:
    return f"{study}_score"


def _shape(study: Study) -> list[object]:
    """What decides which assets a study has."""
    return [
        bool(study.target),
        *(step.name for step in study.steps()),
        *study.extras,
        *(["clean"] if study.clean else []),
    ]


def _job(
    study: str,
    name: str,
    assets: list[dg.AssetsDefinition],
    description: str,
    tags: dict[str, str] | None = None,
) -> Any:
    return dg.define_asset_job(
        name,
        assets,
        description=description,
        config=logging_from("WARNING"),
        tags={STUDY_TAG: study} | (tags or {}),
        executor_def=dg.in_process_executor,
    )


def _broken(store: Store, message: str) -> dg.Definitions:
    """Its sensor starts one failing run, so that a study cannot go quiet without an alert."""

    @dg.asset(key=[store.name, "study_file"], group_name=store.name, description=metadata.as_text(message))
    def study_file(context: dg.AssetExecutionContext) -> None:
        record_cause(store, context.run.run_id, message)
        raise dg.Failure(message, allow_retries=False)

    job = run_job(store.name)
    return dg.Definitions(
        assets=[study_file],
        jobs=[_job(store.name, job, [study_file], "Fails, to say what is wrong with the study file.")],
        sensors=[change_sensor(store, job, lambda _: digest(message), on=True), alert_sensor(store)],
    )
