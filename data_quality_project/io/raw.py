"""A study's tables, read and typed: what the `raw` asset holds."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import partial

import pandas as pd

from ..config import progress
from ..config.errors import InputError, suggestion
from ..config.settings import renamer
from ..config.study import Study
from .engine import IN_MEMORY, Engine, LazyCells, Source
from .frames import Dtypes, Frame
from .learning import declared_missing, is_saved_index, values_of
from .reading import Cells, open_cells
from .schema import Notes, Schema, Table
from .values.column import Values
from .values.words import EXACT_INTEGERS

Typing = Callable[[pd.DataFrame], Table]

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
    study: Study, source: Source | None = None, test: Source | None = None, engine: Engine = IN_MEMORY
) -> Raw:
    """`source` and `test` stand in for the study's own. The schema never depends on the test table."""
    with progress.doing("reading"):
        source = study.frames.get("source", study.source) if source is None else source
        test = study.frames.get("test", study.test) if test is None else test
        cells = open_cells(source, study.read, study.folder, engine)
        study = study.bound_to(cells.columns)
        _require_suitable_settings(cells, study)
        schema, table = _learned_and_typed(cells, study, keep_cells=test is None and bool(study.target))
        _require_declared_kinds(table.notes, study)
        given = None if test is None else _given_test(test, study, schema, engine)
        frame = engine.hold(table.frame)
        return Raw(
            study, schema, _with_how(frame[list(schema.columns)], table.notes, cells), given, lambda: frame
        )


def typed(
    cells: Cells | LazyCells, schema: Schema, optional: Collection[str], engine: Engine = IN_MEMORY
) -> Table:
    """A later table, read with the first one's schema."""
    if isinstance(cells, LazyCells):
        table = typed_by_parts(cells, typing_for(cells, schema, optional), schema.dtypes)
    else:
        table = schema.apply(cells.frame, optional, cells.declared)
    return _with_how(engine.hold(table.frame), table.notes, cells)


def typing_for(cells: LazyCells, schema: Schema, optional: Collection[str]) -> Typing:
    """What types any part of a later table, in that table's own dialect."""
    sample, _ = cells.survey(schema.target, {})
    adapted = schema.adapted(schema.values_in(sample, optional), optional, cells.declared)
    return partial(adapted.read, optional=optional)


def typed_by_parts(rows: LazyCells | Frame, typing: Typing, dtypes: Dtypes) -> Table:
    if isinstance(rows, pd.DataFrame):
        return typing(rows)
    frame, notes = rows.transform(typing, dtypes)
    return Table(frame, Notes.summed(notes))


def _learned_and_typed(cells: Cells | LazyCells, study: Study, keep_cells: bool) -> tuple[Schema, Table]:
    if isinstance(cells, LazyCells):
        sample, census = cells.survey(study.target, declared_missing(study, cells.columns))
    else:
        sample, census = cells.frame, {}
    values = values_of(sample, study, census)
    values = {name: held for name, held in values.items() if not is_saved_index(held, study)}
    schema = Schema.learned(values, study, cells.declared)
    if study.target:
        holds_strings = pd.api.types.infer_dtype(sample[study.target].head(1000).astype(object)) == "string"
        schema.columns[study.target].strings = holds_strings and "delimiter" not in cells.how
    kept = [name for name in values if keep_cells and not _is_as_read(values[name], schema)]
    if isinstance(cells, LazyCells):
        dtypes = schema.dtypes | {AS_READ + name: "str" for name in kept}
        return schema, typed_by_parts(cells, partial(_part_with_cells, schema, kept), dtypes)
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
    return Table(pd.concat([table.frame, texts], axis="columns"), table.notes)


def _given_test(test: Source, study: Study, schema: Schema, engine: Engine) -> Table:
    try:
        cells = open_cells(test, study.read.for_later_table(schema.columns), study.folder, engine)
        return typed(cells, schema, {*study.ignore, *study.unavailable}, engine)
    except InputError as error:
        raise InputError(f"test: {error}") from None


def _with_how(frame: Frame, notes: Notes, cells: Cells | LazyCells) -> Table:
    return Table(frame, notes.model_copy(update={"how": cells.how | notes.how}))


def _require_declared_kinds(notes: Notes, study: Study) -> None:
    for name, kind in study.kinds.items():
        if name in notes.unreadable and notes.missing[name] == notes.rows:
            raise InputError(f"kinds: no cell of {name!r} can be read as a {kind}.")


def _require_suitable_settings(cells: Cells | LazyCells, study: Study) -> None:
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
