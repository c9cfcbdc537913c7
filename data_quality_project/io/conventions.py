"""Settling `1,234` and `01/02/2024`: by a setting, by the bulk of the column, or by the rest of its table.

A convention is a boolean: true for a decimal comma, or for the day first.
"""

from collections.abc import Collection, Iterable, Mapping
from typing import Self

from pydantic import BaseModel, Field

from ..config.errors import InputError
from ..config.reading import Kind, ReadOptions
from .column import Column
from .values.column import Values
from .values.dates import may_lead_with_the_year
from .values.two_ways import Evidence

_SETTINGS = {"number": "decimal", "date": "day_first"}
_DOUBTS = {
    "date": "may have the day or the month first. Set `read: {day_first: true}` or `false`",
    "number": "may have a decimal mark or a thousands separator. Set `read: {decimal: ','}` or `'.'`",
}


class Conventions(BaseModel):
    """How a table spells numbers and dates; None where that is not known."""

    decimal_comma: bool | None = None
    day_first: bool | None = None
    semicolons: bool | None = None
    """Where cells are delimited by semicolons, a decimal comma is as likely as a point."""
    by_column: dict[str, bool] = Field({}, exclude=True)
    """Settings that are given for single columns, by casefolded name."""
    has_points: bool = Field(False, exclude=True)
    """Whether columns that are numbers by now were written with a decimal point."""
    hides_percent: bool = Field(False, exclude=True)
    """Whether it is a workbook whose percent cells cannot be told from other numbers."""

    @classmethod
    def declared(cls, options: ReadOptions, how: Mapping[str, str]) -> Self:
        """`how` tells how the table was read."""
        decimal, day_first = options.decimal, options.day_first
        by_column = {name: mark == "," for name, mark in decimal.items()} if isinstance(decimal, dict) else {}
        by_column |= day_first if isinstance(day_first, dict) else {}
        return cls(
            decimal_comma=decimal == "," if isinstance(decimal, str) else None,
            day_first=day_first if isinstance(day_first, bool) else None,
            semicolons=";" in how["delimiter"] if "delimiter" in how else None,
            by_column={name.strip().casefold(): way for name, way in by_column.items()},
            hides_percent="percent formats" in how,
        )

    def of(self, name: str, kind: Kind) -> bool | None:
        return self.by_column.get(name.casefold(), self.day_first if kind == "date" else self.decimal_comma)


def settled(
    values: Mapping[str, Values],
    columns: Mapping[str, Column],
    declared: Conventions,
    unused: Collection[str],
) -> tuple[dict[str, Column], Conventions]:
    """A source's columns with their conventions, and those of the table. Refuses a column left in doubt."""
    evidence = _evidence(values, columns)
    shown = {
        kind: _unanimous(found.shows for name, found in evidence.items() if columns[name].kind == kind)
        for kind in _SETTINGS
    }
    if declared.has_points:
        shown["number"] = None if shown["number"] else False
    ways = {}
    for name, column in columns.items():
        if column.kind not in _SETTINGS:
            continue
        setting, found = declared.of(name, column.kind), evidence.get(name)
        if found is None:
            ways[name] = first_known(setting, shown[column.kind])
        elif setting is not None:
            ways[name] = _by_setting(name, column.kind, found, setting, name not in unused)
        else:
            ways[name] = _by_evidence(column, found, shown[column.kind], declared)
            if name not in unused:
                _require_settled(name, column.kind, found, ways[name])
                _require_year_last(name, column.kind, found)
    table = Conventions(
        decimal_comma=first_known(declared.decimal_comma, shown["number"]),
        day_first=first_known(declared.day_first, shown["date"]),
        semicolons=declared.semicolons,
    )
    is_set = {name for name in ways if declared.of(name, columns[name].kind) is not None}
    return _with_ways(columns, ways, is_set), table


