"""A lesson's result: a measured figure, beside the figure that is known to be right."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

QUICK_SHARE = 10
"""A quick run uses one seed in this many."""


@dataclass(frozen=True)
class Figure:
    topic: str
    what: str
    measured: str
    expected: str
    ok: bool


def figure(topic: str, what: str, measured: Any, expected: str, within: float = 0) -> Figure:
    """`expected` holds numbers separated by commas. They must agree `within`, or else to the digits shown."""
    values, known = np.ravel(measured).astype(float), expected.split(", ")
    digits = max(len(number.partition(".")[2]) for number in known)
    rounding = 0.5 * 10**-digits if digits else 0  # Whole numbers must be exact.
    slack = within or rounding + 1e-9
    ok = len(values) == len(known) and bool((np.abs(values - np.array(known, float)) <= slack).all())
    shown = ", ".join(f"{value:z.{digits if ok else digits + 2}f}" for value in values)
    return Figure(topic, what, shown, f"{expected} ±{within:.2g}" if within else expected, ok)


@dataclass(frozen=True)
class Seeds:
    count: int
    quick: bool

    def each(self, experiment: Callable[[np.random.Generator], Any]) -> np.ndarray:
        """The experiment's results, a row for each seed from 0."""
        used = self.count // QUICK_SHARE if self.quick else self.count
        return np.array([experiment(np.random.default_rng(seed)) for seed in range(used)])

    def within(self, tolerance: float) -> float:
        """`tolerance`, widened for a quick run as its standard error widens."""
        return tolerance * QUICK_SHARE**0.5 if self.quick else tolerance
