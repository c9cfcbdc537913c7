"""Once the split is chosen, the schema is learned again from the training rows alone."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from ..io.conventions import Conventions
from ..io.frames import Frame, by_parts, gathered, surveyed, with_dtypes
from ..io.learning import declared_missing, values_of
from ..io.raw import AS_READ, Raw, typed_by_parts
from ..io.schema import Notes, Schema, Table
from .fingerprints import cell_hashes


def learned_from(raw: Raw, rows: pd.Index) -> Schema:
    """The schema that these rows of the source give. The time column stays as the split has read it."""
    study, first, frame = raw.study, raw.schema, raw.with_cells()
    stored = _stored_names(frame, list(first.columns))
    missing = {
        stored[name]: values
        for name, values in declared_missing(study, list(stored)).items()
        if name in stored
    }
    sample, census = surveyed(frame[list(stored.values())].take(np.sort(rows)), stored[first.target], missing)
    values = values_of(
        {name: sample[key] for name, key in stored.items()},
        study,
        {name: census[key] for name, key in stored.items() if key in census},
    )
    plain = any(key == name and first.kind(name) == "number" for name, key in stored.items())
    known = {
        "semicolons": first.conventions.semicolons,
        "has_points": plain and first.conventions.decimal_comma is False,
    }
    declared = Conventions.declared(study.read, {}).model_copy(update=known)
    schema = Schema.learned(values, study, declared, len(rows) / len(frame))
    if study.time:
        schema.columns[study.time] = first.columns[study.time]
    if study.group and first.kind(study.group) == "number":  # It was inferred, and the split read it so.
        schema.columns[study.group] = first.columns[study.group]
    target, before = schema.columns[first.target], first.columns[first.target]
    target.strings = before.strings
    if schema.task != "regression":
        # Their rows were left out before the split, and are still to be reported.
        target.rare_labels = sorted({*target.rare_labels, *before.rare_labels})
    return schema


def read_otherwise(raw: Raw, schema: Schema) -> list[str]:
    """The columns in which `schema` gives some cell another value than `raw` has."""
    frame = raw.with_cells()
    names = [name for name, column in schema.columns.items() if column != raw.schema.columns[name]]
    if not names:
        return []
    needed = list(dict.fromkeys([*names, *_stored_names(frame, names).values()]))
    changed = set().union(*by_parts(frame[needed], partial(_changed, schema.only(names))))
    return [name for name in names if name in changed]


def under(raw: Raw, schema: Schema, names: list[str]) -> Raw:
    """`raw` with `schema` in place of its own. `names` are the columns that are `read_otherwise`."""
    table = raw.table
    if names:
        frame = raw.with_cells()
        needed = frame[list(dict.fromkeys([*schema.columns, *_stored_names(frame, names).values()]))]
        again = typed_by_parts(needed, partial(_typed_again, schema, names), schema.dtypes)
        table = Table(again.frame, _updated(table.notes, again.notes, names))
    return replace(raw, schema=schema, table=Table(with_dtypes(table.frame, schema.dtypes), table.notes))


def _stored_names(frame: Frame, names: list[str]) -> dict[str, str]:
    """For each column, the one that holds its cells as they were read."""
    return {name: AS_READ + name if AS_READ + name in frame else name for name in names}


def _read(schema: Schema, part: pd.DataFrame) -> Table:
    stored = _stored_names(part, list(schema.columns))
    return schema.read(part[list(stored.values())].set_axis(list(stored), axis="columns"))


def _changed(schema: Schema, part: pd.DataFrame) -> set[str]:
    return {
        name
        for name, column in gathered(_read(schema, part).frame).items()
        if column.dtype.kind != part[name].dtype.kind
        or (cell_hashes(column) != cell_hashes(part[name])).any()
    }


def _typed_again(schema: Schema, names: list[str], part: pd.DataFrame) -> Table:
    table = _read(schema.only(names), part)
    frame = part[list(schema.columns)]
    frame[names] = table.frame
    return Table(frame, table.notes)


def _updated(notes: Notes, again: Notes, names: list[str]) -> Notes:
    def kept(field: str) -> dict[str, object]:
        return {name: found for name, found in getattr(notes, field).items() if name not in names}

    changes = {field: kept(field) | getattr(again, field) for field in ("missing", "unreadable", "infinite")}
    return notes.model_copy(update=changes)
