"""Columns that determine another, as a postcode does its city, in all but a few rows."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ....data.splitting.sides import Train

SCREENING_ROWS = 5000
MOST_COLUMNS = 100
FEWEST_KEYS = 8
"""A column with fewer values agrees with another too easily."""
MOST_BROKEN = 0.05
"""A dependency is kept by all but this share of the rows."""
BY_CHANCE = 0.3
"""Two rows differ in the determined column at least this often, or agreeing would prove little."""
MAJORITY = 4
"""A key's value is known once this many training rows have it, and as many times more than any other."""
SCATTERED = 0.75
"""Errors are scattered: this share of the rows that disagree are so outvoted. Real exceptions are not."""


def likely_dependencies(train: Train, keys: list[str], names: list[str]) -> Iterator[tuple[str, str]]:
    """Pairs of a key and one of `names`, screened in a sample."""
    keys, names = keys[:MOST_COLUMNS], names[:MOST_COLUMNS]
    rows = np.sort(np.random.default_rng(0).permutation(len(train))[:SCREENING_ROWS])
    codes = train.fetch(rows, list(dict.fromkeys([*keys, *names]))).apply(lambda c: pd.factorize(c)[0])
    values = codes[names].to_numpy()
    varied = _differing(values[1:], np.random.default_rng(0).permutation(values[1:])) >= BY_CHANCE
    for key in keys:
        order = codes[key].to_numpy().argsort(kind="stable")
        ordered = codes[key].to_numpy()[order]
        pairs = np.flatnonzero((ordered[1:] == ordered[:-1]) & (ordered[1:] >= 0))
        if ordered[-1] + 1 >= FEWEST_KEYS and len(pairs) >= len(rows) / 4:
            broken = _differing(values[order[pairs]], values[order[pairs + 1]])
            yield from (
                (key, n)
                for n, kept in zip(names, varied & (broken <= 2 * MOST_BROKEN), strict=True)
                if kept and n != key
            )


def usual_values(keys: pd.Series, values: pd.Series) -> pd.Series:
    """By key, the value that nearly all of its rows have. Empty if the exceptions look real."""
    counts = values.groupby([keys, values], observed=True).size().sort_values(ascending=False, kind="stable")
    is_first = ~counts.index.get_level_values(0).duplicated()
    first, others = counts[is_first].reset_index(level=1, name="\0rows"), counts[~is_first]
    runner_up = others.groupby(level=0, observed=True).max().reindex(first.index, fill_value=1)
    known = first.iloc[:, 1] >= MAJORITY * runner_up
    in_known = others[others.index.get_level_values(0).isin(first.index[known])]
    if others.sum() > MOST_BROKEN * counts.sum() or in_known.sum() < SCATTERED * others.sum():
        return pd.Series()
    return first.loc[known].iloc[:, 0]


def _differing(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    present = (first >= 0) & (second >= 0)
    return ((first != second) & present).sum(axis=0) / present.sum(axis=0).clip(1)
