"""Running a study in this process, as a Dagster run that the UI shows."""

import logging
from pathlib import Path
from typing import Any

import dagster as dg

from ..checks.finding import Finding
from ..config.environment import env_file
from ..config.study import Study
from ..config.workspace import Workspace
from ..distributed.engine import engine_for
from ..pipeline.graph import SPENDS_TEST_ROWS
from ..reporting.result import Result
from ..serving.batches import Batch
from ..storage.store import Store
from .batch_assets import partition_key, partitions_name
from .instance import open_instance
from .liveness import alive
from .sensors import send_alerts, study_version
from .session import VERSION_TAG, Session
from .studies import batch_job, logging_from, run_job, study_definitions


def run(study: Study | str, workspace: Path | str | None = None, *, cv_only: bool = False) -> Result:
    """Run a `Study`, or the study of that name under `data/`. With `cv_only` the test rows are not scored.

    A check that fails gives a result whose `stopped` is true. Unusable input raises `InputError`.
    """
    home = Workspace.at(workspace)
    study = study if isinstance(study, Study) else home.study(study)
    with env_file(home.root):
        return run_study(Session(study, Store(home, study.name)), cv_only=cv_only)


def run_study(session: Session, *, cv_only: bool) -> Result:
    study, home = session.study, session.store.workspace
    job = study_definitions(study, home, session=session).resolve_job_def(run_job(study.name))
    wanted = [name for name, node in session.run.nodes.items() if not (cv_only and name in SPENDS_TEST_ROWS)]
    with open_instance(home) as instance:
        selection = [dg.AssetKey([study.name, name]) for name in wanted] if cv_only else None
        _execute(
            job,
            instance,
            session,
            asset_selection=selection,
            tags={VERSION_TAG: study_version(study, instance)},
        )
    return session.run.result(*session.run.made)


def run_batch(study: Study, workspace: Workspace, file: Path) -> tuple[list[Finding], Path | None]:
    """Check and score one file of the batch folder. Returns the findings and any predictions."""
    session = Session(study, Store(workspace, study.name))
    batch = Batch(study, session.store, session.run_id, file.name, engine_for(study, workspace))
    job = study_definitions(study, workspace, session=session).resolve_job_def(batch_job(study.name))
    with open_instance(workspace) as instance:
        instance.add_dynamic_partitions(partitions_name(study), [partition_key(file)])
        _execute(job, instance, session, partition_key=partition_key(file))
    checked = batch.checked()
    return checked.findings, None if checked.blockers else batch.published


def _execute(job: dg.JobDefinition, instance: dg.DagsterInstance, session: Session, **options: Any) -> None:
    with alive(instance, session.run_id):
        outcome = job.execute_in_process(
            logging_from("CRITICAL"),
            instance,
            run_id=session.run_id,
            raise_on_error=False,
            **options,
        )
    if owed := send_alerts(instance, session.store):
        logging.getLogger(__name__).warning("%d alerts could not be delivered and will be retried.", owed)
    if session.problem:
        raise session.problem
    errors = [event.step_failure_data.error for event in outcome.get_step_failure_events()]
    if any(error and error.cls_name == "DagsterExecutionInterruptedError" for error in errors):
        raise KeyboardInterrupt
    if not outcome.success and not any(made.blockers for made in session.store.artifacts_of(session.run_id)):
        raise RuntimeError(f"The Dagster run failed: {' '.join(str(error) for error in errors)}")
