"""Small tables of text: sample rows, copies side by side, and a check's measurements."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ..checks.finding import Finding
from ..data.splitting.sides import Split
from ..io.schema import Schema
from .text import figure, one_line

SHOWN_COLUMNS = 12
SHOWN_RECORDS = 40
CELL_WIDTH = 80
SHORT_CELL = 22
"""A cell up to this long, such as any number or date, is never broken across lines."""
_HEADINGS = {
    "flattery": "optimism",
    "tukey": "values outside the usual range",
    "tukey_of_target": "values of the target outside the usual range",
}
"""JSON keys that must stay as they were released, and the usual word for each."""


@dataclass(frozen=True)
class Grid:
    title: str
    header: list[str]
    rows: list[list[str]]
    marked: set[tuple[int, int]] = field(default_factory=set)
    """The cells to highlight, by row and column."""
    band: int = 1
    """How many rows belong together."""
    note: str = ""
    """How to read it."""

    @property
    def letters(self) -> int:
        """About how many characters wide it is if only headings and long cells wrap."""
        unbroken = (
            [*re.split("[_ ]", name), *cells] for name, *cells in zip(self.header, *self.rows, strict=True)
        )
        return sum(2 + max(min(len(text), SHORT_CELL) for text in column) for column in unbroken)


def offending_rows(split: Split, finding: Finding, most: int, width: int) -> Grid | None:
    """The first offending rows of each side, the columns at fault first."""
    train, test = finding.offending.get("train", []), finding.offending.get("test", [])
    from_test = min(len(test), max(most // 2, most - len(train)))
    rows = [("train", row) for row in train[: most - from_test]] + [("test", row) for row in test[:from_test]]
    if not rows:
        return None
    names = leading_columns(split, finding.columns, width)
    at_fault = [at + 2 for at, name in enumerate(names) if name in finding.columns]
    title = f"{len(rows)} of {finding.rows:,} rows" if len(rows) < finding.rows else "The rows"
    marked = {(row, column) for row in range(len(rows)) for column in at_fault}
    return Grid(title, ["side", "row", *names], source_rows(split, rows, names), marked)


def copied_pairs(split: Split, across: bool, most: int = 3) -> Grid | None:
    """Rows above their copies, differing cells marked. `across` asks for pairs that span the split."""
    record, start = split.copies.record, len(split.train)
    first = np.empty(record.max() + 1, np.intp)
    first[record[::-1]] = np.arange(len(record))[::-1]  # The earliest row of a record is written last.
    original, at = first[record], np.arange(len(record))
    copies = np.flatnonzero((original != at) & (((original < start) & (at >= start)) == across))
    if not len(copies):
        return None
    labels = np.r_[split.train.frame.index, split.test.frame.index]
    shown = [place for copy in copies[:most] for place in (original[copy], copy)]
    rows = [("train" if place < start else "test", labels[place]) for place in shown]
    names = leading_columns(split)
    cells = source_rows(split, rows, names)
    marked = {
        (row - above, column)
        for row in range(1, len(cells), 2)
        for column in range(2, len(cells[row]))
        for above in (0, 1)
        if cells[row][column] != cells[row - 1][column]
    }
    title = f"Copies side by side: {len(rows) // 2} of {len(copies):,} pairs"
    return Grid(title, ["side", "row", *names], cells, marked, band=2)


def leading_columns(split: Split, first: Iterable[str] = (), most: int = SHOWN_COLUMNS) -> list[str]:
    known = split.schema.columns
    names = [*list(first)[: most - 2], split.schema.target, split.study.id, *known]
    return [name for name in dict.fromkeys(names) if name is not None and name in known][:most]


def source_rows(split: Split, rows: Sequence[tuple[str, int]], names: list[str]) -> list[list[str]]:
    """For each side and position in the source: those two, then the cells of `names`."""
    cells = {}
    for name, side in (("train", split.train), ("test", split.test)):
        wanted = side.frame.index.isin([row for of, row in rows if of == name])
        cells[name] = written(side.fetch(wanted.nonzero()[0], names), split.schema)
    return [["batch" if split.method == "batch" else side, str(row), *cells[side][row]] for side, row in rows]


def written(frame: pd.DataFrame, schema: Schema) -> dict[int, list[str]]:
    """Typed rows as text, by their position in the source."""
    kinds = [schema.kind(name) for name in frame]
    return {row: list(map(cell, values, kinds, strict=True)) for row, *values in frame.itertuples(name=None)}


def cell(value: Any, kind: str) -> str:
    """A typed cell as text; a missing value is empty."""
    if pd.isna(value):
        return ""
    if kind == "boolean":
        return "true" if value else "false"
    if kind == "date":
        return str(value).removesuffix(" 00:00:00")
    return f"{value:.12g}" if kind == "number" else one_line(value, CELL_WIDTH)


def records(title: str, rows: Sequence[Mapping[str, Any]], most: int = SHOWN_RECORDS) -> Grid:
    keys = list(dict.fromkeys(key for row in rows[:most] for key in row))
    cut = f" (first {most} of {len(rows):,})" if len(rows) > most else ""
    body = [[measured(row.get(key)) for key in keys] for row in rows[:most]]
    return Grid(title + cut, list(map(_heading, keys)), body)


def from_json(title: str, value: Any) -> list[Grid]:
    """Any JSON value as tables: one for each list of dicts, and one for all the rest."""
    if _is_records(value):
        return [records(title, value)]
    entries = value if isinstance(value, Mapping) else {title: value}
    tables = [records(_heading(key), v) for key, v in entries.items() if _is_records(v)]
    rest = [{"name": k, "value": v} for k, v in entries.items() if not _is_records(v) and measured(v)]
    return [records(title, rest), *tables] if rest else tables


def measured(value: Any) -> str:
    """A JSON value as the text of one cell."""
    if isinstance(value, Mapping):
        value = [f"{key}: {measured(item)}" for key, item in list(value.items())[: SHOWN_RECORDS + 1]]
    if isinstance(value, list | tuple):
        more = ", …" if len(value) > SHOWN_RECORDS else ""
        return one_line(", ".join(map(measured, value[:SHOWN_RECORDS])) + more, 5 * CELL_WIDTH)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    return figure(value) if value is None or isinstance(value, float) else one_line(value, 3 * CELL_WIDTH)


def _heading(key: Any) -> str:
    return _HEADINGS.get(key, str(key).replace("_", " "))


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, Mapping) for item in value)
