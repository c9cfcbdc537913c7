"""A study's tables, read and typed: what the `raw` asset holds."""

from collections.abc import Collection
from dataclasses import dataclass

from .. import progress
from ..cluster.partitioned import Partitioned
from ..cluster.workers import Cluster
from ..errors import InputError, suggestion
from ..study import Study
from ..workspace import Workspace
from .loading import learn_and_load, load, typing_of
from .reading import Cells, Pieces, Source, open_cells
from .schema import Notes, Schema, Table


@dataclass(frozen=True)
class Raw:
    study: Study
    """Bound to the table's columns."""
    schema: Schema
    table: Table
    given_test: Table | None


def read_raw(
    study: Study, source: Source | None = None, test: Source | None = None, workspace: Workspace | None = None
) -> Raw:
    """`source` and `test` stand in for the study's own. The schema never depends on the test table."""
    cluster = (workspace or Workspace.at()).cluster(study)
    cluster.require_reachable()
    with progress.doing("reading"):
        cells = open_cells(study.source if source is None else source, study.read, study.folder, cluster)
        _require_named_sheet(cells.how, study.read.sheet)
        study = study.bound_to(cells.columns)
        if isinstance(cells, Pieces):
            schema, table = learn_and_load(cells, study)
        else:
            schema, table = Schema.learn_and_apply(cells.frame, study, cells.declared)
        _require_declared_kinds(table.notes, study)
        test = study.test if test is None else test
        given = None if test is None else _given_test(test, study, schema, cluster)
        table = _with_how(table, cells)
        if cluster.address:
            table, given = in_parts(table, cluster), given and in_parts(given, cluster)
        return Raw(study, schema, table, given)


def typed(cells: Cells | Pieces, schema: Schema, optional: Collection[str]) -> Table:
    """A later table, read with the first one's schema."""
    if isinstance(cells, Pieces):
        return _with_how(load(cells, schema, typing_of(cells, schema, optional)), cells)
    return _with_how(schema.apply(cells.frame, optional, cells.declared), cells)


def in_parts(table: Table, cluster: Cluster) -> Table:
    """A table that was read in this process goes to the workers too."""
    frame = table.frame
    return table if isinstance(frame, Partitioned) else Table(Partitioned.of(frame, cluster), table.notes)


def _given_test(test: Source, study: Study, schema: Schema, cluster: Cluster) -> Table:
    try:
        cells = open_cells(test, study.read, study.folder, cluster)
        return typed(cells, schema, {*study.ignore, *study.unavailable})
    except InputError as error:
        raise InputError(f"test: {error}") from None


def _with_how(table: Table, cells: Cells | Pieces) -> Table:
    return Table(table.frame, table.notes.model_copy(update={"how": cells.how | table.notes.how}))


def _require_declared_kinds(notes: Notes, study: Study) -> None:
    for name, kind in study.kinds.items():
        if name in notes.unreadable and notes.missing[name] == notes.rows:
            raise InputError(f"kinds: no cell of {name!r} can be read as a {kind}.")


def _require_named_sheet(how: dict[str, str], wanted: str | None) -> None:
    """A later workbook may call its only sheet anything, but the source must have the one that is named."""
    found = how.get("sheet")
    if wanted and found and "files" not in how and found.strip().casefold() != wanted.strip().casefold():
        raise InputError(f"read.sheet: the workbook has no sheet {wanted!r}.{suggestion(wanted, [found])}")
