"""evaluation, release and report."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..checks.finding import Finding
from ..checks.runner import run_checks
from ..evaluation.evaluate import evaluate
from ..evaluation.results import Evaluation, Use
from ..evaluation.scored import Scored, use_of
from ..io.atomic import replace_text
from ..reporting.page import render_report
from ..storage import history, releases
from ..storage.files import read_json, write_json
from .data_nodes import history_name
from .fitted_nodes import JsonNode
from .node import Node

if TYPE_CHECKING:
    from .run import Run


class EvaluationNode(JsonNode):
    fits = False

    def make(self, run: "Run", inputs: dict[str, Any]) -> Evaluation:
        return evaluate(inputs["model"].chain, run.value("split"), inputs["cross_validation"])

    def judge(self, run: "Run", value: Evaluation) -> list[Finding]:
        chain, split = run.value("model").chain, run.value("split")
        earlier = [
            Use.model_validate_json(row["use"]) for row in run.store.read("SELECT use FROM uses ORDER BY id")
        ]
        run.store.write(
            "INSERT OR IGNORE INTO uses (use) VALUES (?)", use_of(chain, split, value).model_dump_json()
        )
        return run_checks(
            self.checks, Scored(split, chain, run.value("cross_validation"), value, earlier), split
        )

    def save(self, run: "Run", value: Evaluation, folder: Path) -> None:
        super().save(run, value.model_dump(mode="json"), folder)
        use = use_of(run.value("model").chain, run.value("split"), value)
        write_json(use.model_dump(), folder / "use.json")

    def load(self, run: "Run", folder: Path) -> Evaluation:
        return Evaluation.model_validate(super().load(run, folder))

    def publish(self, run: "Run") -> None:
        history.record_score(
            run.store, "run", history_name(run.value("split")), run.value("evaluation").score
        )


class PointerNode(Node):
    """An asset that acts on every run and keeps what it does outside the artifacts."""

    fits = False
    reusable = False


class ReleaseNode(PointerNode):
    def make(self, run: "Run", inputs: dict[str, Any]) -> releases.Release:
        scored = run.artifact("evaluation")
        use = Use.model_validate(read_json(run.store.folder("evaluation", scored.key) / "use.json"))
        releases.promote(run.store, run.id, scored.lineage, use)
        return releases.require_current(run.store)

    def load(self, run: "Run", folder: Path) -> releases.Release:
        return releases.require_current(run.store)


class ReportNode(PointerNode):
    def make(self, run: "Run", inputs: dict[str, Any]) -> Path:
        return write_report(run, *self.inputs)

    def load(self, run: "Run", folder: Path) -> Path:
        return run.store.report


def write_report(run: "Run", *ends: str) -> Path:
    replace_text(run.store.report, render_report(run.result(*ends), history.timeline(run.store)))
    return run.store.report
