"""The study-file settings that say how a table is read."""

from typing import Literal

from ..settings import Settings

Kind = Literal["number", "boolean", "date", "category", "text", "identifier"]
Task = Literal["binary", "multiclass", "regression"]


class ReadOptions(Settings):
    """The `read:` section. Each setting settles something that is otherwise detected."""
