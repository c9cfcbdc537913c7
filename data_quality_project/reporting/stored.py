"""A `Result` from stored artifacts."""

from typing import Any

from ..config.errors import InputError
from ..data.splitting.sides import Split
from ..distributed.engine import engine_for
from ..storage import tables
from ..storage.files import read_json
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


def last_result(store: Store) -> Result:
    """What the last run that got past `raw` found, stopped or not, under the settings that it had."""
    last = store.read(
        "SELECT run FROM steps JOIN runs USING (run) WHERE asset != 'raw' AND batch IS NULL ORDER BY id DESC"
    )
    if not last:
        raise InputError(f"{store.name} has not been run yet: `dq run {store.name}`.")
    made = store.artifacts_of(last[0]["run"])
    keys = {asset: key for artifact in made for asset, key in artifact.lineage.items()}
    artifacts = list(filter(None, (store.artifact(*pair) for pair in keys.items())))
    return result_of(store, artifacts, stored_split(store, keys))


def stored_split(store: Store, lineage: dict[str, str], **changes: Any) -> Split:
    """The split of `lineage`, under the data settings that it was made with, but for `changes`."""
    raw, split = (store.folder(asset, lineage[asset]) for asset in ("raw", "split"))
    study = tables.read_study(raw).with_(**changes)
    return tables.read_split(split, tables.read_stored_raw(raw, study, engine_for(study, store.workspace)))
