"""How often the 95% interval holds the true score, in simulation.

Usage: python benchmarks/coverage.py [--repeats 1000] [--metric NAME]

A fixed model is scored on many fresh test sets; its true score is that of one very large set, or under
drift that of the next period. Exits 1 if a
required case falls outside 92% to 98%. The hard cases are printed to show where it is too narrow or wide.
"""

import argparse
import sys
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from scipy.special import expit, softmax

from data_quality_project.config.study import Study
from data_quality_project.data.splitting.sides import Holdout
from data_quality_project.evaluation.intervals import Backtest, blocks_of, replicates, score_interval
from data_quality_project.evaluation.metrics import METRICS
from data_quality_project.evaluation.predictions import Predictions
from data_quality_project.io.schema import Column, Schema

ACCEPTED = (0.92, 0.98)
TRUTH_ROWS = 2_000_000
BACKTESTS = 5
FOLD_SHARE = 0.48
"""The rows of a backtest's period for each test row, as default settings have it."""
SHARED = 0.6
"""The share of each variable's variance that a group, or a period of time, has in common."""


@dataclass(frozen=True)
class Case:
    metric: str
    task: str
    rows: int
    group_size: int = 1
    uneven: bool = False
    memory: float = 0.0
    """The correlation of the shared part from one row to the next in time."""
    drift: float = 0.0
    """The noise's logarithm wanders, by this standard deviation over as many rows as the test set has."""
    backtest: bool = False
    """Whether the interval takes in earlier periods, as under a time split, or is the jackknife's alone."""
    offset: float = 0.0
    """Moves the last class's boundary outward, which makes it rare."""
    strength: float = 1.5
    heavy_tails: bool = False
    required: bool = True

    def __str__(self) -> str:
        traits = [f"{self.rows:,} rows"]
        if self.group_size > 1:
            traits.append(f"{'uneven groups' if self.uneven else 'groups'} of {self.group_size}")
        if self.memory:
            traits.append(f"in time, autocorrelation {self.memory}")
        if self.backtest:
            traits.append("backtest")
        if self.drift:
            traits.append("drifting")
        if self.offset:
            traits.append("rare class")
        if self.strength > Case.strength:
            traits.append("easy")
        if self.heavy_tails:
            traits.append("heavy-tailed errors")
        return ", ".join(traits)


DEFAULTS = (("roc_auc", "binary"), ("balanced_accuracy", "multiclass"), ("r2", "regression"))
SHAPES: tuple[dict, ...] = (
    {"rows": 60},
    {"rows": 400},
    {"rows": 400, "group_size": 10},
    {"rows": 600, "group_size": 50},
    {"rows": 400, "group_size": 10, "uneven": True},
    {"rows": 1000, "memory": 0.9},
)
OTHERS = [(n, m.tasks[0]) for n, m in METRICS.items() if n not in dict(DEFAULTS)]
CASES = [
    *(Case(metric, task, **shape) for metric, task in DEFAULTS for shape in SHAPES),
    *(Case(metric, task, 400, size) for metric, task in OTHERS for size in (1, 10)),
    Case("roc_auc", "binary", 400, offset=3.5),
    Case("roc_auc", "binary", 200, strength=8),
    Case("balanced_accuracy", "multiclass", 200, strength=15),
    Case("roc_auc", "binary", 200, offset=4, required=False),
    Case("balanced_accuracy", "multiclass", 400, offset=3.5, required=False),
    Case("r2", "regression", 400, heavy_tails=True, required=False),
    *(
        Case(metric, task, rows, memory=memory, drift=drift, backtest=True, required=False)
        for rows, memory, drift in ((1000, 0.9, 0), (146, 0.98, 0), (1000, 0.1, 0.3))
        for metric, task in DEFAULTS
    ),
    Case("r2", "regression", 1000, memory=0.99, required=False),
]


