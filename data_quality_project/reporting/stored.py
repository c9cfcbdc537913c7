"""A `Result` from stored artifacts."""

from collections.abc import Callable
from typing import Any

from ..config.errors import InputError
from ..config.study import Study
from ..data.splitting.sides import Split
from ..io.engine import Engine
from ..storage import tables
from ..storage.files import read_json
from ..storage.splits import stored_split
from ..storage.store import Artifact, Store
from .result import Result


def result_of(store: Store, artifacts: list[Artifact], split: Split) -> Result:
    extras: dict[str, Any] = {}
    for artifact in artifacts:
        folder = store.folder(artifact.asset, artifact.key)
        if (folder / "part.json").exists():
            part = read_json(folder / "part.json")
            extras.setdefault("fitted", {})[artifact.asset] = {key: part[key] for key in ("rows", "summary")}
        elif (folder / "value.json").exists():
            extras[artifact.asset] = read_json(folder / "value.json")
    findings = [finding for artifact in artifacts for finding in artifact.findings]
    return Result(split, findings, extras.pop("evaluation", None), extras)


def last_result(store: Store, engine_for: Callable[[Study], Engine]) -> Result:
    """What the last run that got past `raw` found, stopped or not, under the settings that it had."""
    last = store.read(
        "SELECT run FROM steps JOIN runs USING (run) WHERE asset != 'raw' AND batch IS NULL ORDER BY id DESC"
    )
    if not last:
        raise InputError(f"{store.name} has not been run yet: `dq run {store.name}`.")
    made = store.artifacts_of(last[0]["run"])
    keys = {asset: key for artifact in made for asset, key in artifact.lineage.items()}
    artifacts = list(filter(None, (store.artifact(*pair) for pair in keys.items())))
    engine = engine_for(tables.read_study(store.folder("raw", keys["raw"])))
    return result_of(store, artifacts, stored_split(store, keys, engine))
