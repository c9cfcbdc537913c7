"""What is shown with a finding. A check that is not named here gets its columns' distributions."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

from ..checks.finding import Finding
from ..evaluation.results import Evaluation
from . import charts, grids, scores
from .columns import Columns
from .grids import Grid
from .result import Result
from .svg import Chart
from .target import Target

SHOWN_PICTURES = 3
_ABOUT_THE_TARGET = ("class_imbalance", "label_shift")
_ABOUT_THE_SCORE = ("suspicious_score", "beats_baseline", "overfitting")
_ABOUT_COPIES = {"duplicate_rows": False, "duplicates_across_split": True}
"""For each check about copies, whether its pairs span the split."""


@dataclass(frozen=True)
class Evidence:
    result: Result
    values: bool = True

    @cached_property
    def columns(self) -> Columns:
        return Columns(self.result.split, self.values)

    @cached_property
    def target(self) -> Target:
        return Target(self.columns)

    @cached_property
    def features(self) -> set[str]:
        return set(self.result.split.train.features)

    @cached_property
    def evaluation(self) -> Evaluation | None:
        return Evaluation.model_validate(self.result.evaluation) if self.result.evaluation else None

    @cached_property
    def comparison(self) -> Chart | None:
        return scores.comparison(self.result.evaluation, self.result.extras.get("cross_validation"))

    def pictures(self, finding: Finding) -> list[Chart]:
        schema = self.result.split.schema
        names = [schema.target] if finding.name in _ABOUT_THE_TARGET else finding.columns
        draw = self._by_column.get(finding.name, self.columns.compared)
        known = [name for name in names if name in schema.columns][:SHOWN_PICTURES]
        drawn = [self._of_model(finding.name), *(draw(name) or self.columns.compared(name) for name in known)]
        return [chart for chart in drawn if chart][:SHOWN_PICTURES] or _against_limit(finding)

    def rows(self, finding: Finding, most: int = 5, width: int = grids.SHOWN_COLUMNS) -> Grid | None:
        split = self.result.split
        if not self.values:
            return None
        if finding.name == "weak_segments" and self.evaluation:
            return scores.segments(self.evaluation)
        if finding.name in _ABOUT_COPIES and finding.rows:
            pairs = grids.copied_pairs(split, _ABOUT_COPIES[finding.name], (most + 1) // 2)
            return pairs or grids.offending_rows(split, finding, most, width)
        return grids.offending_rows(split, finding, most, width)

    @property
    def _by_column(self) -> dict[str, Callable[[str], Chart | None]]:
        return {
            **dict.fromkeys(
                ("target_leakage", "misleading_summary", "suspicious_score"), self.target.against
            ),
            **dict.fromkeys(("outliers", "scaling_range"), partial(self.columns.fenced, suspected=True)),
            **dict.fromkeys(("missingness", "missingness_shift"), self.columns.missing_rates),
            "group_overlap": self.columns.overlap,
        }

    def _of_model(self, check: str) -> Chart | None:
        if check in _ABOUT_THE_SCORE:
            return self.comparison
        draw = {"calibration": scores.calibration, "rare_class_recall": scores.recall}.get(check)
        return draw(self.evaluation) if draw and self.evaluation else None


def _against_limit(finding: Finding) -> list[Chart]:
    if finding.observed is None or not finding.limit:
        return []
    plot = charts.bars(["observed", "limit"], {"muted": [finding.observed, finding.limit]})
    return [plot.chart(finding.measure)]
