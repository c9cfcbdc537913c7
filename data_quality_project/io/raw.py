"""A study's tables, read and typed: what the `raw` asset holds."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial

import pandas as pd

from ..config import progress
from ..config.errors import InputError, suggestion
from ..config.settings import renamer
from ..config.study import Study
from ..config.workspace import Workspace
from ..distributed.loading import load, survey_of, typing_of
from ..distributed.partitioned import Partitioned
from ..distributed.workers import Cluster
from .engine import Engine
from .frames import Frame
from .learning import declared_gaps, is_saved_index, values_of
from .reading import Cells, Pieces, Source, open_cells
from .schema import Notes, Schema, Table
from .values.column import Values
from .values.words import EXACT_INTEGERS

AS_READ = "\x1fas read: "
"""Before a column's name, it names the column's cells as text."""


@dataclass(frozen=True)
class Raw:
    study: Study
    """Bound to the table's columns."""
    schema: Schema
    """Learned from the whole source. Unless a test table is given, it serves only to choose the split."""
    table: Table
    given_test: Table | None
    with_cells: Callable[[], Frame]
    """The table's frame, with an `AS_READ` column for each one that training rows may read otherwise."""


def read_raw(
    study: Study, source: Source | None = None, test: Source | None = None, engine: Engine | None = None
) -> Raw:
    """`source` and `test` stand in for the study's own. The schema never depends on the test table."""
    cluster = engine or Engine(study.scheduler, Workspace.at().state)
    cluster.require_reachable()
    with progress.doing("reading"):
        cells = open_cells(study.source if source is None else source, study.read, study.folder, cluster)
        study = study.bound_to(cells.columns)
        _require_suitable_settings(cells, study)
        test = study.test if test is None else test
        schema, table = _learned_and_typed(cells, study, keep_cells=test is None)
        _require_declared_kinds(table.notes, study)
        given = None if test is None else _given_test(test, study, schema, cluster)
        if cluster.address:
            table, given = in_parts(table, cluster), given and in_parts(given, cluster)
        frame = table.frame
        return Raw(
            study, schema, _with_how(frame[list(schema.columns)], table.notes, cells), given, lambda: frame
        )


def typed(cells: Cells | Pieces, schema: Schema, optional: Collection[str]) -> Table:
    """A later table, read with the first one's schema."""
    if isinstance(cells, Pieces):
        table = load(cells, schema.dtypes, typing_of(cells, schema, optional))
    else:
        table = schema.apply(cells.frame, optional, cells.declared)
    return _with_how(table.frame, table.notes, cells)


def in_parts(table: Table, cluster: Cluster) -> Table:
    """A table that was read in this process goes to the workers too."""
    frame = table.frame
    return table if isinstance(frame, Partitioned) else Table(Partitioned.of(frame, cluster), table.notes)


def _learned_and_typed(cells: Cells | Pieces, study: Study, keep_cells: bool) -> tuple[Schema, Table]:
    if isinstance(cells, Pieces):
        survey = survey_of(cells, study.target, declared_gaps(study, cells.columns))
        sample, census = survey.cells(), survey.census()
    else:
        sample, census = cells.frame, {}
    values = values_of(sample, study, census)
    values = {name: held for name, held in values.items() if not is_saved_index(held, study)}
    schema = Schema.learned(values, study, cells.declared)
    holds_strings = pd.api.types.infer_dtype(sample[study.target].head(1000).astype(object)) == "string"
    schema.columns[study.target].strings = holds_strings and "delimiter" not in cells.how
    kept = [name for name in values if keep_cells and not _is_as_read(values[name], schema)]
    if isinstance(cells, Pieces):
        dtypes = schema.dtypes | {AS_READ + name: "str" for name in kept}
        return schema, load(cells, dtypes, partial(_part_with_cells, schema, kept))
    return schema, _with_cells(schema.typed(values, cells.columns), values, kept)


def _is_as_read(values: Values, schema: Schema) -> bool:
    """Whether the typed column says all that its cells do: they had that type, or are plain numbers."""
    if values.cells.dtype.kind == "M":
        return True
    if values.floats is None or schema.kind(values.name) != "number":
        return False
    if not values.is_text:
        return values.cells.dtype.kind != "b"
    points = schema.conventions.decimal_comma is False and not schema.conventions.semicolons
    return points and not values.markers and not (abs(values.floats) > EXACT_INTEGERS).any()


def _part_with_cells(schema: Schema, kept: list[str], cells: pd.DataFrame) -> Table:
    values = schema.values_in(cells, ())
    return _with_cells(schema.typed(values, list(cells)), values, kept)


def _with_cells(table: Table, values: Mapping[str, Values], kept: list[str]) -> Table:
    texts = pd.DataFrame(
        {AS_READ + name: values[name].as_text() for name in kept}, table.frame.index, copy=False
    )
    return replace(table, frame=pd.concat([table.frame, texts], axis="columns"))


def _given_test(test: Source, study: Study, schema: Schema, cluster: Cluster) -> Table:
    try:
        cells = open_cells(test, study.read.for_later_table(schema.columns), study.folder, cluster)
        return typed(cells, schema, {*study.ignore, *study.unavailable})
    except InputError as error:
        raise InputError(f"test: {error}") from None


def _with_how(frame: Frame, notes: Notes, cells: Cells | Pieces) -> Table:
    return Table(frame, notes.model_copy(update={"how": cells.how | notes.how}))


def _require_declared_kinds(notes: Notes, study: Study) -> None:
    for name, kind in study.kinds.items():
        if name in notes.unreadable and notes.missing[name] == notes.rows:
            raise InputError(f"kinds: no cell of {name!r} can be read as a {kind}.")


def _require_suitable_settings(cells: Cells | Pieces, study: Study) -> None:
    """A later workbook may call its only sheet anything, but the source must have what the study names."""
    rename = renamer(cells.columns)
    for key in ("decimal", "day_first"):
        if isinstance(by_column := getattr(study.read, key), dict):
            for name in by_column:
                rename(name, f"read.{key}")
    how, wanted = cells.how, study.read.sheet
    found = how.get("sheet")
    if wanted and found and "files" not in how and found.strip().casefold() != wanted.strip().casefold():
        raise InputError(f"read.sheet: the workbook has no sheet {wanted!r}.{suggestion(wanted, [found])}")
