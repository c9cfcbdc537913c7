"""One expectation and its verdict, as plain values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

COLUMN_ARGUMENTS = ("column", "column_A", "column_B", "column_list", "column_set")
REMARKS = ("description", "notes", "meta", "severity")
LONGEST_ARGUMENT = 60


@dataclass(frozen=True)
class Rule:
    type: str
    arguments: Mapping[str, Any]

    @property
    def columns(self) -> list[str]:
        named = (self.arguments[key] for key in COLUMN_ARGUMENTS if key in self.arguments)
        return list(
            dict.fromkeys(n for names in named for n in (names if isinstance(names, list) else [names]))
        )

    @property
    def concerns_table(self) -> bool:
        return self.type.startswith("expect_table_") or self.type == "expect_column_to_exist"

    def __str__(self) -> str:
        hidden = REMARKS if self.concerns_table else (*COLUMN_ARGUMENTS, *REMARKS)
        terms = {key: str(value) for key, value in self.arguments.items() if key not in hidden}
        shown = [f"{k} {v[:LONGEST_ARGUMENT]}{'...' * (len(v) > LONGEST_ARGUMENT)}" for k, v in terms.items()]
        return self.type + (f" ({', '.join(shown)})" if shown else "")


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
