"""The report: one HTML page with no script, which loads nothing."""

import re
import warnings
from datetime import UTC, datetime
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from ..checks.catalog import CHECKS
from . import glossary, grids, missing, scores, text, wording
from .cards import alphabetical, card_of
from .columns import ranked_columns
from .evidence import Evidence
from .leakage_sheet import leakage_sheet
from .result import Result
from .sharing import without_values

MOST_PICTURES = 500
"""How many columns are drawn."""


def render_report(result: Result, values: bool = True) -> str:
    """With `values` false the page holds no cell value. `with_news` adds the batches and the history."""
    result = result if values else without_values(result)
    evidence = Evidence(result, values)
    columns, evaluation = evidence.columns, evidence.evaluation
    names = ranked_columns(result)
    validated = scores.folds(result.extras.get("cross_validation") or {})
    # Values near the limits of a float overflow harmlessly when they are scaled to pixels.
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        cards = {name: card_of(evidence, name) for name in names[:MOST_PICTURES]}
        incomplete = missing.incomplete(columns)
        drawn = [name for name in incomplete if name in cards]
        return _render(
            "report.html",
            result,
            values=values,
            evidence=evidence,
            when=result.ran_at or datetime.now(UTC),
            guards={check.name: check.guards for check in CHECKS},
            incomplete=incomplete,
            ribbons=missing.ribbons(columns, drawn),
            patterns=missing.patterns(columns, drawn),
            cards=cards,
            index=alphabetical(cards.values()),
            not_drawn=len(names) - len(cards),
            model_charts=[*(scores.pictures(evaluation) if evaluation else []), *filter(None, [validated])],
            model_tables=scores.tables(evaluation) if evaluation else [],
            sheet=leakage_sheet(result) if result.split.schema.target else [],
        )


def render_summary(result: Result) -> str:
    """The verdict and the findings, as a fragment for a notebook."""
    return _render("summary.html", result)


def _render(template: str, result: Result, **context: Any) -> str:
    findings = wording.in_reading_order(result.findings)
    page = environment().get_template(template)
    return page.render(
        result=result,
        split=result.split,
        verdict=wording.verdict(result),
        best=wording.best_score(result),
        findings=findings,
        raised=[finding for finding in findings if finding.alarms or finding.status == "waived"],
        notes=[finding for finding in findings if finding.status == "note"],
        **context,
    )


@cache
def environment() -> Environment:
    made = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: value if isinstance(value, Markup) else text.plain(value),
    )
    made.globals |= {"wording": wording, "grids": grids, "glossary": glossary}
    made.filters |= {
        write.__name__: write
        for write in (text.score, text.percent, text.counted, text.listed, with_code, wrappable)
    }
    return made


def wrappable(name: str) -> Markup:
    """A name that may wrap after an underscore, as it would at a space."""
    return escape(text.plain(name)).replace("_", Markup("_<wbr>"))


def with_code(sentence: str) -> Markup:
    """A sentence with its `settings` set as code. No name or cell comes through here."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text.plain(sentence)))))
