"""Searching for two or three columns whose sum, difference, product or ratio is the target.

Least squares proposes the formulas: on the values for sums, and on their logarithms for products. The fit of
every pair and triple follows from one correlation matrix, so no regression is run until the shortlist.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ....data.arrays import Positions
from ....data.duplicates.matching import Floats

SEARCH_ROWS = 4000
"""Enough to tell columns that cancel from columns that are merely correlated."""
SCREENING_ROWS = 150
"""Enough to see a nearly exact relation."""
MOST_COLUMNS = 120
"""The time grows with the square of the columns, so a wider table is first screened down to this many."""
DIVIDED_COLUMNS = 30
"""The search for (a + b) / c grows with the cube, so it gets fewer columns."""
DIVIDED_ROWS = 400
"""It also gets fewer rows, but enough to hold some of a rare class."""
SEED_PAIRS = 600
"""Triples are grown from this many of the best pairs, and as many of the most correlated."""
SHORTLIST = 3
"""So many of the best pairs and triples are tried, since the best line need not sort the rows best."""
LEAST_GAIN = 0.2
"""Each column of a formula must explain this share of what the others leave unexplained."""
MISSING_SHARES = (0, 0.05, 0.25, 0.6)
"""The columns with at most each share of missing values are searched together, in their fullest rows."""
TINY = 1e-12
"""A variance or divisor below this is rounding error."""


class Formula(NamedTuple):
    columns: tuple[int, ...]
    weights: Floats
    """One for each column, the largest of size 1. A last column without one divides the others."""
    logs: bool = False
    """Whether the weights apply to logarithms, which makes it a product or ratio."""

    def of(self, table: Floats) -> Floats:
        values = table[:, self.columns]
        if len(self.weights) < len(self.columns):
            return _over(values[:, :-1], values[:, -1]) @ self.weights
        return (_logs(values) if self.logs else values) @ self.weights

    def written(self, names: list[str]) -> str:
        text = ""
        for weight, column in sorted(zip(self.weights, self.columns, strict=False), reverse=True):
            size, term = f"{abs(weight):.2g}", names[column]
            if size != "1":
                term = f"{term}^{size}" if self.logs else f"{size} * {term}"
            plus, minus = "*/" if self.logs else "+-"
            text += f" {minus if weight < 0 else plus} {term}" if text else term
        return f"({text}) / {names[self.columns[-1]]}" if len(self.weights) < len(self.columns) else text


def promising_formulas(table: Floats, y: Floats, *, is_number: bool) -> Iterator[Formula]:
    """For a (rows, columns) array that may hold NaN. `y` is a number, or else 0 or 1."""
    table, y = table[:SEARCH_ROWS], y[:SEARCH_ROWS]
    for logs in (False, True):
        values = _logs(table) if logs else table
        outcome = _logs(y) if logs and is_number else y
        for columns in _shortlist(values, outcome):
            yield Formula(columns, _weights(values[:, columns], outcome), logs)
    if table.shape[1] <= MOST_COLUMNS:
        yield from _divided(table, y)


def _shortlist(values: Floats, y: Floats) -> list[tuple[int, ...]]:
    """Filling in missing values would blur an exact formula, so it keeps to full columns or full rows."""
    values, y = values[~np.isnan(y)], y[~np.isnan(y)]
    if not len(y):
        return []
    missing, found = np.isnan(values), list[tuple[int, ...]]()
    shares = missing.mean(axis=0)
    for columns in dict.fromkeys(tuple(np.flatnonzero(shares <= limit)) for limit in MISSING_SHARES):
        if len(columns) > 1:
            counts = missing[:, columns].sum(axis=1)
            rows = counts <= np.sort(counts)[min(SCREENING_ROWS, len(y) // 4)]
            x, outcome = _standard(values[np.ix_(rows, columns)]), _standard(y[rows])
            kept = _screened(x, outcome, MOST_COLUMNS)
            for chosen in _best_pairs_and_triples(x[:, kept], outcome):
                found.append(tuple(sorted(int(columns[kept[n]]) for n in chosen)))
    return list(dict.fromkeys(found))


def _best_pairs_and_triples(x: Floats, y: Floats) -> list[tuple[int, ...]]:
    between, r = x.T @ x, x.T @ y
    a, b = np.triu_indices(len(r), 1)
    pair_r2 = _pair_r2(between, r)
    best = _best(pair_r2[a, b], np.maximum(r[a] ** 2, r[b] ** 2), SHORTLIST)
    pairs = list(zip(a[best], b[best], strict=True))

    seeds = np.union1d(*(np.argsort(-merit[a, b])[:SEED_PAIRS] for merit in (pair_r2, between**2)))
    a, b = a[seeds], b[seeds]
    # One step of Gram-Schmidt for each seed: what every third column has that `a` and `b` do not.
    ab, ra, rb = between[a, b][:, None], r[a, None], r[b, None]
    b_variance, with_b = np.maximum(1 - ab**2, TINY), between[b] - ab * between[a]
    covariance = r - between[a] * ra - with_b * (rb - ab * ra) / b_variance
    variance = 1 - between[a] ** 2 - with_b**2 / b_variance
    seed_r2 = pair_r2[a, b][:, None]
    triple_r2 = seed_r2 + np.where(variance > TINY, covariance**2 / np.maximum(variance, TINY), 0)
    without_one = np.maximum(np.maximum(pair_r2[a], pair_r2[b]), seed_r2)
    # Each triple can be grown from three pairs.
    seed, third = np.divmod(_best(triple_r2.ravel(), without_one.ravel(), 3 * SHORTLIST), len(r))
    return [*pairs, *zip(a[seed], b[seed], third, strict=True)]


def _divided(table: Floats, y: Floats) -> Iterator[Formula]:
    """The best formula of the form (a + b) / c or (a - b) / c."""
    few, outcome = table[:DIVIDED_ROWS], _standard(y[:DIVIDED_ROWS])
    kept, found = _screened(_standard(few), outcome, DIVIDED_COLUMNS), []
    a, b = np.triu_indices(len(kept), 1)
    for divisor in kept:
        x = _standard(_over(few[:, kept], few[:, divisor]))
        r = x.T @ outcome
        r2 = _pair_r2(x.T @ x, r)[a, b]
        for n in _best(r2, np.maximum(r[a] ** 2, r[b] ** 2), 1):
            found.append((r2[n], int(kept[a[n]]), int(kept[b[n]]), int(divisor)))
    if found:
        columns = max(found)[1:]
        yield Formula(columns, _weights(_over(table[:, columns[:2]], table[:, columns[2]]), y))


def _pair_r2(between: Floats, r: Floats) -> Floats:
    """Each pair's R², from the columns' correlations `between` each other and `r` with the target."""
    return r[:, None] ** 2 + (r - between * r[:, None]) ** 2 / np.maximum(1 - between**2, TINY)


def _best(r2: Floats, without_one: Floats, count: int) -> Positions:
    gaining = np.flatnonzero(r2 - without_one > LEAST_GAIN * np.maximum(1 - without_one, TINY**0.5))
    return gaining[np.argsort(-r2[gaining])[:count]]


def _screened(x: Floats, y: Floats, most: int) -> Positions:
    """Columns that cancel are correlated with each other, and columns that add up are with the target."""
    if x.shape[1] <= most:
        return np.arange(x.shape[1])
    few = _standard(x[:SCREENING_ROWS]).astype(np.float32)
    closest = np.zeros(x.shape[1], np.float32)
    for start in range(0, x.shape[1], MOST_COLUMNS):  # in blocks, to bound memory
        block = slice(start, start + MOST_COLUMNS)
        between = np.triu(np.abs(few[:, block].T @ few[:, start:]), 1)
        closest[start:] = np.maximum(closest[start:], between.max(axis=0))
        closest[block] = np.maximum(closest[block], between.max(axis=1))
    return np.union1d(*(np.argsort(-merit)[: most // 2] for merit in (closest, np.abs(y @ x))))


def _weights(values: Floats, y: Floats) -> Floats:
    full = ~np.isnan(values).any(axis=1) & ~np.isnan(y)
    if not full.any():
        return np.zeros(values.shape[1])
    weights = np.linalg.lstsq(values[full] - values[full].mean(axis=0), y[full] - y[full].mean())[0]
    weights /= np.abs(weights).max() or 1
    return weights if weights.max() > 0 else -weights


def _standard(values: Floats) -> Floats:
    """Columns centred and of length one, with zeros for missing values."""
    missing = np.isnan(values)
    values = np.where(missing, 0, values)
    values -= values.sum(axis=0) / np.maximum(len(values) - missing.sum(axis=0), 1)
    values[missing] = 0
    lengths = np.linalg.norm(values, axis=0)
    return values / np.where(lengths > 0, lengths, 1)


def _over(values: Floats, divisor: Floats) -> Floats:
    return values / np.where(np.abs(divisor) > TINY, divisor, np.nan)[:, None]


def _logs(values: Floats) -> Floats:
    return np.log(np.where(values > 0, values, np.nan))
