"""Results for the reporting tests to show."""

import re
from functools import cache
from html.parser import HTMLParser

import numpy as np
import pandas as pd

from data_quality_project import audit
from data_quality_project.checks.catalog import checks_at
from data_quality_project.checks.runner import run_checks
from data_quality_project.evaluation.cross_validation import cross_validate
from data_quality_project.evaluation.evaluate import evaluate
from data_quality_project.evaluation.scored import Scored
from data_quality_project.modeling.chain import Chain, Fitting
from data_quality_project.modeling.fitted import Fitted
from data_quality_project.reporting.result import Result
from tests.tables import customers

HTML = "<img src=x onerror=alert(1)></svg></title>"
MARKDOWN = "![a](http://127.0.0.1:9/a.png) **b** `c`"
TERMINAL = "[blink]d[/nope]\x1b]0;e\x07\u202e"


def faulty(task="binary", rows=600):
    """Tables with a leak, copies on both sides, missing values that shift and a detached cluster."""
    frame = customers(rows, task=task)
    frame["refund"] = frame.y * 2 if task == "regression" else frame.y.str.upper()
    frame["joined"] = pd.Timestamp("2031-01-01") + pd.to_timedelta(np.arange(rows) * 7 % 400, "D")
    frame.loc[:9, "height"] *= 100
    train, test = frame[: rows * 3 // 4], frame[rows * 3 // 4 :].copy()
    test.loc[test.index[::2], "age"] = np.nan
    return train, pd.concat([test, train[20:50]], ignore_index=True)


@cache
def faulty_result(task="binary"):
    train, test = faulty(task)
    return audit(train, "y", test=test)


def marked_up(rows=600):
    """A table whose leaking columns, their cells and the classes are all markup."""
    frame = customers(rows)
    frame["y"] = np.where(frame.y == "left", HTML, MARKDOWN)
    for name in (HTML, MARKDOWN, TERMINAL):
        frame[name] = np.where(frame.y == HTML, f"{name}!", TERMINAL)
    return frame


def scored(result):
    """What a whole run would add to an audit, even to one that a check stopped."""
    split, validation = result.split, cross_validate(result.split.train)
    fitting = Fitting.start(split.train).prepared().then("model", validation.choice)
    chain = Chain(fitting.parts)
    evaluation = evaluate(chain, split, validation)
    findings = [
        *result.findings,
        *run_checks(checks_at("fitted"), Fitted(split, fitting, validation.fold_selections), split),
        *run_checks(checks_at("score"), Scored(split, chain, validation, evaluation, []), split),
    ]
    fitted = {part.step: {"rows": part.provenance.count, "summary": part.summary} for part in chain.parts}
    extras = {"cross_validation": validation.model_dump(mode="json"), "fitted": fitted}
    return Result(split, findings, evaluation.model_dump(mode="json"), extras)


@cache
def clean_result(task):
    return scored(audit(customers(500, task=task), "y", model="linear"))


def points(chart, style):
    steps = re.search(f'class="{style}" d="([^"]+)"', chart.marks)[1]
    return np.array(re.findall(r"([\d.]+) ([\d.]+)", steps), float)


def labels(chart):
    return [row.label.replace("\N{NO-BREAK SPACE}", " ") for row in chart.rows]


class Page(HTMLParser):
    """The tags, attributes and text of some HTML."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        if self.lasttag != "style":
            self.text += data