def settled_later(
    values: Mapping[str, Values],
    columns: Mapping[str, Column],
    first: Conventions,
    declared: Conventions,
    unused: Collection[str],
) -> dict[str, Column]:
    """The columns for a later table: as they were for the `first`, unless it plainly has another dialect."""
    evidence = _evidence(values, columns)
    redelimited = declared.semicolons is not None and declared.semicolons != bool(first.semicolons)
    is_set = {
        n for n in evidence if columns[n].notation.is_set or declared.of(n, columns[n].kind) is not None
    }
    expected, own = {}, {}
    for name, found in evidence.items():
        in_doubt = redelimited and columns[name].kind == "number"
        expected[name] = _expected(name, columns[name], first, declared, in_doubt)
        own[name] = found.shows if in_doubt or expected[name] is None else found.plainly
        if name in is_set and found.repeatedly is None and found.ways.doubtful.any():
            own[name] = None  # A setting gives way only to more than a few cells.
    dialects = {}
    for kind in _SETTINGS:
        names = [name for name in evidence if columns[name].kind == kind]
        if any(own[name] not in (None, expected[name]) for name in names):
            dialects[kind] = _unanimous(own[name] for name in names)
    ways = {}
    for name, found in evidence.items():
        dialect = dialects.get(columns[name].kind)
        if dialect is not None and found.supports(not dialect):
            dialect = None
        ways[name] = way = first_known(own[name], found.unopposed, dialect, expected[name], found.repeatedly)
        contested = found.shows not in (None, way) and name not in is_set
        if name not in unused:
            _require_settled(name, columns[name].kind, found, None if contested else way)
    return _with_ways(columns, ways)


def first_known(*answers: bool | None) -> bool | None:
    return next((answer for answer in answers if answer is not None), None)


def _unanimous(answers: Iterable[bool | None]) -> bool | None:
    given = set(answers) - {None}
    return given.pop() if len(given) == 1 else None


def _evidence(values: Mapping[str, Values], columns: Mapping[str, Column]) -> dict[str, Evidence]:
    return {
        name: values[name].date_evidence if column.kind == "date" else values[name].number_evidence
        for name, column in columns.items()
        if column.kind in _SETTINGS and values[name].is_text
    }


def _by_setting(name: str, kind: Kind, found: Evidence, setting: bool, needed: bool) -> bool:
    """A setting decides every cell that has two readings. A column with none has nothing for it to decide."""
    if first_known(found.plainly, found.unopposed) in (None, setting):
        return setting
    if not found.ways.doubtful.any():
        return not setting
    if needed and found.share(not setting) > 1 / 2:
        key, example = _SETTINGS[kind], found.example(found.ways.only(not setting))
        raise InputError(
            f"Most of the column {name!r} contradicts `read.{key}`, as {example!r} does. Correct the "
            f"setting, or give it by column: `read: {{{key}: {{{name}: ...}}}}`."
        )
    return setting


def _by_evidence(column: Column, found: Evidence, table: bool | None, declared: Conventions) -> bool | None:
    if found.tied:
        return None
    way = first_known(found.shows, found.unopposed, column.notation.dotted or None, table)
    if way is None and found.ways.doubtful.any():
        return False if column.kind == "number" and not declared.semicolons else found.repeatedly
    return way


def _expected(
    name: str, column: Column, first: Conventions, declared: Conventions, in_doubt: bool
) -> bool | None:
    """A change of delimiter puts the decimal mark `in_doubt`, unless it now suits the delimiter."""
    learned = first_known(column.notation.other_way, first.of(name, column.kind))
    if column.kind == "number" and learned is None and not declared.semicolons:
        learned = False
    if in_doubt and learned != declared.semicolons and not column.notation.is_set:
        learned = None
    return first_known(declared.of(name, column.kind), learned)


def _require_settled(name: str, kind: Kind, found: Evidence, way: bool | None) -> None:
    if way is None and found.in_doubt:
        example = found.example(found.ways.doubtful)
        raise InputError(f"The column {name!r} is ambiguous: {example!r} {_DOUBTS[kind]}.")


def _require_year_last(name: str, kind: Kind, found: Evidence) -> None:
    if kind == "date" and len(found.texts) and may_lead_with_the_year(found.texts):
        example = found.example(found.ways.readable)
        raise InputError(
            f"The column {name!r} is ambiguous: {example!r} may have the year first. If it does, save it "
            "with four-digit years. If not, set `read: {day_first: true}` or `false`."
        )


def _with_ways(
    columns: Mapping[str, Column], ways: Mapping[str, bool | None], is_set: Collection[str] = ()
) -> dict[str, Column]:
    def with_way(name: str) -> Column:
        notation = columns[name].notation.model_copy(
            update={"other_way": ways[name], "is_set": name in is_set}
        )
        return columns[name].model_copy(update={"notation": notation})

    return {name: with_way(name) if name in ways else column for name, column in columns.items()}
