"""Pairs of columns that go together on one side and not on the other, as after a join on the wrong key."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from ....data.profile import Profile
from .design_effect import design_effect
from .encoding import MIN_ROWS, EncodedSide, Matrix, Variable, encode
from .time_like import time_like_columns

RELATED = 0.25
"""A column that keeps a correlation this strong with another is evidently on the right rows."""
MIN_SHARED_ROWS = 30
"""On fewer rows, a correlation is too far from normal for the z-test."""
MAX_TESTED_PAIRS = 300
"""Only the largest changes are tested, since each test reads the rows."""


@dataclass(frozen=True)
class ChangedCorrelation:
    first: Variable
    second: Variable
    train: float
    test: float

    @property
    def change(self) -> float:
        return abs(self.test - self.train)

    @property
    def columns(self) -> set[str]:
        return {self.first.column, self.second.column}


Blamed = list[tuple[list[str], ChangedCorrelation]]


def broken_relations(profile: Profile, left_out: set[str], min_change: float, alpha: float) -> Blamed:
    """The columns to blame, each with its largest change."""
    encoding = encode(profile)
    train, test = encoding.train, encoding.test
    used = ~encoding.of_kind("missing") & ~encoding.of_columns(left_out | time_like_columns(profile))
    used &= _varies_enough(train) & _varies_enough(test)
    column = np.unique(encoding.columns, return_inverse=True)[1]
    judged = np.triu(np.outer(used, used)) & (column[:, None] != column)
    judged &= np.minimum(train.shared_rows, test.shared_rows) >= MIN_SHARED_ROWS
    old, new = train.correlations, test.correlations
    change = np.abs(new - old)
    large = judged & (change >= min_change)
    candidates = np.argwhere(large)[np.argsort(-change[large], kind="stable")[:MAX_TESTED_PAIRS]]
    alpha /= max(1, judged.sum())
    changes = [
        ChangedCorrelation(encoding.variables[i], encoding.variables[j], old[i, j], new[i, j])
        for i, j in candidates
        if _is_significant(profile, i, j, alpha)
    ]
    kept = judged & (np.minimum(np.abs(old), np.abs(new)) >= RELATED) & (change < min_change / 2)
    return _blame(changes, steady=set(encoding.columns[kept.any(axis=0) | kept.any(axis=1)]))


def _varies_enough(side: EncodedSide) -> NDArray[np.bool_]:
    """Which variables owe their variance to more than a few rows, by Kish's effective sample size."""
    fourth_powers = np.einsum("ij,ij->i", side.squares, side.squares)
    return side.squares.sum(axis=1) ** 2 > MIN_ROWS * np.maximum(fourth_powers, 1e-6)


def _is_significant(profile: Profile, i: int, j: int, alpha: float) -> bool:
    """A z-test of two correlations. Indicators are not normal, so the variance comes from the rows."""
    encoding = encode(profile)
    old, old_influence, old_used = _correlation(encoding.train, i, j)
    new, new_influence, new_used = _correlation(encoding.test, i, j)
    weakest = np.clip(0, min(old, new), max(old, new))
    if_normal = (1 - weakest**2) ** 2
    variance = max(old_influence[old_used].var(), new_influence[new_used].var(), if_normal, 1e-12)
    z = abs(new - old) / np.sqrt(variance * (1 / old_used.sum() + 1 / new_used.sum()))
    if 2 * ndtr(-z) > alpha:
        return False
    train = encoding.train.on_all_rows(old_influence, old_used)
    test = encoding.test.on_all_rows(new_influence, new_used)
    return design_effect(profile, train, test).p_value(z) <= alpha


def _correlation(side: EncodedSide, i: int, j: int) -> tuple[float, Matrix, NDArray[np.bool_]]:
    """The correlation of two variables, each row's influence on it, and the rows where both are known."""
    used = side.known[i] * side.known[j] > 0
    x, y = (side.values[k] - side.values[k][used].mean() for k in (i, j))
    x, y = (values / max(values[used].std(), 1e-6) for values in (x, y))
    correlation = float((x * y)[used].mean())
    return correlation, x * y - correlation * (x * x + y * y) / 2, used


def _blame(changes: list[ChangedCorrelation], steady: set[str]) -> Blamed:
    """The column whose correlation changed with the most others explains those changes.

    Of a lone pair, a column that is `steady` with some third one is cleared. Otherwise both are named.
    """
    blamed = []
    while changes:
        partners = defaultdict[str, set[str]](set)
        for one in changes:
            for name in sorted(one.columns):
                partners[name] |= one.columns - {name}
        rank = {name: (len(others), name not in steady) for name, others in partners.items()}
        worst = max(rank, key=rank.__getitem__)
        tied = [name for name in partners[worst] if rank[name] == rank[worst] and len(partners[name]) == 1]
        explained = [one for one in changes if worst in one.columns]
        blamed.append(([worst, *tied], max(explained, key=lambda one: one.change)))
        changes = [one for one in changes if worst not in one.columns]
    return blamed
