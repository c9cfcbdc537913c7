"""How tables and fitted parts lie on disk: Parquet, JSON and skops. Nothing is pickled."""

import json
import os
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from ..cluster.frames import Frame
from ..cluster.partitioned import Partitioned, Selection
from ..cluster.parts import parts_of
from ..cluster.workers import Cluster
from ..errors import InputError
from ..fitting.part import Part
from ..splitting.sides import Split
from ..splitting.split import assemble, tables_of
from ..study import DATA_SETTINGS, Study
from ..tables.raw import Raw
from ..tables.schema import Notes, Schema, Table

TRUSTED_PACKAGES = {"data_quality_project", "imblearn", "numpy", "scipy", "sklearn"}


def write_json(value: Any, path: Path) -> None:
    path.write_text(json.dumps(value), "utf-8")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def write_raw(raw: Raw, folder: Path) -> None:
    for name, table in tables_of(raw).items():
        _write_frame(table.frame, folder / f"{name}.parquet")
    facts = {
        "study": raw.study.model_dump(mode="json", include=DATA_SETTINGS, exclude_defaults=True),
        "schema": raw.schema.model_dump(mode="json"),
        "notes": {name: table.notes.model_dump(mode="json") for name, table in tables_of(raw).items()},
    }
    write_json(facts, folder / "raw.json")


def read_study(folder: Path) -> Study:
    """The data settings with which the raw artifact in `folder` was read."""
    return Study.of(**read_json(folder / "raw.json")["study"])


def read_stored_raw(folder: Path, study: Study, cluster: Cluster) -> Raw:
    facts = read_json(folder / "raw.json")
    schema = Schema.model_validate(facts["schema"])
    tables = {
        name: Table(_read_frame(folder / f"{name}.parquet", schema, cluster), Notes.model_validate(notes))
        for name, notes in facts["notes"].items()
    }
    return Raw(study.bound_to(list(schema.columns)), schema, tables["source"], tables.get("test"))


def _write_frame(frame: Frame, path: Path) -> None:
    """A table in parts becomes a folder of them, which reads as one Parquet dataset."""
    if not isinstance(frame, Partitioned):
        frame.to_parquet(path, index=False)
        return
    path.mkdir()
    for number, part in enumerate(frame.selection.parts):
        try:
            os.link(part.path, stored := path / f"{number:08}.parquet")
        except OSError:
            shutil.copyfile(part.path, stored)


def _read_frame(path: Path, schema: Schema, cluster: Cluster) -> Frame:
    if not path.is_dir() and not cluster.address:
        return pd.read_parquet(path)
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    return Partitioned(cluster, Selection.whole(parts_of(files)), schema.dtypes)


def write_split(split: Split, folder: Path) -> None:
    """Only the row numbers: the rows themselves are in the raw artifact."""
    for name, side in (("train", split.train), ("test", split.test)):
        pd.DataFrame({"row": np.asarray(side.frame.index)}).to_parquet(folder / f"{name}.parquet")
    facts = {
        "method": split.method,
        "left_out": split.left_out,
        "schema": split.schema.model_dump(mode="json"),
    }
    write_json(facts, folder / "split.json")


def read_split_schema(folder: Path) -> Schema:
    return Schema.model_validate(read_json(folder / "split.json")["schema"])


def read_split(folder: Path, raw: Raw) -> Split:
    facts = read_json(folder / "split.json")
    train, test = (
        table.frame.take(pd.read_parquet(folder / f"{name}.parquet")["row"].to_numpy())
        for name, table in (("train", raw.table), ("test", raw.given_test or raw.table))
    )
    return assemble(raw, read_split_schema(folder), train, test, facts["method"], facts["left_out"])


def write_part(part: Part, folder: Path) -> None:
    import skops.io  # Slow to import, and only runs that fit or predict need it.

    skops.io.dump(part, folder / "part.skops")
    write_json(
        {"rows": part.provenance.count, "summary": part.summary, "columns": part.columns},
        folder / "part.json",
    )


def read_part(folder: Path) -> Part:
    import skops.io

    unknown = skops.io.get_untrusted_types(file=folder / "part.skops")
    if foreign := [name for name in unknown if not _trusted(name)]:
        raise InputError(
            f"The stored model uses {', '.join(foreign)}. Loading never imports code by itself: "
            "import that, then call `load_model` from Python."
        )
    return skops.io.load(folder / "part.skops", trusted=unknown)


def _trusted(type_name: str) -> bool:
    """Types of our own libraries, and of any package whose estimators this process has imported."""
    packages, kinds = set(TRUSTED_PACKAGES), [BaseEstimator]
    while kinds:
        kind = kinds.pop()
        packages.add(kind.__module__.partition(".")[0])
        kinds += kind.__subclasses__()
    return type_name.partition(".")[0] in packages
