"""A study's tables, read and typed: what the `raw` asset holds."""

from collections.abc import Collection
from dataclasses import dataclass

from ..errors import InputError, suggestion
from ..study import Study
from .reading import Cells, Source, read_cells
from .schema import Schema, Table


@dataclass(frozen=True)
class Raw:
    study: Study
    """Bound to the table's columns."""
    schema: Schema
    table: Table
    given_test: Table | None


def read_raw(study: Study, source: Source | None = None, test: Source | None = None) -> Raw:
    """`source` and `test` stand in for the study's own. The schema never depends on the test table."""
    cells = read_cells(study.source if source is None else source, study.read, study.folder)
    _require_named_sheet(cells, study.read.sheet)
    study = study.bound_to(list(cells.frame))
    schema, table = Schema.learn_and_apply(cells.frame, study, cells.declared)
    test = study.test if test is None else test
    given = None
    if test is not None:
        try:
            test_cells = read_cells(test, study.read, study.folder)
            given = typed(test_cells, schema, optional={*study.ignore, *study.unavailable})
        except InputError as error:
            raise InputError(f"test: {error}") from None
    return Raw(study, schema, _with_how(table, cells), given)


def typed(cells: Cells, schema: Schema, optional: Collection[str] | None = None) -> Table:
    """A later table, read with the first one's schema."""
    return _with_how(schema.apply(cells.frame, optional or (), cells.declared), cells)


def _with_how(table: Table, cells: Cells) -> Table:
    return Table(table.frame, table.notes.model_copy(update={"how": cells.how | table.notes.how}))


def _require_named_sheet(cells: Cells, wanted: str | None) -> None:
    """A later workbook may call its only sheet anything, but the source must have the one that is named."""
    found = cells.how.get("sheet")
    if (
        wanted
        and found
        and "files" not in cells.how
        and found.strip().casefold() != wanted.strip().casefold()
    ):
        raise InputError(f"read.sheet: the workbook has no sheet {wanted!r}.{suggestion(wanted, [found])}")
