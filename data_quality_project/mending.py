"""A study's table after its `clean:` rules, with a record of each change. The source is only read."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .config.cleaning import Cleaning
from .config.environment import env_file
from .config.study import Study
from .config.workspace import Workspace
from .data.cleaning import changes
from .data.splitting.repeats import exact_copies
from .io.engine import IN_MEMORY
from .io.frames import gathered
from .io.raw import read_raw
from .io.reading import read_cells
from .io.schema import Column
from .io.values.words import spell
from .storage.splits import preview
from .storage.store import Store

LOGGED = ["row", "column", "old", "new", "rule"]
_WITH_POINTS = str.maketrans(",", ".", ".")
"""Without the source's semicolons and settings, `3,750` would be read as thousands."""


class Cleaned(NamedTuple):
    table: pd.DataFrame
    """The source's own cells, in its order and indexed by position there. A text file's stay text."""
    log: pd.DataFrame
    """A row for each changed cell, and for each dropped row."""


def clean(study: Study | str, workspace: Path | str | None = None) -> Cleaned:
    """Apply the rules of a `Study`, or of the study of that name under `data/`, to its source."""
    home = Workspace.at(workspace)
    study = (study if isinstance(study, Study) else home.study(study)).with_(scheduler=None)
    with env_file(home.root):
        table = read_cells(study.source, study.read, study.folder).frame.copy()
        raw, rules = read_raw(study.with_(clean=Cleaning())), study.bound_to(list(table)).clean
        copies = _copies(study, Store(home, study.name)) if rules.drop_copies else np.empty(0, int)
    log = [pd.DataFrame({"row": copies, "rule": "drop_copies"}, columns=LOGGED)]
    table = table.drop(index=copies)
    for rule, name, values in changes(gathered(raw.table.frame).drop(index=copies), rules):
        old = table[name].loc[values.index]
        new = _as_cells(values, table[name], raw.schema.columns[name])
        table[name] = _with(table[name], new)
        texts = (cells.map(spell, na_action="ignore").astype("str") for cells in (old, new))
        log.append(pd.DataFrame(dict(zip(LOGGED, (values.index, name, *texts, rule), strict=True))))
    for name, column in raw.schema.columns.items():
        if column.kind == "number" and column.notation.other_way and "delimiter" in raw.table.notes.how:
            unreadable = table.index.isin(list(raw.table.notes.unreadable.get(name, ())))
            table[name] = table[name].where(unreadable, table[name].astype("str").str.translate(_WITH_POINTS))
    return Cleaned(table, pd.concat(log).sort_values("row", kind="stable", ignore_index=True))


def _copies(study: Study, store: Store) -> np.ndarray:
    """The source's rows that a run drops."""
    raw = read_raw(study.with_(clean=study.clean.with_(drop_copies=False)))
    split = preview(store, raw, IN_MEMORY)
    rows = np.concatenate([split.train.frame.index, split.test.frame.index])
    in_source = np.arange(len(rows)) < (len(split.train) if raw.given_test else len(rows))
    return rows[exact_copies(split) & in_source & (not study.repeats_are_real)]


def _as_cells(values: pd.Series, cells: pd.Series, column: Column) -> pd.Series:
    """Numbers are written as the column writes them."""
    if values.dtype.kind == "f" and cells.dtype.kind not in "fiu":
        point = "," if column.notation.other_way else "."
        return values.map(lambda value: spell(value, point), na_action="ignore").astype("str")
    return values.astype("str") if values.dtype == "category" else values


def _with(cells: pd.Series, new: pd.Series) -> pd.Series:
    """The column keeps its type where the new values fit it."""
    mended: Any = cells.astype(object).mask(cells.index.isin(new.index), new.astype(object))
    if cells.dtype.kind in "iu":
        return mended.infer_objects().convert_dtypes()
    return mended.astype("category" if cells.dtype == "category" else cells.dtype)
