"""Typing a table piece by piece, with the result that typing it whole would give."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from functools import partial
from pathlib import Path

import pandas as pd

from ..cluster.partitioned import Partitioned, Selection
from ..cluster.parts import Part, write_part
from ..study import Study
from .learning import declared_gaps
from .schema import Notes, Schema, Table, unused_columns
from .sources.pieces import Pieces
from .survey import Survey, sample_step

Typing = Callable[[pd.DataFrame], Table]


def learn_and_load(pieces: Pieces, study: Study) -> tuple[Schema, Table]:
    survey = _survey(pieces, study.target, declared_gaps(study, pieces.columns))
    schema, typist = Schema.learned(survey.cells(), study, pieces.declared, survey.census())
    decided = typist.decisions(schema.columns, unused_columns(study))
    return schema, load(pieces, schema, partial(schema.apply, declared=pieces.declared, decided=decided))


def typing_of(pieces: Pieces, schema: Schema, optional: Collection[str]) -> Typing:
    """What types any few rows of a later table."""
    typist = schema.typist(_survey(pieces, schema.target, {}).cells(), optional, pieces.declared)
    decided = typist.decisions(schema.columns, optional)
    return partial(schema.apply, optional=optional, declared=pieces.declared, decided=decided)


def load(pieces: Pieces, schema: Schema, typing: Typing) -> Table:
    scratch = pieces.cluster.scratch()
    written = [pair for some in pieces.map(partial(_written, typing, scratch.path)) for pair in some]
    frame = Partitioned(
        pieces.cluster, Selection.whole([part for part, _ in written], scratch), schema.dtypes
    )
    return Table(frame, summed([notes for _, notes in written]))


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


def _survey(pieces: Pieces, target: str, missing: dict[str, list[str]]) -> Survey:
    of = partial(
        Survey.of, step=sample_step(pieces.rows, len(pieces.columns)), target=target, missing=missing
    )
    return Survey.merged(pieces.map(lambda parts: Survey.merged(map(of, parts))))


def _written(typing: Typing, folder: Path, parts: Iterator[pd.DataFrame]) -> list[tuple[Part, Notes]]:
    tables = map(typing, parts)
    return [(write_part(t.frame, folder / f"{t.frame.index[0]}.parquet"), t.notes) for t in tables]
