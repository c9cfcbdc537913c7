"""The sensors of a study: for changes, for batches, and for alerts."""

import json
import os
from collections.abc import Callable
from pathlib import Path

import dagster as dg

from ..alerts import delivery, outbox
from ..config.settings import digest
from ..config.study import OPERATING_SETTINGS, Study
from ..io.reading import source_version
from ..reporting.news import write_with_news
from ..serving.arrivals import at_rest, batch_files, file_version, files_in, label_folder
from ..serving.batches import is_done
from ..serving.labels import LateLabels
from ..serving.released import Released
from ..serving.watching import overdue, unreadable_labels
from ..storage import releases
from ..storage.alerts import unsettled_runs
from ..storage.batches import batch_records, last_served
from ..storage.store import Store
from .liveness import fail_dead_runs
from .partitions import batch_name, partition_key, partitions_name

STUDY_TAG = "dq/study"
VERSION_TAG = "dq/version"


def study_version(study: Study, instance: dg.DagsterInstance, source: dg.AssetKey | None = None) -> str:
    """Two words: one changes with the study's settings, and the other with its tables."""
    versions = []
    for table in filter(None, (None if source else study.source, study.test)):
        try:
            versions.append(source_version(table, study.read, study.folder))
        except Exception:
            versions.append("unreadable")  # The run that this causes will say why.
    if source:
        versions += [
            str(record.storage_id) for record in instance.fetch_materializations(source, limit=1).records
        ]
    settings = (
        study.digest(set(Study.model_fields) - OPERATING_SETTINGS),
        [check.name for check in study.checks],
    )
    return f"{digest(settings)} {digest(versions)}"


