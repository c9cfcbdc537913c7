"""The report: one HTML page with no script, which loads nothing."""

import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from ..checks.catalog import CHECKS
from . import grids, missing, scores, text, wording
from .columns import ranked_columns
from .evidence import Evidence
from .leakage_sheet import leakage_sheet
from .result import Result
from .sharing import without_values
from .svg import Chart

MOST_PICTURES = 200
"""How many columns one section draws."""


@dataclass(frozen=True)
class Gallery:
    charts: list[Chart]
    left_out: int


def render_report(result: Result, history: Sequence[Mapping[str, Any]] = (), values: bool = True) -> str:
    """`history` is oldest first. With `values` false the page holds no cell value."""
    result = result if values else without_values(result)
    evidence = Evidence(result, values)
    columns, split, evaluation = evidence.columns, result.split, evidence.evaluation
    names = ranked_columns(result)
    validated = scores.folds(result.extras.get("cross_validation") or {})
    features = set(split.train.features)
    # Values near the limits of a float overflow harmlessly when they are scaled to pixels.
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        incomplete = missing.incomplete(columns)
        return _render(
            "report.html",
            result,
            values=values,
            evidence=evidence,
            written=datetime.now(UTC),
            guards={check.name: check.guards for check in CHECKS},
            incomplete=incomplete,
            ribbons=missing.ribbons(columns, incomplete),
            patterns=missing.patterns(columns, incomplete),
            compared=_gallery(columns.compared, names),
            fenced=_gallery(columns.fenced, [name for name in names if name in features]),
            against=_gallery(evidence.target.against, [name for name in names if name in features]),
            model_charts=[*(scores.pictures(evaluation) if evaluation else []), *filter(None, [validated])],
            model_tables=scores.tables(evaluation) if evaluation else [],
            trends=scores.trends(history),
            latest=scores.latest(history),
            sheet=leakage_sheet(result),
        )


def render_summary(result: Result) -> str:
    """The verdict and the findings, as a fragment for a notebook."""
    return _render("summary.html", result)


def _gallery(draw: Callable[[str], Chart | None], names: list[str]) -> Gallery:
    drawn = [chart for chart in map(draw, names[:MOST_PICTURES]) if chart]
    return Gallery(drawn, len(names[MOST_PICTURES:]))


def _render(template: str, result: Result, **context: Any) -> str:
    findings = wording.in_reading_order(result.findings)
    page = _environment().get_template(template)
    return page.render(
        result=result,
        split=result.split,
        verdict=wording.verdict(result),
        best=wording.best_score(result),
        findings=findings,
        raised=[finding for finding in findings if finding.alarms or finding.status == "waived"],
        **context,
    )


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: value if isinstance(value, Markup) else text.plain(value),
    )
    environment.globals |= {"wording": wording, "grids": grids}
    environment.filters |= {
        write.__name__: write for write in (text.score, text.percent, text.counted, text.listed, with_code)
    }
    return environment


def with_code(remedy: str) -> Markup:
    """A remedy with its `settings` set as code. Only the checks' own words come through here."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text.plain(remedy)))))
