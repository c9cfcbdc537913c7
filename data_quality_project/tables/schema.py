"""Column kinds: learned from one table, then applied to every later one."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from pydantic import BaseModel

from ..cluster.frames import Frame
from ..errors import InputError
from ..study import Study
from .conventions import Conventions
from .kinds import word_kind
from .learning import declared_kind, learn
from .options import WORD_KINDS, Kind, Task
from .sources.cells import SAVED_INDEX
from .survey import surveyed
from .typed import Column, Decisions, Typist
from .values.column import Census, Values

__all__ = ["Column", "Notes", "Schema", "Table", "unused_columns"]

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
    """Gaps in each column, once typed."""
    unreadable: dict[str, dict[int, str]] = {}
    """Cells that do not fit their column's kind and count as missing: column, row position, text."""
    infinite: dict[str, int] = {}
    extra: list[str] = []
    """Columns that the schema does not know, and that were left out."""


@dataclass(frozen=True)
class Table:
    """A typed frame, indexed by row position in its source.

    number, boolean: float64 with NaN. date: datetime64[us], in UTC if it had a zone.
    category, and the target of a classification: Categorical of str. text, identifier: str.
    """

    frame: Frame
    notes: Notes


class Schema(BaseModel):
    columns: dict[str, Column]
    target: str
    task: Task
    conventions: Conventions = Conventions()

    @classmethod
    def learned(
        cls, cells: Mapping[str, pd.Series], study: Study, declared: Conventions, census: Mapping[str, Census]
    ) -> tuple[Self, Typist]:
        """`study` is bound to the columns of `cells`."""
        columns, task, typist = learn(cells, study, declared, census)
        conventions = declared.following(typist.shown)
        return cls(columns=columns, target=study.target, task=task, conventions=conventions), typist

    @classmethod
    def learn_and_apply(cls, cells: pd.DataFrame, study: Study, declared: Conventions) -> tuple[Self, Table]:
        """With each cell parsed once."""
        schema, typist = cls.learned(cells, study, declared, {})
        extra = [name for name in cells if name not in schema.columns]
        return schema, schema._typed(typist, extra, unused_columns(study))

    def narrowed_to(self, train: Frame, study: Study) -> Self:
        """Decide again, from typed training rows alone, which columns are categories, text or identifiers."""
        names = [
            name
            for name, column in self.columns.items()
            if column.kind in WORD_KINDS
            and not (column.coded or name == self.target or declared_kind(name, study))
        ]
        cells, census = surveyed(train[names])
        kinds = {name: word_kind(Values(name, cells[name], census=census.get(name))) for name in names}
        narrowed = {
            name: self.columns[name].model_copy(update={"kind": kind}) for name, kind in kinds.items()
        }
        return self.model_copy(update={"columns": self.columns | narrowed})

    def apply(
        self,
        cells: pd.DataFrame,
        optional: Collection[str] = (),
        declared: Conventions | None = None,
        decided: Decisions | None = None,
    ) -> Table:
        """Type `cells`, which may be typed already. An absent `optional` column comes back all missing."""
        typist = replace(self.typist(cells, optional, declared or Conventions()), decided=decided)
        used = set(self._spellings(list(cells)).values())
        return self._typed(typist, [name for name in cells if name not in used], optional)

    def typist(
        self, cells: Mapping[str, pd.Series], optional: Collection[str], declared: Conventions
    ) -> Typist:
        spelled = self._spellings(list(cells))
        if absent := [name for name in self.columns if name not in spelled and name not in optional]:
            raise InputError(
                f"The table lacks the column{'s' * (len(absent) > 1)} {', '.join(map(repr, absent))}."
            )
        blank = pd.Series(np.nan, cells[next(iter(cells))].index)
        values = {
            name: Values(name, cells[spelled[name]] if name in spelled else blank, column.missing)
            for name, column in self.columns.items()
        }
        kinds = {name: column.kind for name, column in self.columns.items()}
        return Typist(values, kinds, self.target, declared.following(self.conventions), is_source=False)

    @property
    def dtypes(self) -> dict[str, str]:
        return {name: _DTYPES[column.kind] for name, column in self.columns.items()}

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

    def _typed(self, typist: Typist, extra: list[str], unused: Collection[str]) -> Table:
        typed = {n: typist.typed(n, c, needed=n not in unused) for n, c in self.columns.items()}
        index = typist.values[self.target].cells.index
        arrays = {name: _shared(column.values, typist.values[name].cells) for name, column in typed.items()}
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


def unused_columns(study: Study) -> set[str]:
    """The source's columns that may be left ambiguous."""
    return {*study.ignore, *study.unavailable} - {study.time}


def _shared(array: Any, cells: pd.Series) -> Any:
    """An untouched column is passed on as its Series, so that pandas copies it before any write."""
    if not isinstance(array, np.ndarray) or array.flags.writeable:
        return array
    return cells if cells.dtype == array.dtype else array.copy()
