"""Pairs of columns that go together on one side and not on the other, as after a join on the wrong key."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from ....data.profile import Profile
from .clock import clock_columns
from .dependence import inflation
from .views import FEWEST_ROWS, Sample, View, views_of

RELATED = 0.25
"""Pairs this correlated over both sides are few, and get half of the allowed chance to themselves."""
TIGHT_CHANGE = 3.0
"""A tight relation that loosens matters too: by this many times the least change, on Fisher's scale."""
TIGHT_PART = 0.25
FEWEST_SHARED_ROWS = 30
MOST_CANDIDATES = 300


@dataclass(frozen=True)
class Break:
    first: View
    second: View
    train: float
    test: float

    @property
    def change(self) -> float:
        return abs(self.test - self.train)

    @property
    def columns(self) -> set[str]:
        return {self.first.column, self.second.column}


def broken_relations(
    profile: Profile, shifted: set[str], min_change: float, alpha: float
) -> list[tuple[list[str], Break]]:
    """The columns to blame, each with its worst break. Columns known to have `shifted` are left out."""
    views = views_of(profile)
    used = ~views.showing("gaps") & ~views.of(shifted | clock_columns(profile))
    used &= _well_spread(views.train) & _well_spread(views.test)
    old, new = views.train.correlations, views.test.correlations
    old_rows, new_rows = views.train.shared_rows, views.test.shared_rows
    owners = np.unique(views.columns, return_inverse=True)[1]
    judged = np.triu(np.outer(used, used)) & (owners[:, None] != owners)
    judged &= np.minimum(old_rows, new_rows) >= FEWEST_SHARED_ROWS
    related = np.abs(old * old_rows + new * new_rows) >= RELATED * (old_rows + new_rows)
    change = np.abs(new - old)
    loosened = np.abs(np.arctanh(new) - np.arctanh(old)) >= TIGHT_CHANGE * min_change
    large = judged & ((change >= min_change) | (loosened & (change >= TIGHT_PART * min_change)))
    allowed = {True: alpha / 2 / max(1, (judged & related).sum()), False: alpha / 2 / max(1, judged.sum())}
    candidates = np.argwhere(large)[np.argsort(-change[large], kind="stable")[:MOST_CANDIDATES]]
    breaks = [
        Break(views.names[i], views.names[j], old[i, j], new[i, j])
        for i, j in candidates
        if _beyond_chance(profile, i, j, allowed[bool(related[i, j])])
    ]
    kept = judged & (np.minimum(np.abs(old), np.abs(new)) >= RELATED) & (change < min_change / 2)
    steady = {*views.columns[kept.any(axis=0)], *views.columns[kept.any(axis=1)]}
    return _blamed(breaks, steady)


def _well_spread(sample: Sample) -> NDArray[np.bool_]:
    """Which views vary on enough rows for a correlation to be more than the luck of a few."""
    fourth = np.einsum("ij,ij->i", sample.squares, sample.squares)
    return sample.squares.sum(axis=1) ** 2 > FEWEST_ROWS * np.maximum(fourth, 1e-6)


def _beyond_chance(profile: Profile, i: int, j: int, alpha: float) -> bool:
    """A z-test on the two correlations, whose variance comes from each row's influence on them."""
    views = views_of(profile)
    found, influences, used = zip(
        *(_influence(sample, i, j) for sample in (views.train, views.test)), strict=True
    )
    variance = max(influence[rows].var() for influence, rows in zip(influences, used, strict=True))
    weakest = np.clip(0, min(found), max(found))
    variance = max(variance, (1 - weakest**2) ** 2)  # never less than normal data would give
    z = abs(found[1] - found[0]) / np.sqrt(max(variance, 1e-12) * sum(1 / rows.sum() for rows in used))
    if 2 * ndtr(-z) > alpha:
        return False
    inflated = inflation(profile, *map(Sample.spread_out, (views.train, views.test), influences, used))
    return inflated.soften(2 * ndtr(-z / np.sqrt(inflated.factor))) <= alpha


def _influence(sample: Sample, i: int, j: int) -> tuple[float, NDArray[np.float32], NDArray[np.bool_]]:
    used = sample.known[i] * sample.known[j] > 0
    x, y = (sample.values[k] - sample.values[k][used].mean() for k in (i, j))
    x, y = (values / max(values[used].std(), 1e-6) for values in (x, y))
    found = float((x * y)[used].mean())
    return found, x * y - found * (x * x + y * y) / 2, used


def _blamed(breaks: list[Break], steady: set[str]) -> list[tuple[list[str], Break]]:
    """The column that broke with the most others explains those breaks.

    Of a lone pair, a column that is `steady` with some third one is cleared. Otherwise both are named.
    """
    found = []
    while breaks:
        partners: dict[str, set[str]] = {}
        for one in breaks:
            for name in sorted(one.columns):
                partners.setdefault(name, set()).update(one.columns - {name})
        guilt = {name: (len(others), name not in steady) for name, others in partners.items()}
        worst = max(guilt, key=lambda name: guilt[name])
        tied = [name for name in partners[worst] if guilt[name] == guilt[worst] and guilt[name][0] == 1]
        found.append(([worst, *tied], max((b for b in breaks if worst in b.columns), key=lambda b: b.change)))
        breaks = [one for one in breaks if worst not in one.columns]
    return found
