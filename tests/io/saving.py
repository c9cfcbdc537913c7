"""Saving a table in the ways that people do, and reading it back."""

import csv
import gzip
import io
from dataclasses import dataclass

import pandas as pd

from data_quality_project.config.study import Study
from data_quality_project.config.workspace import Workspace
from data_quality_project.distributed.engine import engine_for
from data_quality_project.io.raw import read_raw


def raw_of(source, test=None, target="y", **settings):
    study = Study.of(source="", target=target, **settings)
    return read_raw(study, source, test, engine_for(study, Workspace.at()))


def frame_of(source, **settings):
    return raw_of(source, **settings).table.frame


def column_of(cells, name="x", **settings):
    """The kind, typed values and notes of `cells` as a column beside a target."""
    raw = raw_of(pd.DataFrame({name: cells, "y": [n % 2 for n in range(len(cells))]}), **settings)
    return raw.schema.kind(name), listed(raw.table.frame[name]), raw.table.notes


def listed(column):
    return [None if pd.isna(cell) else cell for cell in column]


@dataclass(frozen=True)
class Form:
    delimiter: str = ","
    decimal: str = "."
    thousands: str = ""
    money: str = "{}"
    dates: str = "%Y-%m-%d %H:%M:%S"
    truths: tuple = ("False", "True")
    missing: str = ""
    padding: str = ""
    quoting: int = csv.QUOTE_MINIMAL
    line_end: str = "\n"
    encoding: str = "utf-8"
    title: tuple = ()
    empty_rows: bool = False
    trailing: bool = False
    index: bool = False
    packed: bool = False

    def rows(self, table, native=()):
        """A typed table as rows of text. Columns of the `native` kinds keep their Python values."""
        frame, kinds = table
        columns = [[self._cell(cell, kinds[name], native) for cell in frame[name]] for name in frame]
        rows = [
            [f"{self.padding}{name}{self.padding}" for name in frame],
            *map(list, zip(*columns, strict=True)),
        ]
        if self.index:
            rows = [[str(n - 1) if n else "", *row] for n, row in enumerate(rows)]
        if self.trailing:
            rows = [[*row, ""] for row in rows]
        if self.empty_rows:
            rows = [*rows[:2], [], [""] * len(rows[0]), *rows[2:], []]
        return [*map(list, self.title), *rows]

    def save(self, table, folder):
        text = io.StringIO()
        dialect = {"delimiter": self.delimiter, "lineterminator": self.line_end, "quoting": self.quoting}
        csv.writer(text, **dialect).writerows(self.rows(table))
        data = text.getvalue().encode(self.encoding)
        path = folder / ("table.csv.gz" if self.packed else "table.csv")
        path.write_bytes(gzip.compress(data) if self.packed else data)
        return path

    def _cell(self, cell, kind, native):
        if pd.isna(cell):
            return self.missing if kind in ("number", "boolean", "date") else ""
        if kind in native:
            return bool(cell) if kind == "boolean" else cell
        if kind == "number":
            marks = str.maketrans({",": self.thousands, ".": self.decimal})
            cell = self.money.format(f"{cell:,}".removesuffix(".0").translate(marks))
        elif kind == "boolean":
            cell = self.truths[int(cell)]
        elif kind == "date":
            cell = cell.strftime(self.dates)
        return f"{self.padding}{cell}{self.padding}"


def with_kinds(raw):
    return raw.table.frame, {name: column.kind for name, column in raw.schema.columns.items()}
