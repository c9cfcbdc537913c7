"""What a fitted check is given."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..data.splitting.sides import Split
from .quiet import quietly
from .rows import TrainingRows
from .step import FittedStep

if TYPE_CHECKING:  # An audit lists the fitted checks too, and should not wait for scikit-learn.
    from .chain import Fitting


@dataclass(frozen=True, eq=False)
class Fitted:
    split: Split
    fitting: "Fitting"
    """Fitted through the model."""
    fold_selections: list[list[str]] = field(default_factory=list)
    """The columns that the selector kept in each fold of cross-validation."""

    def part(self, step: str) -> FittedStep:
        return next(part for part in self.fitting.parts if part.step == step)

    def rows_before(self, step: str) -> TrainingRows:
        """The training rows as `step` received them."""
        rows, parts = TrainingRows.of(self.fitting.train), self.fitting.parts
        with quietly(rows.X.size):
            for part in parts[: parts.index(self.part(step))]:
                rows = part.estimator.treat(rows)
        return rows

    def sources(self, names: list[str], step: str) -> list[str]:
        """The table's columns behind some of the columns that `step` gives."""
        parts = self.fitting.parts
        for part in reversed(parts[: parts.index(self.part(step)) + 1]):
            names = list(dict.fromkeys(source for name in names for source in part.columns[name]))
        return names
