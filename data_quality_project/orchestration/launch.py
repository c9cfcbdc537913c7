"""Running a study in this process, as a Dagster run that the UI shows."""

import logging
import time
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any

import dagster as dg

from ..alerts import delivery, outbox
from ..checks.custom import with_workspace_checks
from ..config.environment import env_file
from ..config.errors import InputError
from ..config.study import Study
from ..config.workspace import Workspace
from ..io.raw import Raw
from ..reporting.news import write_with_news
from ..reporting.result import Result
from ..reporting.stored import run_result
from ..storage.alerts import record_cause
from ..storage.store import Store
from .assets import USE_TEST_ROWS
from .instance import open_instance
from .io_manager import ArtifactIOManager
from .liveness import alive
from .partitions import partition_key, partitions_name
from .sensors import VERSION_TAG, settle_runs, study_version
from .studies import batch_job, logging_from, run_job, score_job, study_definitions


def run(study: Study | str, workspace: Path | str | None = None, *, cv_only: bool = False) -> Result:
    """Run a `Study`, or the study of that name under `data/`. With `cv_only` the test rows are not scored.

    A check that fails gives a result whose `stopped` is true. Unusable input raises `InputError`.
    """
    home = Workspace.at(workspace)
    with env_file(home.root):
        study = study if isinstance(study, Study) else load_study(study, home)
        return run_study(study, home, cv_only=cv_only)


def run_study(
    study: Study,
    workspace: Workspace,
    *,
    cv_only: bool,
    strict: bool = False,
    raw: Raw | None = None,
    say: Callable[[str], None] | None = None,
) -> Result:
    """`raw` is the study's tables, if they have been read already. `say` takes progress lines."""
    manager, job = _prepared(study, workspace, run_job(study.name), say)
    manager.run.raw, manager.run.strict = raw, strict
    selection = [key for key in job.asset_layer.executable_asset_keys if key.path[-1] not in USE_TEST_ROWS]
    with open_instance(workspace) as instance:
        tags = {VERSION_TAG: study_version(manager.run.study, instance)}
        try:
            _execute(job, instance, manager, asset_selection=selection if cv_only else None, tags=tags)
        except Exception:
            write_with_news(manager.run.store)
            raise
    made = manager.run.store.artifacts_of(manager.run.id)
    return run_result(manager.run, *(name for artifact in made for name in artifact.lineage))


def load_study(name: str, workspace: Workspace) -> Study:
    """If a study that has run can no longer be loaded, that counts as a failed run, and raises an alert."""
    try:
        return workspace.study(name)
    except InputError as error:
        if (store := Store(workspace, workspace.key(name))).exists:
            record_cause(store, run := str(uuid.uuid4()), str(error))
            outbox.settle(store, run, time.time(), crashed=True, complete=False)
            write_with_news(store)
            delivery.deliver(store)
        raise


def run_batch(study: Study, workspace: Workspace, name: str) -> None:
    """Check and predict one file of the batch folder."""
    manager, job = _prepared(study, workspace, batch_job(study.name))
    manager.batch(partition_key(name))  # A wrong name is refused before it becomes a partition.
    _execute_partition(job, manager, partitions_name(study), name)


def run_score(study: Study, workspace: Workspace, name: str) -> None:
    """Score one served batch on its labels."""
    manager, job = _prepared(study, workspace, score_job(study.name))
    _execute_partition(job, manager, partitions_name(study, "labelled"), name)


def _execute_partition(job: dg.JobDefinition, manager: ArtifactIOManager, partitions: str, name: str) -> None:
    with open_instance(manager.run.store.workspace) as instance:
        instance.add_dynamic_partitions(partitions, [partition_key(name)])
        _execute(job, instance, manager, partition_key=partition_key(name))


def _prepared(
    study: Study, workspace: Workspace, job: str, say: Callable[[str], None] | None = None
) -> tuple[ArtifactIOManager, dg.JobDefinition]:
    manager = ArtifactIOManager(
        with_workspace_checks(study, workspace), Store(workspace, study.name), say=say
    )
    return manager, study_definitions(study, workspace, manager=manager).resolve_job_def(job)


def _execute(
    job: dg.JobDefinition, instance: dg.DagsterInstance, manager: ArtifactIOManager, **options: Any
) -> None:
    store, run_id = manager.run.store, manager.run.id
    with alive(instance, run_id):
        outcome = job.execute_in_process(
            logging_from("CRITICAL"), instance, run_id=run_id, raise_on_error=False, **options
        )
    settle_runs(instance, store)
    if owed := delivery.deliver(store):
        logging.getLogger(__name__).warning("%d alerts could not be delivered and will be retried.", owed)
    if manager.error:
        raise manager.error
    errors = [event.step_failure_data.error for event in outcome.get_step_failure_events()]
    if any(error and error.cls_name == "DagsterExecutionInterruptedError" for error in errors):
        raise KeyboardInterrupt
    if not outcome.success and not any(made.blockers for made in store.artifacts_of(run_id)):
        raise RuntimeError(f"The Dagster run failed: {' '.join(str(error) for error in errors)}")
