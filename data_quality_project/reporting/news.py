"""The parts of a report that tell what has happened since its run: batches, and a run that failed.

They are filled in between marks, so that a batch need not load the table and draw the whole page again.
"""

import re
from dataclasses import dataclass

import numpy as np
from filelock import FileLock

from ..checks.finding import Finding
from ..data.periods.measures import QUANTILES
from ..data.periods.past import Trace
from ..io.atomic import replace_text
from ..storage.alerts import failed_at
from ..storage.batches import BatchResult, batch_records
from ..storage.history import period_of, timeline
from ..storage.releases import releases
from ..storage.store import Store
from . import axes, charts, scores
from .page import environment
from .sharing import finding_without_values
from .svg import Chart, Plot

SHOWN_BATCHES = 60
_MARKED = re.compile(r"<!--(\w+)-->.*?<!--/\1-->", re.DOTALL)
_MEASURES = {
    "missing": "share missing",
    "new": "share with a new level",
    "zeros": "share of zeros",
    "commonest": "share of the commonest value",
    "moved": "distance from the training rows",
    "relation": "correlation with its closest column",
    "low": "lowest tenth",
    "median": "median",
    "high": "highest tenth",
    "rows": "number of rows",
    "repeats": "share of repeated rows",
    "resent": "share of rows sent before",
}


@dataclass(frozen=True)
class Shown:
    result: BatchResult
    alarms: list[Finding]
    pictures: list[Chart]

    @property
    def status(self) -> str:
        return self.alarms[0].status if self.alarms else "pass"


def with_news(page: str, store: Store, values: bool = True) -> str:
    """Users' text is escaped, so it cannot hold a mark."""
    results = [record.result() for record in batch_records(store)[-SHOWN_BATCHES:]]
    shown = [_shown(store, result, values) for result in reversed(results) if result.checks]
    history = timeline(store)
    parts = (
        environment()
        .get_template("news.html")
        .make_module(
            {
                "batches": shown,
                "troubled": [one for one in shown if one.alarms],
                "failed_at": failed_at(store),
                "score_charts": _score_charts(store, results),
                "trends": scores.trends(history),
                "latest": scores.latest(history),
            }
        )
    )
    return _MARKED.sub(lambda mark: f"<!--{mark[1]}-->{getattr(parts, mark[1])()}<!--/{mark[1]}-->", page)


def write_with_news(store: Store, page: str | None = None) -> None:
    """Write the study's report: `page`, or else the one that it has, if any."""
    if page or store.report.exists():
        with FileLock(store.root / "report.lock"):
            replace_text(store.report, with_news(page or store.report.read_text("utf-8"), store))


def _shown(store: Store, result: BatchResult, values: bool) -> Shown:
    alarms = [f if values else finding_without_values(f) for f in result.checks if f.alarms]
    period = period_of(store, result.batch) if any(f.stage != "labels" for f in alarms) else None
    return Shown(result, alarms, [_against_usual(trace, values) for trace in period.traces] if period else [])


def _against_usual(trace: Trace, values: bool) -> Chart:
    ticks = axes.numbers if trace.measure in (*QUANTILES, "rows", "relation") else axes.shares
    if trace.measure in QUANTILES and not values:
        ticks = axes.unmarked
    is_batch = [False] * (len(trace.values) - 1) + [True]
    plot = charts.trend(trace.values, is_batch, ["earlier", "this batch"], ticks)
    return plot.chart(
        trace.column or "The batch", _MEASURES[trace.measure], (("train", "usual"), ("test", "batch"))
    )


def _score_charts(store: Store, results: list[BatchResult]) -> list[Chart]:
    promised, drawn = {release.number: release.score for release in releases(store)}, []
    for metric in dict.fromkeys(result.metric for result in results if result.metric):
        own = [
            (promised[r.release], r.estimated_score, r.score)
            for r in results
            if r.release and r.metric == metric
        ]
        series = dict(zip(("muted", "train", "test"), np.array(own, float).T, strict=True))
        plot = Plot((-0.5, len(own) - 0.5), axes.extent(*series.values(), margin=0.1), left=44)
        plot.y_axis(axes.numbers(plot.y))
        for style, heights in series.items():
            at = np.flatnonzero(~np.isnan(heights))
            plot.line(at, heights[at], style)
            plot.dots(at, heights[at], style, 4)
        plot.x_axis([(0.0, "oldest"), (len(own) - 1.0, "latest")][: len(own)])
        legend = ("muted", "the release's test score"), ("train", "estimated"), ("test", "real")
        drawn.append(plot.chart(f"Score of each batch: {metric}", legend=legend))
    return drawn
