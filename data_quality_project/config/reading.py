"""The study-file settings that say how a table is read."""

from collections.abc import Iterable
from typing import Literal, Self

from pydantic import Field, field_validator

from .settings import Names, Settings

Kind = Literal["number", "boolean", "date", "category", "text", "identifier"]
Task = Literal["binary", "multiclass", "regression", "none"]
Decimal = Literal[".", ","]

WORD_KINDS = ("category", "text", "identifier")
SQL_SOURCE = "sql"
"""The `source` that stands for `read.query`, run on the database that `read.url_env` leads to."""


class ReadOptions(Settings):
    """The `read:` section. Each setting settles something that is otherwise detected.

    They describe the source. A later file that is plainly written another way is read in its own way.
    """

    encoding: str | None = None
    delimiter: str | None = Field(None, pattern=r"^[\t !#-~]$")
    header: str | None = None
    """The name of any one column. The first row that holds it is the header."""
    sheet: str | None = None
    decimal: Decimal | dict[str, Decimal] | None = None
    day_first: bool | dict[str, bool] | None = None
    missing: dict[str, Names] | Names = Field(default_factory=list)
    """Further values that mean a gap: in every column, or by column."""
    ragged_rows: Literal["refuse", "skip", "pad"] = "refuse"
    repeated_names: Literal["refuse", "number"] = "refuse"
    query: str | None = None
    url_env: str | None = None
    """The name of the environment variable that holds the database's URL."""
    max_unpacked_mb: int | None = Field(None, gt=0)
    _known: frozenset[str] = frozenset()

    def for_later_table(self, columns: Iterable[str]) -> Self:
        """The settings for a table that follows one with these `columns`."""
        later = self.model_copy()
        later._known = frozenset(name.casefold() for name in columns)
        return later

    @property
    def is_later(self) -> bool:
        return bool(self._known)

    def known_names(self, row: Iterable[str]) -> int:
        """How many of a row's cells name a column of the first table."""
        return len(self._known.intersection(cell.strip().casefold() for cell in row))

    @field_validator("delimiter", mode="before")
    @classmethod
    def _tab_by_name(cls, delimiter: object) -> object:
        return "\t" if delimiter in ("tab", r"\t") else delimiter

    @field_validator("encoding")
    @classmethod
    def _encoding_is_known(cls, encoding: str | None) -> str | None:
        try:
            "a".encode(encoding or "utf-8")
        except LookupError:
            raise ValueError(f"{encoding!r} is not an encoding. Try utf-8, cp1252 or utf-16.") from None
        return encoding

    @field_validator("url_env")
    @classmethod
    def _url_env_is_a_name(cls, name: str | None) -> str | None:
        if name is not None and not name.isidentifier():
            raise ValueError("give the name of an environment variable, not the URL itself.")
        return name
