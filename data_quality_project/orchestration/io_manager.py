"""A study's IO manager: it stores each asset's value, and loads only inputs that belong together."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

import dagster as dg

from ..config import progress
from ..config.errors import LeakageError, explain
from ..config.study import Study
from ..distributed.engine import engine_for
from ..serving.batches import Batch
from ..storage.run import Run
from ..storage.store import Artifact, Store
from . import metadata
from .lineage import HOLD_TEST_ROWS, fits_nothing
from .liveness import alive, in_one_process
from .partitions import batch_name

LAZY = {"dq/lazy": True}
"""An input with this metadata is a function that loads the value, which a reused asset never calls."""

type CatchUp = Callable[[dg.DagsterInstance, dg.AssetKey], None]
"""Materializes an asset and all that is upstream of it, in a run of their own."""


@dataclass(frozen=True)
class Made:
    """The output of a study's asset."""

    artifact: Artifact
    value: Any
    """None if the artifact is stored already."""
    checks: Artifact | None
    afterwards: Callable[[Run], None]


class ArtifactIOManager(dg.IOManager):
    """One for each study in a Dagster run. `say` takes progress lines, in place of the run's log."""

    def __init__(
        self, study: Study, store: Store, run_id: str | None = None, say: Callable[[str], None] | None = None
    ) -> None:
        self.run = Run(study, store, engine_for(study, store.workspace), run_id)
        self.say = say
        self.error: Exception | None = None
        """What ended a step, for `dq run` to word."""
        self.catch_up: CatchUp | None = None
        self._batches: dict[str, Batch] = {}

    def handle_output(self, context: dg.OutputContext, obj: Made) -> None:
        with self.explained():
            self.save(obj)
            context.add_output_metadata(metadata.of_asset(self.run, obj.artifact.asset))

    def load_input(self, context: dg.InputContext) -> Any:
        name = context.asset_key.path[-1]
        if name in ("batch", "predictions"):
            batch = self.batch(context.asset_partition_key)
            return batch.path if name == "batch" else batch.published
        if name in HOLD_TEST_ROWS and _may_fit(
            context
        ):  # An asset can reach Dagster without `check_lineage`.
            raise LeakageError(
                f"{context.op_def.name} may fit, so it cannot read {context.asset_key.to_user_string()}."
            )
        with self.explained():
            if LAZY.items() <= context.definition_metadata.items():
                self.run.store.record_run(self.run.id, None)  # So that a refusal raises an alert.
                if self.catch_up and self.run.is_outdated(name):
                    self.catch_up(context.instance, context.asset_key)
                    self.run.look_again()
                return self.loader(name)
            return self.loader(name)()

    def loader(self, name: str) -> Callable[[], Any]:
        self.run.verify(name)
        return partial(self.run.load, name)

    def save(self, made: Made) -> None:
        self.run.save(made.artifact, made.value, made.checks)
        made.afterwards(self.run)

    def batch(self, partition_key: str) -> Batch:
        """Kept, so that the steps of a run read the file once."""
        if partition_key not in self._batches:
            self._batches[partition_key] = Batch(self.run, batch_name(partition_key))
        return self._batches[partition_key]

    @contextmanager
    def step(self, asset: str, log: Callable[[str], None], batch: str | None = None) -> Iterator[None]:
        """Put the run on record for alerts, and report the progress of what is done inside."""
        if self.say:
            self.say(asset)
        with self.explained(), progress.reported_to(self.say or log), progress.doing(asset):
            self.run.store.record_run(self.run.id, batch)
            yield

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn a user's mistake into a failure with a plain message."""
        try:
            yield
        except Exception as error:
            self.error = self.error or error
            if message := explain(error):
                raise dg.Failure(message, allow_retries=False) from None
            raise


def io_manager_key(study: Study) -> str:
    return f"dq_{study.name}"


def manager_of(context: dg.AssetExecutionContext, study: Study) -> ArtifactIOManager:
    return getattr(context.resources, io_manager_key(study))


def shared_options(study: Study, group: str = "") -> dict[str, Any]:
    """The options of `dagster.asset` that all of a study's assets have."""
    key = io_manager_key(study)
    return {"group_name": study.name + group, "io_manager_key": key, "required_resource_keys": {key}}


def io_manager_definition(study: Study, store: Store, catch_up: CatchUp | None) -> dg.IOManagerDefinition:
    def io_manager(context: dg.InitResourceContext) -> Iterator[ArtifactIOManager]:
        with ExitStack() as held:
            if context.run and context.instance and in_one_process(context.instance, context.run):
                held.enter_context(alive(context.instance, context.run.run_id))
            manager = ArtifactIOManager(study, store, context.run.run_id if context.run else None)
            manager.catch_up = catch_up
            yield manager

    return dg.IOManagerDefinition(cast(Any, io_manager), description="The study's artifacts under .dq/.")


def _may_fit(context: dg.InputContext) -> bool:
    step = context.step_context
    reader = step.job_def.asset_layer.get_assets_def_for_node(step.node_handle)
    return not (reader and all(map(fits_nothing, reader.specs)))
