"""Searching for two or three columns whose sum, difference, product or ratio is the target."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ....data.arrays import Positions
from ....data.duplicates.matching import Floats
from .target import Target

MOST_COLUMNS = 120
"""A wider table is first cut down to the columns most tied to the target or to another column."""
SCREENING_ROWS, SEARCH_ROWS, FEWEST_ROWS = 150, 4000, 20
SEED_PAIRS = 600
"""Triples are grown from this many of the best pairs, and as many of the most correlated."""
SHORTLIST = 3
DIVIDED_ROWS, DIVIDED_COLUMNS = 400, 30
"""A sum or difference over a third column is searched for in this many rows and columns."""
WORTH_TRYING = 0.2
"""A formula is tried if it explains this share of what its columns, less any one, leave unexplained."""
TINY = 1e-12


class Formula(NamedTuple):
    columns: tuple[int, ...]
    weights: Floats
    logs: bool
    """Whether the weights apply to logarithms, which makes it a product or ratio."""
    divided: bool = False
    """Whether the last column has no weight, and divides the others."""

    def of(self, table: Floats) -> Floats:
        values = table[:, self.columns]
        if self.divided:
            return _over(values[:, :-1], values[:, -1]) @ self.weights
        return (_logs(values) if self.logs else values) @ self.weights

    def written(self, names: list[str]) -> str:
        if self.divided:
            above = Formula(self.columns[:-1], self.weights, logs=False).written(names)
            return f"{above}, divided by {names[self.columns[-1]]},"
        terms = sorted(zip(self.weights, (names[c] for c in self.columns), strict=True), reverse=True)
        if (np.abs(self.weights) != 1).any():
            kind = "that multiplies powers" if self.logs else "that adds multiples"
            return f"{kind} of {', '.join(name for _, name in terms[:-1])} and {terms[-1][1]}"
        signs = "*/" if self.logs else "+-"
        return terms[0][1] + "".join(f" {signs[int(weight < 0)]} {name}" for weight, name in terms[1:])


def promising_formulas(table: Floats, target: Target) -> Iterator[Formula]:
    """Formulas worth probing, found by least squares on a (rows, columns) array; pairs before triples."""
    tried, found = set(), []
    events = [event.astype(float) for event in target.events.values()]
    for logs in (False, True):
        values = _logs(table[:SEARCH_ROWS]) if logs else table[:SEARCH_ROWS]
        if target.classes:
            outcomes = events[:1] if len(events) == 2 else events
        else:
            outcomes = [_logs(target.values) if logs else target.values, *events[:1]]
        for y in outcomes:
            for columns in _searches(values, y[:SEARCH_ROWS]):
                found.append((columns, logs, _fitted(values[:, columns], y[:SEARCH_ROWS])))
    for columns, logs, weights in sorted(found, key=lambda entry: len(entry[0])):
        if (columns, logs) not in tried:
            tried.add((columns, logs))
            yield Formula(columns, np.where(weights * weights.max() > 0, 1.0, -1.0), logs)
        yield Formula(columns, weights, logs)
    for y in events[: 1 if len(events) == 2 else None] if target.classes else [target.values]:
        yield from _divided(table[:DIVIDED_ROWS], y[:DIVIDED_ROWS])


def _divided(table: Floats, y: Floats) -> Iterator[Formula]:
    """The best formula of the form (a + b) / c or (a - b) / c, unless the table is very wide."""
    if table.shape[1] > MOST_COLUMNS:
        return
    kept, found = _screened(_standard(table), _standard(y), DIVIDED_COLUMNS), []
    a, b = np.triu_indices(len(kept), 1)
    for divisor in kept:
        x = _standard(_over(table[:, kept], table[:, divisor]))
        r = x.T @ _standard(y)
        pair_r2 = _pairs(x.T @ x, r, a, b)[0]
        best = _best(pair_r2, np.maximum(r[a] ** 2, r[b] ** 2), 1)
        found += [(pair_r2[n], int(kept[a[n]]), int(kept[b[n]]), int(divisor)) for n in best]
    if found and len(set(columns := max(found)[1:])) == len(columns):
        weights = _fitted(_over(table[:, columns[:-1]], table[:, columns[-1]]), y)
        for tried in (np.where(weights > 0, 1.0, -1.0), weights):
            yield Formula(columns, tried, logs=False, divided=True)


def _searches(values: Floats, y: Floats) -> set[tuple[int, ...]]:
    """Filling gaps would blur an exact formula, so search the full columns, and then the full rows."""
    values, y = values[~np.isnan(y)], y[~np.isnan(y)]
    if len(y) < FEWEST_ROWS:
        return set()
    gaps, found = np.isnan(values), set()
    shares = gaps.mean(axis=0)
    choices = {tuple(np.flatnonzero(shares <= limit)) for limit in (0, 0.05, 0.25, 0.6)}
    for columns in (np.array(choice) for choice in choices if len(choice) > 1):
        missing = gaps[:, columns].sum(axis=1)
        rows = missing <= np.sort(missing)[min(SCREENING_ROWS, len(y) // 4)]
        if rows.sum() >= FEWEST_ROWS:
            best = _search(_standard(values[np.ix_(rows, columns)]), _standard(y[rows]))
            found |= {tuple(sorted(map(int, columns[chosen]))) for chosen in best}
    return found


def _search(x: Floats, y: Floats) -> list[Positions]:
    """The best pairs and triples, worked out from correlations alone."""
    kept = _screened(x, y)
    x = x[:, kept]
    ties, r = x.T @ x, x.T @ y
    a, b = np.triu_indices(len(kept), 1)
    pair_r2, spare, rest = _pairs(ties, r, a, b)
    best = _best(pair_r2, np.maximum(r[a] ** 2, r[b] ** 2))
    found = [kept[[a[n], b[n]]] for n in best]

    pairs = np.zeros_like(ties)
    pairs[a, b] = pairs[b, a] = pair_r2
    seeds = np.union1d(np.argsort(-pair_r2)[:SEED_PAIRS], np.argsort(spare)[:SEED_PAIRS])
    a, b, spare, rest = a[seeds], b[seeds], spare[seeds, None], rest[seeds, None]
    lean = ties[b] - ties[a, b][:, None] * ties[a]
    new = r - ties[a] * r[a, None] - lean * rest / spare
    room = 1 - ties[a] ** 2 - lean**2 / spare
    triple_r2 = pair_r2[seeds, None] + np.where(room > TINY, new**2 / np.maximum(room, TINY), 0)
    without_one = np.maximum(np.maximum(pairs[a], pairs[b]), pair_r2[seeds, None])
    seed, third = np.divmod(_best(triple_r2.ravel(), without_one.ravel(), 3 * SHORTLIST), len(kept))
    return found + [kept[[a[n], b[n], c]] for n, c in zip(seed, third, strict=True)]


def _pairs(ties: Floats, r: Floats, a: Positions, b: Positions) -> tuple[Floats, Floats, Floats]:
    """What each pair explains; the variance of `b` that `a` leaves; and its tie to the target."""
    spare = np.maximum(1 - ties[a, b] ** 2, TINY)
    rest = r[b] - ties[a, b] * r[a]
    return r[a] ** 2 + rest**2 / spare, spare, rest


def _best(r2: Floats, before: Floats, count: int = SHORTLIST) -> Positions:
    worthy = np.flatnonzero(r2 - before > WORTH_TRYING * np.maximum(1 - before, 1e-6))
    return worthy[np.argsort(-r2[worthy])[:count]]


def _screened(x: Floats, y: Floats, most: int = MOST_COLUMNS) -> Positions:
    """Columns that cancel are correlated with each other, and columns that add up are with the target."""
    if x.shape[1] <= most:
        return np.arange(x.shape[1])
    few = _standard(x[:SCREENING_ROWS]).astype(np.float32)
    closest = np.zeros(x.shape[1], np.float32)
    for start in range(0, x.shape[1], MOST_COLUMNS):
        ties = np.triu(np.abs(few[:, start : start + MOST_COLUMNS].T @ few[:, start:]), 1)
        closest[start:] = np.maximum(closest[start:], ties.max(axis=0))
        own = slice(start, start + MOST_COLUMNS)
        closest[own] = np.maximum(closest[own], ties.max(axis=1))
    return np.union1d(*(np.argsort(-ties)[: most // 2] for ties in (closest, np.abs(y @ x))))


def _fitted(values: Floats, y: Floats) -> Floats:
    full = ~np.isnan(values).any(axis=1) & ~np.isnan(y)
    if not full.any():
        return np.zeros(values.shape[1])
    weights = np.linalg.lstsq(values[full] - values[full].mean(axis=0), y[full] - y[full].mean())[0]
    return weights if weights.max() > 0 else -weights


def _standard(values: Floats) -> Floats:
    """Columns centred and of length one, with zeros in the gaps."""
    present = ~np.isnan(values)
    values = np.where(present, values, 0)
    values = (values - values.sum(axis=0) / np.maximum(present.sum(axis=0), 1)) * present
    lengths = np.linalg.norm(values, axis=0)
    return values / np.where(lengths > 0, lengths, 1)


def _over(values: Floats, divisor: Floats) -> Floats:
    return values / np.where(np.abs(divisor) > TINY, divisor, np.nan)[:, None]


def _logs(values: Floats) -> Floats:
    return np.log(np.where(values > 0, values, np.nan))
