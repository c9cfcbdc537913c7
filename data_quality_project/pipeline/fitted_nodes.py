"""The assets that learn from training rows."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..checks.finding import Finding
from ..checks.runner import run_checks
from ..data.splitting.sides import Train
from ..evaluation.cross_validation import CrossValidation, cross_validate
from ..evaluation.extras import EXTRAS
from ..modeling.chain import Fitting
from ..modeling.fitted import Fitted
from ..storage.estimators import read_step, write_step
from ..storage.files import read_json, write_json
from .node import Node

if TYPE_CHECKING:
    from .run import Run


class PartNode(Node):
    """One step of the chain. Its value is the chain so far, and it stores its own part."""

    def make(self, run: "Run", inputs: dict[str, Any]) -> Fitting:
        return _so_far(inputs[self.inputs[0]]).then(
            self.name, inputs["cross_validation"].choice if self.name == "model" else None
        )

    def judge(self, run: "Run", value: Fitting) -> list[Finding]:
        if not self.checks:
            return []
        split = run.value("split")
        return run_checks(
            self.checks, Fitted(split, value, run.value("cross_validation").fold_selections), split
        )

    def save(self, run: "Run", value: Fitting, folder: Path) -> None:
        write_step(value.parts[-1], folder)

    def load(self, run: "Run", folder: Path) -> Fitting:
        return _so_far(run.value(self.inputs[0])).after(read_step(folder))


def _so_far(previous: Fitting | Train) -> Fitting:
    return previous if isinstance(previous, Fitting) else Fitting.start(previous)


class JsonNode(Node):
    """An asset whose value is plain JSON."""

    def save(self, run: "Run", value: Any, folder: Path) -> None:
        write_json(value, folder / "value.json")

    def load(self, run: "Run", folder: Path) -> Any:
        return read_json(folder / "value.json")


class CrossValidationNode(JsonNode):
    def make(self, run: "Run", inputs: dict[str, Any]) -> CrossValidation:
        return cross_validate(inputs["train"])

    def save(self, run: "Run", value: CrossValidation, folder: Path) -> None:
        super().save(run, value.model_dump(mode="json"), folder)

    def load(self, run: "Run", folder: Path) -> CrossValidation:
        return CrossValidation.model_validate(super().load(run, folder))


class ExtraNode(JsonNode):
    def make(self, run: "Run", inputs: dict[str, Any]) -> list[dict[str, Any]]:
        return EXTRAS[self.name](inputs["train"])