def draw(
    case: Case, rows: int, rng: np.random.Generator, noisiness: float | np.ndarray = 1.0
) -> tuple[Predictions, np.ndarray]:
    """A model's predictions for new rows, and each row's group."""
    sizes = rng.geometric(1 / case.group_size, rows) if case.uneven else np.full(rows, case.group_size)
    groups = sizes.cumsum().searchsorted(np.arange(rows), "right")

    def normal() -> np.ndarray:
        shared = rng.normal(size=rows)[groups]
        if case.memory:
            start = [case.memory * rng.normal()]
            shared = lfilter([np.sqrt(1 - case.memory**2)], [1, -case.memory], shared, zi=start)[0]
        return np.sqrt(SHARED) * shared + np.sqrt(1 - SHARED) * rng.normal(size=rows)

    signal, noise = case.strength * normal(), 1.7 * noisiness * normal()
    if case.task == "regression":
        noise *= rng.lognormal(0, 0.8, rows) if case.heavy_tails else 1
        return Predictions.of_numbers(signal + noise, signal), groups
    if case.task == "binary":
        p, actual = expit(signal - case.offset), (signal + noise > case.offset).astype(int)
        proba = np.column_stack([1 - p, p])
        return Predictions(actual, proba.argmax(1), proba, ("no", "yes"), 1), groups
    proba = softmax(np.outer(signal, [-1, 0, 1]) + np.array([0, 0.6, 0]), axis=1)
    actual = np.digitize(signal + noise, [-1, 1 + case.offset])
    return Predictions(actual, proba.argmax(1), proba, ("a", "b", "c")), groups


def coverage(case: Case, repeats: int, truth_rows: int = TRUTH_ROWS) -> float:
    rng, metric = np.random.default_rng(0), METRICS[case.metric]
    levels = np.linspace(-3, 3, 25) if case.drift else np.zeros(1)
    truths = [metric.compute(draw(case, truth_rows // len(levels), rng, np.exp(x))[0]) for x in levels]
    study = Study.of(
        source="", target="y", group="group", time="time" if case.memory else None, repeats_are_real=True
    )
    schema = Schema(columns={"y": Column(kind="number")}, target="y", task="regression")
    rows, covered = np.arange(case.rows), 0
    fold_rows = round(FOLD_SHARE * case.rows) if case.backtest else 0
    for _ in range(repeats):
        count = BACKTESTS * fold_rows + case.rows
        walk = np.zeros(count + case.rows)
        if case.drift:
            walk = rng.normal(0, case.drift / np.sqrt(case.rows), len(walk)).cumsum()
        truth = np.interp(walk[count:].mean(), levels, truths)
        predictions, groups = draw(case, count, rng, np.exp(walk[:count]))
        earlier = (metric(predictions[n * fold_rows : (n + 1) * fold_rows]) for n in range(BACKTESTS))
        backtest = Backtest([s for s in earlier if s is not None], fold_rows) if case.backtest else None
        predictions, groups = predictions[-case.rows :], groups[-case.rows :]
        side = Holdout(pd.DataFrame({"group": groups, "time": rows.astype(float)}), schema, study)
        if metric(predictions) is None:  # The product refuses such a test set, so count it as a miss.
            continue
        without = replicates(metric, predictions, blocks_of(side, rows))
        low, high = score_interval(metric, predictions, without, backtest)
        covered += low <= truth <= high
    return covered / repeats


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=1000)
    parser.add_argument("--metric", choices=METRICS)
    arguments, missed = parser.parse_args(), 0
    for case in (case for case in CASES if arguments.metric in (None, case.metric)):
        share = coverage(case, arguments.repeats)
        outside = not ACCEPTED[0] <= share <= ACCEPTED[1]
        missed += outside and case.required
        remark = "hard case" if not case.required else "OUTSIDE" if outside else ""
        print(f"{case.metric:18} {case!s:62} {share:6.1%}  {remark}", flush=True)
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
