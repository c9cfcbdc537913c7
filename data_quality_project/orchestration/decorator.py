"""`@study_asset`: `dagster.asset` for a function that every study shares, with reuse and checks."""

import inspect
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import dagster as dg
import pandas as pd

from ..config.study import Study
from ..reporting.stored import write_report
from ..storage.run import DATA_ASSETS, Run
from . import asset_checks, metadata
from .io_manager import LAZY, Made, manager_of, shared_options
from .lineage import FITS_NOTHING, ROLE_TAG


def study_asset(**options: Any) -> Callable[[Callable[..., Any]], Callable[..., dg.AssetsDefinition]]:
    """Calling the decorated function with a study, and any further options, gives that study's asset."""
    return lambda function: partial(_define, function, **options)


def _define(
    function: Callable[..., Any],
    study: Study,
    *,
    name: str = "",
    fits: bool = True,
    content: Callable[[Any], str] | None = None,
    afterwards: Callable[[Run], None] = lambda run: None,
    first_input: dg.AssetKey | None = None,
    description: str | None = None,
    **options: Any,
) -> dg.AssetsDefinition:
    """The function's parameters name the assets that it reads, and one called `run` receives the `Run`.

    name: the asset's, if not the function's.
    fits: whether it learns from its rows, and so may reach them only through `train`.
    content: a digest of a value that inputs and settings do not decide. Without it, a stored value is reused.
    afterwards: what to write to the journal once the value is checked and stored, or reused.
    first_input: the asset to read in place of the one that the first parameter names.
    """
    name, parameters = name or function.__name__, dict(inspect.signature(function).parameters)
    key, takes_run = dg.AssetKey([study.name, name]), parameters.pop("run", None)
    ins = {p.name: dg.AssetKey([study.name, p.name]) for p in parameters.values() if p.default is p.empty}
    if first_input:
        ins[next(iter(parameters))] = first_input
    is_source = name == "raw"  # Its input, if it has one, is a user's asset with an IO manager of its own.
    parents = [] if is_source else [parent.path[-1] for parent in ins.values()]
    reading: dict[str, Any] = {"dagster_type": pd.DataFrame} if is_source else {"metadata": LAZY}

    def compute(context: dg.AssetExecutionContext, **inputs: Any) -> Iterator[Any]:
        manager = manager_of(context, study)
        run = manager.run

        def computed() -> Any:
            values = inputs if is_source else {parameter: load() for parameter, load in inputs.items()}
            return function(run, **values) if takes_run else function(**values)

        with manager.step(name, context.log.info):
            value = computed() if content else None
            artifact = run.new_artifact(name, parents, content(value) if content else "")
            if value is None and not run.store.artifact(name, artifact.key):
                value = computed()
            checks = asset_checks.checked(run, artifact, value)
        made, blockers = Made(artifact, value, checks, afterwards), checks.blockers if checks else []
        if blockers:  # Stored for the report, but not materialized.
            with manager.explained():
                manager.save(made)
                shown, report = metadata.of_asset(run, name), write_report(run, name)
            yield dg.AssetObservation(key, metadata=shown)
            yield dg.AssetObservation([study.name, "report"], metadata=metadata.of_report(report))
        else:
            yield dg.MaterializeResult(key, value=made, data_version=dg.DataVersion(artifact.key))
        if checks:
            yield from asset_checks.results(key, checks.findings, run.load("split"))

    return dg.asset(
        key=key,
        ins={parameter: dg.AssetIn(parent, **reading) for parameter, parent in ins.items()},
        description=metadata.as_text(description or inspect.getdoc(function) or name),
        kinds={"html" if name == "report" else "pandas" if name in DATA_ASSETS else "scikitlearn"},
        tags={ROLE_TAG: name} | ({} if fits else FITS_NOTHING),
        check_specs=asset_checks.specs(key, asset_checks.checks_of_asset(study, name)),
        **shared_options(study),
        **options,
    )(compute)
