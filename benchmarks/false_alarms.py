"""How often the split and leakage checks alarm on clean, simulated tables.

    python benchmarks/false_alarms.py [--rows 300 30000] [--splits 200] [--seed 0]

Every table is drawn afresh: 6 to 25 related columns of mixed kinds, with tails, ties, rare levels and
missing values, and an honest signal for the target. The splits take turns at the four designs.
Exits 1 if more than 2% of the splits of any size alarm.
"""

import argparse
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from scipy.special import expit, ndtr

from data_quality_project import audit
from data_quality_project.reporting.result import Result

MOST_ALARMS = 0.02
DESIGNS = "given", "random", "group", "time"
FACTORS = 4
ROWS_PER_GROUP = 6
MEMORY = 0.5
"""Under the time design, how much of each row's hidden factors carries over to the next."""


def _levels(z: np.ndarray, count: int) -> np.ndarray:
    """Levels whose frequencies fall off as Zipf's law has it."""
    weights = 1 / np.arange(1, count + 1)
    return np.char.add("level ", np.searchsorted(weights.cumsum() / weights.sum(), ndtr(z)).astype(str))


SHAPES: list[Callable[[np.ndarray, np.random.Generator], np.ndarray]] = [
    lambda z, rng: (50 + 10 * z).round(2),
    lambda z, rng: np.exp(8 + rng.uniform(0.3, 1.5) * z).round(2),
    lambda z, rng: (z / np.sqrt(rng.chisquare(4, len(z)) / 4)).round(3),
    lambda z, rng: (18 + 70 * ndtr(z)).round(),
    lambda z, rng: rng.poisson(np.exp(rng.uniform(-1, 2) + z / 2)),
    lambda z, rng: np.where(z > 0.3, np.exp(4 + z), 0).round(2),
    lambda z, rng: np.digitize(z, [-1.2, -0.4, 0.4, 1.2]) + 1,
    lambda z, rng: z > rng.uniform(0, 2),
    lambda z, rng: _levels(z, rng.integers(2, 8)),
    lambda z, rng: _levels(z, rng.integers(10, 60)),
]


def clean_table(rows: int, design: str, rng: np.random.Generator) -> pd.DataFrame:
    hidden, table = rng.normal(size=(rows, FACTORS)), dict[str, Any]()
    if design == "group":
        subjects = rng.integers(rows // ROWS_PER_GROUP, size=rows)
        hidden = 0.6 * hidden + 0.8 * rng.normal(size=(rows, FACTORS))[subjects]
        table["subject"] = np.char.add("s", subjects.astype(str))
    elif design == "time":
        hidden = lfilter([np.sqrt(1 - MEMORY**2)], [1, -MEMORY], hidden, axis=0)
        table["at"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(np.sort(rng.uniform(0, 700, rows)), "D")
    for number in range(rng.integers(6, 26)):
        loading = rng.uniform(0, 0.9)
        z = loading * hidden[:, rng.integers(FACTORS)] + np.sqrt(1 - loading**2) * rng.normal(size=rows)
        column = pd.Series(SHAPES[number if number < 2 else rng.integers(len(SHAPES))](z, rng))
        if rng.random() < 0.3:  # missing values, at random or following a hidden factor
            odds = rng.uniform(-4, -1) + rng.choice([0, 1]) * hidden[:, rng.integers(FACTORS)]
            column = column.mask(rng.random(rows) < expit(odds))
        table[f"x{number}"] = column
    signal = hidden[:, 0] + 0.5 * hidden[:, 1] + rng.uniform(0.7, 2) * rng.normal(size=rows)
    targets = (
        signal > rng.uniform(0, 1.8),
        np.array(list("abc"))[np.digitize(signal, [-0.5, 1])],
        signal.round(3),
    )
    return pd.DataFrame(table | {"y": targets[rng.integers(len(targets))]})


def audited(table: pd.DataFrame, design: str) -> Result:
    if design == "given":
        cut = len(table) * 7 // 10
        return audit(table[:cut], "y", test=table[cut:])
    return audit(
        table, "y", group="subject" if design == "group" else None, time="at" if design == "time" else None
    )


def share_alarming(rows: int, splits: int, seed: int) -> float:
    alarmed = Counter[str]()
    for number in range(splits):
        design = DESIGNS[number % len(DESIGNS)]
        result = audited(clean_table(rows, design, np.random.default_rng([seed, rows, number])), design)
        judged = [one for one in result.findings if one.stage == "split" or one.name == "target_leakage"]
        alarms = [one for one in judged if one.alarms]
        alarmed[design] += bool(alarms)
        for one in alarms:
            print(f"  split {number} ({design}), {one.name}: {one.message}")
    by_design = ", ".join(f"{design} {count}" for design, count in alarmed.items())
    print(f"{rows:,} rows: {alarmed.total()} of {splits} clean splits alarm ({by_design})")
    return alarmed.total() / splits


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--rows", type=int, nargs="+", default=[300, 30_000])
    parser.add_argument("--splits", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    shares = [share_alarming(rows, given.splits, given.seed) for rows in given.rows]
    raise SystemExit(max(shares) > MOST_ALARMS)
