"""One expectation and its verdict, as plain values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

COLUMN_ARGUMENTS = ("column", "column_A", "column_B", "column_list", "column_set")
REMARKS = ("description", "notes", "meta", "severity")
"""Arguments that change no verdict, which messages leave out."""
LONGEST_ARGUMENT = 60
"""In characters, so that a long set of values does not fill a message."""


class Trait(Enum):
    """What must be known of an expectation to apply it. `traits` gives each class its own."""

    NEEDS_DATABASE = auto()
    ON_ROW_COUNT = auto()
    ON_HEADER = auto()
    ON_TYPE = auto()
    ON_TEXT = auto()
    ON_NUMBERS = auto()
    ON_MISSING = auto()
    BOUNDS_ARE_VALUES = auto()
    """`min_value` and `max_value` are values of the column, as opposed to counts or shares."""
    DEPENDS_ON_SIZE = auto()
    """What holds for the source need not hold for a smaller table."""
    JUDGES_ONE_ROW = auto()
    """It means something for a single row, which a mean does not."""
    ROW_BY_ROW = auto()
    """No row's verdict depends on another row, so a table can be judged in parts."""


@dataclass(frozen=True)
class Rule:
    type: str
    arguments: Mapping[str, Any]
    only: str | None = None
    """`source` or `batches`, if it judges nothing else."""

    @property
    def columns(self) -> list[str]:
        named = (self.arguments[key] for key in COLUMN_ARGUMENTS if key in self.arguments)
        return list(
            dict.fromkeys(n for names in named for n in (names if isinstance(names, list) else [names]))
        )

    def has(self, trait: Trait) -> bool:
        from .traits import traits_of

        return trait in traits_of(self.type)

    @property
    def concerns_table(self) -> bool:
        return self.has(Trait.ON_ROW_COUNT) or self.has(Trait.ON_HEADER)

    def __str__(self) -> str:
        hidden = REMARKS if self.concerns_table else (*COLUMN_ARGUMENTS, *REMARKS)
        terms = [
            f"{key} {_shortened(str(value))}" for key, value in self.arguments.items() if key not in hidden
        ]
        return f"{self.type} ({', '.join(terms)})" if terms else self.type


def _shortened(text: str) -> str:
    return f"{text[:LONGEST_ARGUMENT]}..." if len(text) > LONGEST_ARGUMENT else text


@dataclass(frozen=True)
class Verdict:
    held: bool
    rows: Sequence[int] = ()
    """The offending rows, by their label in the frame that was judged."""
    observed: Any = None
    error: str | None = None
    """Why the rule could not be applied."""
    judged: int = 0
    """For a rule on each row, how many rows it concerned."""
