"""Bringing a study's stored state from format 1 to format 2.

Format 1 kept each fitted step in one skops file, part.skops, which named our modules. It is converted as
data and never loaded, so a model that holds a user's own estimator migrates without that being imported.
"""

import json
import sqlite3
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from ..io.atomic import UNFINISHED, new_file, replace_text
from ..io.values.units import FRACTION
from .files import read_json

Json = dict[str, Any]

UNDER_WAY = "migrating"
"""This file is in the study's folder until the last file of format 1 has been removed."""


def is_unfinished(root: Path) -> bool:
    return (root / UNDER_WAY).exists()


def migrate(root: Path, journal: sqlite3.Connection) -> None:
    """Call it inside a transaction on the study's journal. It commits that, and begins another.

    Format 1 stays whole until the commit, and format 2 is whole from then on. So a process that is killed
    here loses nothing, and the next one carries on.
    """
    if journal.execute("PRAGMA user_version").fetchone()[0] == 1:
        (root / UNDER_WAY).touch()
        for path in sorted(root.glob("artifacts/*/*/part.skops")):
            _convert_step(path)
        for path in sorted(root.glob("artifacts/split/*/split.json")):
            _add_excel_notation(root, path)
        journal.execute(  # In format 1, all batches shared their alarms.
            "UPDATE alarms SET subject = 'batch ' || json_extract(alarm, '$.details.batch') "
            "WHERE subject = 'batch'"
        )
        journal.execute("PRAGMA user_version = 2")
        journal.commit()
        journal.execute("BEGIN IMMEDIATE")
    for path in list(root.glob("artifacts/*/*/step.json")):
        path.with_name("part.skops").unlink(missing_ok=True)
    for path in list(root.glob(f"artifacts/*/*/{UNFINISHED}*")):
        path.unlink()
    (root / UNDER_WAY).unlink(missing_ok=True)


def _add_excel_notation(root: Path, path: Path) -> None:
    """A model that was stored without notations learned Excel's percent cells as fractions.

    The file is replaced where it is, since format 1 allows for what is added.
    """
    try:
        split = read_json(path)
        raw = root / "artifacts" / "raw" / read_json(path.with_name("artifact.json"))["lineage"]["raw"]
        source = read_json(raw / "raw.json")["notes"]["source"]["how"].get("format")
    except FileNotFoundError, KeyError, ValueError:  # Pruned or damaged, so it serves no release.
        return
    if source == "Excel":
        for column in split["schema"]["columns"].values():
            column.setdefault("notation", {"unit": FRACTION})
        replace_text(path, json.dumps(split))


def _convert_step(path: Path) -> None:
    """Write step.skops and step.json beside `path`. A damaged file is left as it is, and blocks no other."""
    objects: list[Json] = []
    try:
        with ZipFile(path) as old:
            members = {name: old.read(name) for name in old.namelist()}
        schema = json.loads(members["schema.json"])
        step = _converted(schema, objects)
    except BadZipFile, KeyError, ValueError:
        return
    versions = {key: schema[key] for key in ("protocol", "_skops_version")}
    listed = {"__class__": "list", "__module__": "builtins", "__loader__": "ListNode", "content": objects}
    members["schema.json"] = json.dumps(listed | versions).encode()
    with new_file(path.with_name("step.skops")) as scratch, ZipFile(scratch, "w") as new:
        for name, content in members.items():
            new.writestr(name, content)
    replace_text(path.with_name("step.json"), json.dumps(step))


def _converted(node: Json, objects: list[Json]) -> Any:
    """A node of skops's schema as step.json has it. Arrays and others' estimators go to `objects`."""
    if node["__module__"].partition(".")[0] == "data_quality_project":
        state = _converted(node["content"], objects)["dict"]
        plain = json.loads(state.pop("", "{}"))  # Format 1 kept plain attributes as one JSON text.
        state |= _tagged(plain)["dict"]
        kind = "FittedStep" if node["__class__"] == "Part" else node["__class__"]
        _upgrade(kind, state)
        return {"class": kind, "state": state}
    match node["__loader__"]:
        case "JsonNode":
            return _tagged(json.loads(node["content"]))
        case "ListNode" | "TupleNode":
            return [_converted(item, objects) for item in node["content"]]
        case "DictNode":
            return {"dict": {key: _converted(item, objects) for key, item in node["content"].items()}}
    objects.append(node)
    return {"object": len(objects) - 1}


def _tagged(value: Any) -> Any:
    if isinstance(value, dict):
        return {"dict": {key: _tagged(item) for key, item in value.items()}}
    return [_tagged(item) for item in value] if isinstance(value, list) else value


def _upgrade(kind: str, state: Json) -> None:
    """Give one object the attributes that its class now has. Those within it are upgraded already."""
    match kind:
        case "FittedStep":
            inputs = {
                "feature_names_in_": {"strings": state["inputs"]},
                "n_features_in_": len(state["inputs"]),
            }
            state["estimator"]["state"] |= inputs
        case "Features":
            operations, columns = state.pop("operations_")["dict"], state.pop("inputs_")["dict"]
            state["formulas"] = {"dict": {name: [how, *columns[name]] for name, how in operations.items()}}
        case "Imputer":
            state["random_state"] = state.pop("seed_")
            state.setdefault("extremes_", None)
            state.setdefault("marked_ends_", [])
        case "Scaler":
            state["encoders_"] = list(zip(state.pop("encoded_"), state["encoders_"], strict=True))
            state.setdefault("rebasing_", None)
        case "Transformer":
            del state["inputs_"]
        case "Model":
            _upgrade_model(state)


def _upgrade_model(state: Json) -> None:
    first = state["learners_"][0][0]["state"]
    state["origin_"], state["unit_"] = first.get("origin_", 0.0), first.get("unit_", 1.0)
    state["positive"], state["stakes"] = state.pop("positive_"), state.pop("stakes_", None)
    if not state["classes_"]:
        state["task"] = "regression"
    else:
        state["task"] = "multiclass" if state["positive"] is None else "binary"
    state["classes_"] = {"strings": state["classes_"]}
    state["learners_"] = [[_upgraded_learner(one) for one in draw] for draw in state["learners_"]]


def _upgraded_learner(learner: Json) -> Json:
    if learner["class"] == "Learner":  # It only wrapped a scikit-learn estimator.
        return learner["state"]["estimator"]
    state = {
        key: item for key, item in learner["state"].items() if key not in ("class_count_", "origin_", "unit_")
    }
    state["estimator_"] = state.pop("estimator")
    return learner | {"state": state}