def change_sensor(
    store: Store,
    job: str,
    version: Callable[[dg.DagsterInstance], str | None],
    on: bool,
    trial: list[dg.AssetKey] | None = None,
) -> dg.SensorDefinition:
    """`version` gives None while the study cannot be run. `trial` is the assets that use no test rows."""

    @_sensor(f"{store.name}_changes", job, on)
    def changes(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        """Reruns the study once its source or its study file has changed, then held still for a tick.

        An edit to a study that has a release is only cross-validated.
        """
        now = version(context.instance)
        if now is None or now != context.cursor:
            return dg.SensorResult(
                skip_reason="Waiting for the source and the definitions to settle.", cursor=now
            )
        runs = context.instance.get_runs(dg.RunsFilter(job_name=job), limit=50)
        earlier = [run.tags[VERSION_TAG] for run in runs if VERSION_TAG in run.tags]
        if earlier[:1] == [now]:
            return dg.SensorResult(skip_reason="Nothing has changed.")
        tables = [each.partition(" ")[2] for each in (now, *earlier)]
        is_edit = tables[0] == next(filter(None, tables[1:]), None) and releases.current(store)
        return dg.SensorResult(
            [dg.RunRequest(tags={VERSION_TAG: now}, asset_selection=trial if is_edit else None)]
        )

    return changes


def batch_sensor(study: Study, store: Store, job: str) -> dg.SensorDefinition:
    @_sensor(f"{study.name}_arrivals", job)
    def arrivals(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        """Starts a run for each new or corrected file in the batch folder, once it is wholly written."""
        if context.instance.has_asset_key(mended := dg.AssetKey([study.name, "study_file"])):
            context.instance.wipe_assets([mended])  # Or it would stay in the catalog.
        if releases.current(store) is None:
            return dg.SensorResult(skip_reason="Batches wait until a model is released.")
        outbox.watch(store, overdue(study, store))
        before: dict[str, str] = json.loads(context.cursor or "{}")
        now, requests = {}, []
        for file in batch_files(study):
            key, version = partition_key(file.name), _version_if_at_rest(file)
            started = f"started {version}"
            if version and before.get(key) == version and not _done(store, file):
                requests.append(dg.RunRequest(f"{key} {version}", partition_key=key))
            now[key] = started if version and before.get(key) in (version, started) else version
        added = _added(partitions_name(study), requests)
        return dg.SensorResult(requests, cursor=json.dumps(now), dynamic_partitions_requests=added)

    return arrivals


def label_sensor(study: Study, store: Store, job: str) -> dg.SensorDefinition:
    @_sensor(f"{study.name}_labels", job)
    def labels(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        """Scores each served batch when it has labels, and again as more of them arrive."""
        files = [(file.name, _version_if_at_rest(file)) for file in files_in(label_folder(study))]
        if (version := digest(files, last_served(store))) == context.cursor or not releases.current(store):
            return dg.SensorResult(skip_reason="No new labels.")
        outbox.watch(store, unreadable_labels(late := LateLabels(study, Released.of(store))))
        waiting = {partition_key(r.name): late.awaited_by(r) for r in batch_records(store)}
        requests = [dg.RunRequest(f"{key} {new}", partition_key=key) for key, new in waiting.items() if new]
        return dg.SensorResult(
            requests,
            cursor=version,
            dynamic_partitions_requests=_added(partitions_name(study, "labelled"), requests),
        )

    return labels


def alert_sensor(store: Store) -> dg.SensorDefinition:
    @_sensor(f"{store.name}_alerts", None)
    def alerts(context: dg.SensorEvaluationContext) -> dg.SkipReason:
        """Alerts on each run in which something is new, worse or recovered, and retries what is owed."""
        if settle_runs(context.instance, store):
            write_with_news(store)
        owed = delivery.deliver(store)
        return dg.SkipReason(
            f"{owed} alerts could not be delivered and will be retried." if owed else "Nothing is owed."
        )

    return alerts


def settle_runs(instance: dg.DagsterInstance, store: Store) -> bool:
    """Log the alerts of the study's finished runs, oldest first. Returns whether there were such runs."""
    fail_dead_runs(instance)
    # A run that died before its first step is not in the journal, but has the study's tag.
    failed = dg.RunsFilter(tags={STUDY_TAG: store.name}, statuses=[dg.DagsterRunStatus.FAILURE])
    for run in instance.get_runs(failed, limit=20):
        store.record_run(run.run_id, batch_name(run.tags.get("dagster/partition", "")) or None)
    unsettled = unsettled_runs(store, most=500)
    for record in (
        instance.get_run_records(dg.RunsFilter(run_ids=unsettled), ascending=True) if unsettled else ()
    ):
        if (run := record.dagster_run).is_finished:
            spared = run.is_failure and _only_others_failed(instance, run, store.name)
            crashed, complete = (
                run.status == dg.DagsterRunStatus.FAILURE and not spared,
                run.is_success or spared,
            )
            outbox.settle(
                store, run.run_id, record.create_timestamp.timestamp(), crashed=crashed, complete=complete
            )
    return unsettled_runs(store, most=500) != unsettled


def _only_others_failed(instance: dg.DagsterInstance, run: dg.DagsterRun, study: str) -> bool:
    """One run may hold several studies, and then fails if any of them does."""
    ends: dict[bool, set[str | None]] = {True: set(), False: set()}
    for step in instance.get_run_step_stats(run.run_id):
        ends[step.step_key.rpartition("__")[0] == study].add(step.status and step.status.value)
    return ends[True] == {"SUCCESS"} and "FAILURE" in ends[False]


def _added(partitions: str, requests: list[dg.RunRequest]) -> list[dg.AddDynamicPartitionsRequest]:
    keys = [str(request.partition_key) for request in requests]
    return [dg.AddDynamicPartitionsRequest(partitions, keys)] if keys else []


def _done(store: Store, file: Path) -> bool:
    try:
        return is_done(store, file)
    except Exception:  # The file's own run will say why, and the other files go on.
        return False


def _version_if_at_rest(file: Path) -> str:
    try:
        return file_version(file) if at_rest(file) else ""
    except OSError:  # Moved away or locked since it was listed.
        return ""


def _sensor(name: str, job: str | None, on: bool = True) -> Callable[..., dg.SensorDefinition]:
    return dg.sensor(
        job,
        name=name,
        minimum_interval_seconds=int(os.environ.get("DQ_SENSOR_SECONDS", 15)),
        default_status=dg.DefaultSensorStatus.RUNNING if on else dg.DefaultSensorStatus.STOPPED,
    )
