"""How tables and splits lie on disk: Parquet and JSON."""

from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..config.study import DATA_SETTINGS, Study
from ..data.relearning import under
from ..data.splitting.sides import Split
from ..data.splitting.split import assemble, structured, tables_of
from ..data.splitting.structure import Structure
from ..io.engine import Engine
from ..io.frames import write_frame
from ..io.raw import Raw
from ..io.schema import Notes, Schema, Table
from .files import read_json, write_json


def write_raw(raw: Raw, folder: Path) -> None:
    write_frame(raw.with_cells(), folder / "source.parquet")
    if raw.given_test:
        write_frame(raw.given_test.frame, folder / "test.parquet")
    facts = {
        "study": raw.study.model_dump(mode="json", include=DATA_SETTINGS, exclude_defaults=True),
        "schema": raw.schema.model_dump(mode="json"),
        "cells": [name for name in raw.with_cells() if name not in raw.schema.columns],
        "notes": {name: table.notes.model_dump(mode="json") for name, table in tables_of(raw).items()},
    }
    write_json(facts, folder / "raw.json")


def read_study(folder: Path) -> Study:
    """The data settings with which the raw artifact in `folder` was read."""
    return Study.of(**read_json(folder / "raw.json")["study"])


def read_structured_study(raw: Path, split: Path) -> Study:
    """The data settings with which a split was made, whether declared or inferred."""
    inferred = _read_structure(split)
    return inferred.applied_to(read_study(raw)) if inferred else read_study(raw)


def read_stored_raw(folder: Path, study: Study, engine: Engine) -> Raw:
    facts = read_json(folder / "raw.json")
    schema = Schema.model_validate(facts["schema"])
    tables = {
        name: Table(engine.read_frame(folder / f"{name}.parquet", schema.dtypes), Notes.model_validate(notes))
        for name, notes in facts["notes"].items()
    }
    dtypes = schema.dtypes | dict.fromkeys(facts.get("cells", ()), "str")
    with_cells = cache(partial(engine.read_frame, folder / "source.parquet", dtypes))
    return Raw(study.bound_to(list(schema.columns)), schema, tables["source"], tables.get("test"), with_cells)


def write_split(split: Split, folder: Path) -> None:
    """Only the row numbers: the rows themselves are in the raw artifact."""
    for name, side in (("train", split.train), ("test", split.test)):
        pd.DataFrame({"row": np.asarray(side.frame.index)}).to_parquet(folder / f"{name}.parquet")
    facts = {
        "method": split.method,
        "left_out": split.left_out,
        "schema": split.schema.model_dump(mode="json"),
        "read_otherwise": split.read_otherwise,
        "inferred": split.inferred and split.inferred.model_dump(),
    }
    write_json(facts, folder / "split.json")


def read_schema(split: Path) -> Schema:
    return Schema.model_validate(read_json(split / "split.json")["schema"])


def _read_structure(split: Path) -> Structure | None:
    inferred = read_json(split / "split.json").get("inferred")
    return inferred and Structure.model_validate(inferred)


def read_split(folder: Path, raw: Raw) -> Split:
    facts = read_json(folder / "split.json")
    inferred, changed = _read_structure(folder), facts.get("read_otherwise", [])
    raw = under(structured(raw, inferred), Schema.model_validate(facts["schema"]), changed)
    train, test = (
        table.frame.take(pd.read_parquet(folder / f"{name}.parquet")["row"].to_numpy())
        for name, table in (("train", raw.table), ("test", raw.given_test or raw.table))
    )
    split = assemble(raw, train, test, facts["method"], facts["left_out"])
    return replace(split, read_otherwise=changed, inferred=inferred)


def read_tables(raw: Path, split: Path, engine: Engine, **changes: Any) -> tuple[Raw, Split]:
    """Both, under the data settings that they were made with, but for `changes`."""
    table = read_stored_raw(raw, read_study(raw).with_(**changes), engine)
    return table, read_split(split, table)
