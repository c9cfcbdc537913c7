"""Settling `1,234` and `01/02/2024`: by the column, by the rest of its table, or by a setting."""

from collections.abc import Iterable
from typing import Self

from pydantic import BaseModel

from .options import ReadOptions


class Conventions(BaseModel):
    """How a table spells numbers and dates; None where that is not known."""

    decimal_comma: bool | None = None
    day_first: bool | None = None
    semicolons: bool = False
    """Where cells are delimited by semicolons, a decimal comma is as likely as a point."""

    @classmethod
    def declared(cls, options: ReadOptions, delimiter: str = "") -> Self:
        comma = None if options.decimal is None else options.decimal == ","
        return cls(decimal_comma=comma, day_first=options.day_first, semicolons=";" in delimiter)

    def following(self, first: "Conventions") -> "Conventions":
        """A later table's: as the first table's, but a change of delimiter puts the decimal mark in doubt."""
        comma = first_known(self.decimal_comma, first.decimal_comma)
        if self.semicolons != first.semicolons:
            comma = first_known(self.decimal_comma, first.decimal_comma or None) if self.semicolons else None
        day_first = first_known(self.day_first, first.day_first)
        return Conventions(decimal_comma=comma, day_first=day_first, semicolons=self.semicolons)


def first_known(*answers: bool | None) -> bool | None:
    return next((answer for answer in answers if answer is not None), None)


def unanimous(answers: Iterable[bool | None]) -> bool | None:
    given = set(answers) - {None}
    return given.pop() if len(given) == 1 else None
