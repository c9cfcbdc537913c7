"""What every asset of a study has in common."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from ..checks.check import Check
from ..checks.finding import Finding

if TYPE_CHECKING:
    from .run import Run


@dataclass(frozen=True)
class Node:
    name: str
    inputs: tuple[str, ...]
    """The only assets whose values `make` can reach."""
    description: str
    checks: tuple[Check, ...] = ()

    fits: ClassVar[bool] = True
    """Whether it learns from its rows, and so may reach them only through `train`."""
    uses_recipe: ClassVar[bool] = True
    """Whether a change to the treatments or the model outdates it."""
    reusable: ClassVar[bool] = True
    """Whether its inputs and settings decide its value. If not, it is made, then known by `identity`."""

    def make(self, run: "Run", inputs: dict[str, Any]) -> Any:
        raise NotImplementedError

    def identity(self, value: Any) -> str:
        return ""

    def judge(self, run: "Run", value: Any) -> list[Finding]:
        return []

    def save(self, run: "Run", value: Any, folder: Path) -> None:
        """Write what `load` needs."""

    def load(self, run: "Run", folder: Path) -> Any:
        raise NotImplementedError

    def publish(self, run: "Run") -> None:
        """Note the stored artifact in the journal. Called on reuse too, so a crash loses nothing."""
