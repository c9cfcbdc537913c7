"""Four tables with one summary: F. J. Anscombe, "Graphs in Statistical Analysis", 1973."""

from collections.abc import Iterator

import numpy as np
from sklearn.linear_model import LinearRegression

from ..checks.misleading_summary import misleading_summary
from ..checks.runner import run_check
from ..checks.stats.leakage.shapes import shapes
from ..data.profile import Profile
from ..data.splitting.sides import Split
from ..modeling.chain import fit_chain
from .bench import through, training_rows
from .figures import Figure, figure

TOPIC = "Anscombe's quartet"
X = [10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5]
QUARTET = [
    (X, [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68]),
    (X, [9.14, 8.14, 8.74, 8.77, 9.26, 8.10, 6.13, 3.10, 9.13, 7.26, 4.74]),
    (X, [7.46, 6.77, 12.74, 7.11, 7.81, 8.84, 6.08, 5.39, 8.15, 6.42, 5.73]),
    ([8, 8, 8, 8, 8, 8, 8, 19, 8, 8, 8], [6.58, 5.76, 7.71, 8.84, 8.47, 7.04, 5.25, 12.50, 5.56, 7.91, 6.89]),
]


def quartet(quick: bool) -> Iterator[Figure]:
    summaries = np.array([_summary(np.array(x, float), np.array(y)) for x, y in QUARTET]).T
    known = [
        ("Mean of x", "9", 0),
        ("Mean of y", "7.50", 0),
        ("Variance of y", "4.125", 0.005),
        ("Correlation", "0.8165", 0.0005),
        ("Intercept", "3.00", 0),
        ("Slope", "0.50", 0),
    ]
    for measured, (what, expected, within) in zip(summaries, known, strict=True):
        yield figure(TOPIC, what, measured, ", ".join([expected] * len(QUARTET)), within)
    found, expected = ", ".join(_verdict(x, y) for x, y in QUARTET), "nothing, a curve, one row, one row"
    yield Figure(TOPIC, "What misleading_summary finds", found, expected, found == expected)


def _summary(x: np.ndarray, y: np.ndarray) -> list[float]:
    scaler = through("scaler", np.column_stack([x, y])).parts[-1].estimator.scaler_
    line = fit_chain(training_rows(x, y, model=LinearRegression()))
    at_zero, at_one = line.predict(training_rows([0, 1]).frame)
    variance = scaler.var_[1] * len(y) / (len(y) - 1)
    return [*scaler.mean_, variance, next(shapes(x[:, None], y)).correlation, at_zero, at_one - at_zero]


def _verdict(x: list[int], y: list[float]) -> str:
    train = training_rows(x, y)
    split = Split(train, train.held_out(np.arange(0)), "given")
    finding = run_check(misleading_summary, Profile(split), split)
    if finding.status not in ("warn", "note"):
        return "nothing" if finding.status == "pass" else finding.status
    return "one row" if finding.rows == 1 else "a curve"
