"""A study's tables, read and typed: what the `raw` asset holds."""

from dataclasses import dataclass

from ..errors import InputError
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
    study = study.bound_to(list(cells.frame))
    schema = Schema.learn(cells.frame, study)
    test = study.test if test is None else test
    given = None
    if test is not None:
        try:
            test_cells = read_cells(test, study.read, study.folder)
            given = typed(test_cells, schema, optional={*study.ignore, *study.unavailable})
        except InputError as error:
            raise InputError(f"test: {error}") from None
    return Raw(study, schema, typed(cells, schema), given)


def typed(cells: Cells, schema: Schema, optional: set[str] | None = None) -> Table:
    table = schema.apply(cells.frame, optional or ())
    return Table(table.frame, table.notes.model_copy(update={"how": cells.how}))
