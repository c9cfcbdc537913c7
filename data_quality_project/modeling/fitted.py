"""What a fitted check is given."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..data.splitting.sides import Split
from .doubts import Doubts
from .rows import TrainingRows
from .step import FittedStep

if TYPE_CHECKING:  # An audit lists the fitted checks too, and should not wait for scikit-learn.
    from .chain import Fitting


@dataclass(frozen=True, eq=False)
class Fitted:
    split: Split
    fitting: Fitting
    """Fitted through the model."""
    fold_selections: list[list[str]] = field(default_factory=list)
    """The columns that the selector kept in each fold of cross-validation."""
    doubts: Doubts = field(default_factory=Doubts)

    def part(self, step: str) -> FittedStep:
        return next(part for part in self.fitting.parts if part.step == step)

    def rows_before(self, step: str) -> TrainingRows:
        """The training rows as `step` received them."""
        return self.fitting.resume(self.fitting.train, self._through(step)[:-1]).rows

    def rows_after(self, step: str) -> TrainingRows:
        return self.fitting.resume(self.fitting.train, self._through(step)).rows

    def _through(self, step: str) -> tuple[FittedStep, ...]:
        return self.fitting.parts[: self.fitting.parts.index(self.part(step)) + 1]

    def sources(self, names: list[str], step: str) -> list[str]:
        """The table's columns behind some of the columns that `step` gives."""
        for part in reversed(self._through(step)):
            names = list(dict.fromkeys(source for name in names for source in part.columns[name]))
        return names
