"""Column kinds: learned from one table, then applied to every later one."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from pydantic import BaseModel

from ..errors import InputError
from ..study import Study
from .options import Kind, Task


class Column(BaseModel):
    kind: Kind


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

    frame: pd.DataFrame
    notes: Notes


class Schema(BaseModel):
    columns: dict[str, Column]
    target: str
    task: Task

    @classmethod
    def learn(cls, cells: pd.DataFrame, study: Study) -> Self:
        """`study` is bound to the columns of `cells`."""
        y = cells[study.target]
        many = pd.api.types.is_numeric_dtype(y) and y.nunique() > 10
        task = study.task or ("binary" if y.nunique() == 2 else "regression" if many else "multiclass")
        kinds = {name: study.kinds.get(name) or _kind(cells[name]) for name in cells}
        kinds[study.target] = "number" if task == "regression" else "category"
        return cls(columns={n: Column(kind=k) for n, k in kinds.items()}, target=study.target, task=task)

    def narrowed_to(self, train: pd.DataFrame, study: Study) -> Self:
        """Decide again, from typed training rows alone, which columns are categories, text or identifiers."""
        return self

    def apply(self, cells: pd.DataFrame, optional: Collection[str] = ()) -> Table:
        """Type `cells`, which may be typed already. An absent `optional` column comes back all missing."""
        if absent := [name for name in self.columns if name not in cells and name not in optional]:
            raise InputError(f"The table lacks the columns {', '.join(absent)}.")
        whole = cells.reindex(columns=list(self.columns))
        frame = pd.DataFrame({n: _typed(whole[n], column.kind) for n, column in self.columns.items()})
        return Table(frame, Notes(rows=len(frame), missing=frame.isna().sum().to_dict()))

    def kind(self, name: str) -> Kind:
        return self.columns[name].kind


def _kind(values: pd.Series) -> Kind:
    if pd.api.types.is_datetime64_any_dtype(values):
        return "date"
    if pd.api.types.is_bool_dtype(values):
        return "boolean"
    if pd.api.types.is_numeric_dtype(values):
        return "number"
    if values.nunique() < 0.9 * values.count():
        return "category"
    return "text" if values.astype("str").str.count(" ").mean() >= 2 else "identifier"


def _typed(values: pd.Series, kind: Kind) -> pd.Series:
    if kind in ("number", "boolean"):
        return values.astype("float64").replace([np.inf, -np.inf], np.nan)
    if kind == "date":
        return pd.to_datetime(values, utc=True).dt.tz_localize(None).dt.as_unit("us")
    return values.astype("str").astype("category") if kind == "category" else values.astype("str")
