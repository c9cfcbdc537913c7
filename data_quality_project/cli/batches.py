"""`dq batch`."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import redirect_stdout

from ..alerts import delivery, outbox
from ..config.errors import InputError
from ..config.study import Study
from ..config.workspace import Workspace
from ..orchestration.launch import run_batch, run_score
from ..reporting.news import write_with_news
from ..reporting.text import plain
from ..serving.arrivals import at_rest, batch_files, batch_folder
from ..serving.batches import is_done
from ..serving.labels import LateLabels
from ..serving.released import Released
from ..serving.watching import overdue, unreadable_labels
from ..storage.batches import BatchRecord, BatchResult, batch_records
from ..storage.store import Store
from .main import DONE, FOUND_FAULTS, complain


def batch(arguments: Namespace) -> int:
    workspace = Workspace.at()
    study = workspace.study(arguments.study)
    store, statuses, results = Store(workspace, study.name), [DONE], list[BatchResult]()
    if not (arguments.names or batch_files(study) or batch_records(store)):
        raise InputError(f"{batch_folder(study)} holds no batches.")
    labels = LateLabels(study, Released.of(store))

    def process(name: str, is_listed: bool) -> None:
        record = BatchRecord(store, name)
        try:
            with redirect_stdout(sys.stderr):
                if is_new := is_listed and (bool(arguments.names) or _is_due(study, store, name)):
                    run_batch(study, workspace, name)
                if has_labels := labels.awaited_by(record):
                    run_score(study, workspace, name)
        except Exception as error:
            statuses.append(complain(error, name))
            return
        if is_new or has_labels:
            results.append(result := record.result())
            statuses.append(FOUND_FAULTS if result.failed else DONE)
            if not arguments.json:
                print(*map(plain, _lines(result, record)), sep="\n")

    names = arguments.names or [file.name for file in batch_files(study)]
    for name in dict.fromkeys([*names, *(record.name for record in batch_records(store))]):
        process(name, name in names)
    statuses += [complain(error, name) for name, error in labels.errors.items()]
    outbox.watch(store, unreadable_labels(labels))
    outbox.watch(store, late := overdue(study, store))
    if late.alarms:
        print(f"A batch is overdue. {late.message}", file=sys.stderr)
    delivery.deliver(store)
    if len(statuses) > 1:
        write_with_news(store)
    if arguments.json:
        print(json.dumps([result.model_dump(mode="json") for result in results], indent=2))
    return max(statuses)


def _is_due(study: Study, store: Store, name: str) -> bool:
    if is_done(store, file := batch_folder(study) / name):
        return False
    if not (whole := at_rest(file)):
        print(plain(f"{name}: left for later, as it may still be being written."), file=sys.stderr)
    return whole


def _lines(result: BatchResult, record: BatchRecord) -> Iterator[str]:
    if result.release:
        yield f"{result.batch}: {record.published.relative_to(record.store.workspace.root)}"
    else:
        yield f"{result.batch}: {'no predictions' if result.failed else 'checked'}"
    if result.score is not None:
        yield f"  {result.metric} {result.score:.3f} on {result.labelled_rows:,} labelled rows"
    elif result.estimated_score is not None:
        caveat = "it cannot see a change in how the inputs bear on the outcome"
        yield f"  estimated {result.metric} {result.estimated_score:.3f}; {caveat}"
    for finding in result.checks:
        if finding.alarms:
            yield f"  {finding.status} {finding.name}: {finding.message}"
