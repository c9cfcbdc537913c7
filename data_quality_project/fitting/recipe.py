"""The study-file settings that say what is fitted and how it is scored."""

from typing import Self

from ..settings import Rename, Settings


class Recipe(Settings):
    metric: str | None = None
    score_ceiling: float | None = None

    def renamed(self, rename: Rename) -> Self:
        """The same settings with every column name in the table's own spelling."""
        return self
