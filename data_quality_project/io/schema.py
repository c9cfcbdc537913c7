"""Column kinds: learned from one table, then applied to every later one."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from pydantic import BaseModel, Field

from ..config.errors import InputError
from ..config.reading import Kind, Task
from ..config.study import Study
from .column import Column
from .conventions import Conventions, settled, settled_later
from .frames import Frame
from .learning import learn
from .remarks import remarks_on
from .sources.cells import SAVED_INDEX
from .typed import typed_column
from .values.column import Values
from .values.units import PERCENT

__all__ = ["Column", "Notes", "Schema", "Table"]

MANY_COLUMNS = 100
"""A wider frame is copied into one block a type, since pandas is slow with many blocks."""
_DTYPES = {
    "number": "float64",
    "boolean": "float64",
    "date": "datetime64[us]",
    "category": "category",
    "text": "str",
    "identifier": "str",
}


class Notes(BaseModel):
    """What reading and typing one table found."""

    rows: int
    how: dict[str, str] = {}
    missing: dict[str, int] = {}
    """Missing values in each column, once typed."""
    unreadable: dict[str, dict[int, str]] = {}
    """Cells that do not fit their column's kind and count as missing: column, row position, text."""
    infinite: dict[str, int] = {}
    extra: list[str] = []
    """Columns that the schema does not know, and that were left out."""
    remarks: dict[str, list[str]] = Field({}, exclude=True)
    """For each column of a later table, how it was read unlike in training."""

    @classmethod
    def summed(cls, parts: list[Self]) -> Self:
        """The notes of a table, from those of its parts."""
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

    def sentences(self, names: Collection[str]) -> Iterator[str]:
        """What a user should know of how these columns of a later table were read."""
        for name in names:
            if cells := self.unreadable.get(name):
                yield (
                    f"{name}: {len(cells):,} cells could not be read as in training, "
                    f"such as {next(iter(cells.values()))!r}, and count as missing."
                )
            yield from self.remarks.get(name, ())


class Table(NamedTuple):
    """A typed frame, indexed by row position in its source.

    number, boolean: float64 with NaN. date: datetime64[us], in UTC if it had a zone.
    category, and the target of a classification: Categorical of str. text, identifier: str.
    """

    frame: Frame
    notes: Notes


class Schema(BaseModel):
    columns: dict[str, Column]
    target: str
    """Empty, and the task is `none`, in a table that has nothing to predict."""
    task: Task
    conventions: Conventions = Conventions()

    @classmethod
    def learned(
        cls, values: Mapping[str, Values], study: Study, declared: Conventions, share: float = 1
    ) -> Self:
        """`study` is bound to the columns, and the `values` are this `share` of their table's rows."""
        columns, task = learn(values, study, share)
        unused = {*study.ignore, *study.unavailable} - {study.time}
        columns, conventions = settled(values, columns, declared, unused)
        return cls(columns=columns, target=study.target, task=task, conventions=conventions)

    def apply(
        self, cells: pd.DataFrame, optional: Collection[str] = (), declared: Conventions | None = None
    ) -> Table:
        """Type a later table: a file that has `declared` conventions, or else a user's DataFrame.

        An absent `optional` column comes back all missing.
        """
        values = self.values_in(cells, optional)
        adapted = self.adapted(values, optional, declared or Conventions())
        table = adapted.typed(values, list(cells))
        for name, column in self.columns.items():
            if said := list(
                remarks_on(values[name], column, adapted.columns[name], from_pandas=not declared)
            ):
                table.notes.remarks[name] = said
        return table

    def read(self, cells: pd.DataFrame, optional: Collection[str] = ()) -> Table:
        """Type any rows of the table that this schema was learned from, or `adapted` to."""
        return self.typed(self.values_in(cells, optional), list(cells))

    def adapted(self, values: Mapping[str, Values], optional: Collection[str], declared: Conventions) -> Self:
        """The schema for a later table, which may have another dialect."""
        for name, column in self.columns.items():
            hidden = declared.hides_percent and column.notation.unit == PERCENT
            if hidden and name not in optional and not values[name].is_text:
                raise InputError(
                    f"The column {name!r} holds percentages, and in this format 12% cannot be told "
                    "from 0.12. Save the workbook as .xlsx."
                )
        columns = settled_later(values, self.columns, self.conventions, declared, optional)
        return self.model_copy(update={"columns": columns})

    def values_in(self, cells: Mapping[str, pd.Series], optional: Collection[str]) -> dict[str, Values]:
        spelled = self._spellings(list(cells))
        if absent := [name for name in self.columns if name not in spelled and name not in optional]:
            noun = "column" if len(absent) == 1 else "columns"
            raise InputError(f"The table lacks the {noun} {', '.join(map(repr, absent))}.")
        blank = pd.Series(np.nan, cells[next(iter(cells))].index)
        return {
            name: Values(
                name,
                cells[spelled[name]] if name in spelled else blank,
                column.missing,
                notation=column.notation,
            )
            for name, column in self.columns.items()
        }

    def typed(self, values: Mapping[str, Values], header: list[str]) -> Table:
        """`header` names every column that the table has."""
        typed = {name: typed_column(values[name], column) for name, column in self.columns.items()}
        index = values[next(iter(typed))].cells.index
        arrays = {name: _shared(column.values, values[name].cells) for name, column in typed.items()}
        used = set(self._spellings(header).values())
        extra = [name for name in header if name not in used]
        saved = [name for name in extra if str(name).startswith(SAVED_INDEX)]
        notes = Notes(
            rows=len(index),
            how={"saved index left out": ", ".join(saved)} if saved else {},
            missing={name: column.missing for name, column in typed.items()},
            unreadable={name: column.unreadable for name, column in typed.items() if column.unreadable},
            infinite={name: column.infinite for name, column in typed.items() if column.infinite},
            extra=[name for name in extra if name not in saved],
        )
        return Table(pd.DataFrame(arrays, index, copy=len(arrays) > MANY_COLUMNS), notes)

    @property
    def dtypes(self) -> dict[str, str]:
        return {name: _DTYPES[column.kind] for name, column in self.columns.items()}

    def only(self, names: Collection[str]) -> Self:
        return self.model_copy(update={"columns": {name: self.columns[name] for name in names}})

    def as_classes(self, labels: Any) -> np.ndarray:
        """`labels`, with the spellings of a class merged as they are in the target."""
        cells = pd.DataFrame({self.target: np.asarray(labels)})
        return self.only([self.target]).apply(cells).frame[self.target].to_numpy(object)

    def kind(self, name: str) -> Kind:
        return self.columns[name].kind

    def _spellings(self, names: list[str]) -> dict[str, str]:
        """What a table calls each of our columns: the same, or the one name that differs only in case."""
        alike: dict[str, list[str]] = {}
        for name in names:
            if name not in self.columns:
                alike.setdefault(str(name).strip().casefold(), []).append(name)
        spelled = {name: name for name in names if name in self.columns}
        for name in self.columns:
            if name not in spelled and len(alike.get(name.casefold(), [])) == 1:
                spelled[name] = alike.pop(name.casefold())[0]
        return spelled


def _shared(array: Any, cells: pd.Series) -> Any:
    """An untouched column is passed on as its Series, so that pandas copies it before any write."""
    if not isinstance(array, np.ndarray) or array.flags.writeable:
        return array
    return cells if cells.dtype == array.dtype else array.copy()
