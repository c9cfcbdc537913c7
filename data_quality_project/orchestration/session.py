"""What the steps of one Dagster run share, and how other assets read a study's values."""

import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import Any, cast
from urllib.parse import unquote

import dagster as dg

from ..config import progress
from ..config.errors import InputError, LeakageError, explain
from ..config.study import Study
from ..distributed.engine import engine_for
from ..pipeline.run import Run
from ..reporting.text import plain
from ..serving.batches import Batch
from ..storage.store import Store
from .lineage import HOLD_TEST_ROWS, fits_nothing
from .liveness import alive

STUDY_TAG = "dq/study"
VERSION_TAG = "dq/version"


class Session(dg.IOManager):
    """Steps store their own artifacts, so as an IO manager this only has to hand them out."""

    def __init__(
        self,
        study: Study,
        store: Store,
        run_id: str | None = None,
        progress: Callable[[str], None] | None = None,
    ) -> None:
        self.study, self.store, self.progress = study, store, progress
        self.run_id = run_id or str(uuid.uuid4())
        self.problem: Exception | None = None
        """What ended a step, for `dq run` to word."""
        self._batch: Batch | None = None

    @cached_property
    def run(self) -> Run:
        return Run(self.study, self.store, self.run_id)

    def batch(self, name: str) -> Batch:
        try:
            name.encode()
        except UnicodeError:
            raise InputError(f"The name of the batch {plain(name)} is not UTF-8. Rename the file.") from None
        self._batch = self._batch or Batch(
            self.study, self.store, self.run_id, name, engine_for(self.study, self.store.workspace)
        )
        return self._batch

    @contextmanager
    def step(self, asset: str, log: Callable[[str], None], batch: str | None = None) -> Iterator[None]:
        """Put the run on record for alerts, and turn a user's mistake into a plain failure."""
        if self.progress:
            self.progress(asset)
        batch = batch and batch.encode(errors="backslashreplace").decode()  # SQLite holds only UTF-8.
        try:
            self.store.write("INSERT OR IGNORE INTO runs (run, batch) VALUES (?, ?)", self.run_id, batch)
            with progress.reported_to(self.progress or log), progress.doing(asset):
                yield
        except Exception as error:
            self.problem = self.problem or error
            if message := explain(error):
                raise dg.Failure(message, allow_retries=False) from None
            raise

    def handle_output(self, context: dg.OutputContext, obj: Any) -> None:
        pass

    def load_input(self, context: dg.InputContext) -> Any:
        """The lineage rule again, for assets that reached Dagster without passing `check_lineage`."""
        name = context.asset_key.path[-1]
        readers = context.step_context.job_def.asset_layer.get_assets_def_for_node(
            context.step_context.node_handle
        )
        if name in HOLD_TEST_ROWS and not (readers and all(map(fits_nothing, readers.specs))):
            raise LeakageError(
                f"{context.op_def.name} may fit, so it cannot read {context.asset_key.to_user_string()}."
            )
        if name in ("batch", "predictions"):
            batch = Batch(self.study, self.store, self.run_id, batch_name(context.asset_partition_key))
            return batch.path if name == "batch" else batch.published
        self.run.verified_lineage((name,))
        return self.run.value(name)


def batch_name(partition_key: str) -> str:
    return unquote(partition_key, errors="surrogateescape")


def session_key(name: str) -> str:
    return f"dq_{name}"


def session_resource(study: Study, store: Store) -> dg.IOManagerDefinition:
    def session(context: dg.InitResourceContext) -> Iterator[Session]:
        with ExitStack() as held:
            if context.run and context.instance and _in_one_process(context.instance, context.run):
                held.enter_context(alive(context.instance, context.run.run_id))
            yield Session(study, store, context.run.run_id if context.run else None)

    return dg.IOManagerDefinition(cast(Any, session), description="The study's artifacts under .dq/.")


def _in_one_process(instance: dg.DagsterInstance, run: dg.DagsterRun) -> bool:
    """Under another executor the run outlives its steps, and Dagster notices their deaths itself."""
    plan = run.execution_plan_snapshot_id
    return plan is not None and instance.get_execution_plan_snapshot(plan).executor_name == "in_process"
