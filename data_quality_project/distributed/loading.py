"""Typing a table piece by piece, with the result that typing it whole would give."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from functools import partial
from pathlib import Path

import pandas as pd

from ..io.schema import Notes, Schema, Table
from .partitioned import Partitioned, Selection
from .parts import Dtypes, Part, write_part
from .pieces import Pieces
from .scratch import Scratch
from .survey import Survey, sample_step
from .workers import Cluster

Typing = Callable[[pd.DataFrame], Table]
Written = tuple[Part, Notes]


def typing_of(pieces: Pieces, schema: Schema, optional: Collection[str]) -> Typing:
    """What types any few rows of a later table."""
    values = schema.values_in(survey_of(pieces, schema.target, {}).cells(), optional)
    return partial(schema.adapted(values, optional, pieces.declared).read, optional=optional)


def load(pieces: Pieces, dtypes: Dtypes, typing: Typing) -> Table:
    scratch = pieces.cluster.scratch()
    written = [pair for some in pieces.map(partial(_each_written, typing, scratch.path)) for pair in some]
    return _table_of(written, pieces.cluster, scratch, dtypes)


def reload(frame: Partitioned, dtypes: Dtypes, typing: Typing) -> Table:
    """A whole table in parts, typed anew."""
    scratch = frame.cluster.scratch()
    written = list(frame.by_parts(partial(_written, typing, scratch.path)))
    return _table_of(written, frame.cluster, scratch, dtypes)


def summed(parts: list[Notes]) -> Notes:
    missing, infinite = Counter[str](), Counter[str]()
    unreadable: dict[str, dict[int, str]] = {name: {} for name in parts[0].missing}
    for notes in parts:
        missing.update(notes.missing)
        infinite.update(notes.infinite)
        for name, cells in notes.unreadable.items():
            unreadable[name] |= cells
    totals = {
        "rows": sum(notes.rows for notes in parts),
        "missing": dict(missing),
        "unreadable": {name: cells for name, cells in unreadable.items() if cells},
        "infinite": {name: infinite[name] for name in missing if infinite[name]},
    }
    return parts[0].model_copy(update=totals)


def survey_of(pieces: Pieces, target: str, missing: dict[str, list[str]]) -> Survey:
    of = partial(
        Survey.of, step=sample_step(pieces.rows, len(pieces.columns)), target=target, missing=missing
    )
    return Survey.merged(pieces.map(lambda parts: Survey.merged(map(of, parts))))


def _table_of(written: list[Written], cluster: Cluster, scratch: Scratch, dtypes: Dtypes) -> Table:
    frame = Partitioned(cluster, Selection.whole([part for part, _ in written], scratch), dtypes)
    return Table(frame, summed([notes for _, notes in written]))


def _each_written(typing: Typing, folder: Path, parts: Iterator[pd.DataFrame]) -> list[Written]:
    return [_written(typing, folder, cells) for cells in parts]


def _written(typing: Typing, folder: Path, cells: pd.DataFrame) -> Written:
    table = typing(cells)
    return write_part(table.frame, folder / f"{cells.index[0]}.parquet"), table.notes
