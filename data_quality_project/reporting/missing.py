"""Where the missing values are, and which of them come together."""

from dataclasses import dataclass

import numpy as np

from . import charts
from .columns import Columns
from .grids import Grid
from .svg import Chart
from .text import listed, percent

SHOWN_PATTERNS = 6
SLICES = 80
"""A ribbon shades this many equal parts of the source."""


@dataclass(frozen=True)
class Ribbon:
    """Where one column is missing, from the first row of the source to the last."""

    strip: Chart
    train: float
    test: float | None = None


def incomplete(columns: Columns) -> list[str]:
    """The columns with missing values, those with most first."""
    counts = {
        n: sum(side.missing for side in columns.sides(n).values()) for n in columns.split.schema.columns
    }
    return sorted((name for name, count in counts.items() if count), key=lambda name: -counts[name])


def ribbons(columns: Columns, names: list[str]) -> list[Ribbon]:
    split = columns.split
    train, test = split.train.frame.index.to_numpy(), split.test.frame.index.to_numpy()
    if "test" in split.notes:  # The test rows have a source of their own, which is drawn after the first.
        test = test + train.max() + 1
    places = np.r_[train, test]
    ranks = np.cumsum(np.bincount(places))[places] - 1
    slices = ranks * min(SLICES, len(places)) // len(places)
    sizes = np.maximum(np.bincount(slices), 1)

    def ribbon(name: str) -> Ribbon:
        shares = np.bincount(slices[_is_missing(columns, name)], minlength=len(sizes)) / sizes
        return Ribbon(charts.strip(name, shares), *(c.missing / c.rows for c in columns.sides(name).values()))

    return [ribbon(name) for name in names]


def patterns(columns: Columns, names: list[str]) -> Grid | None:
    """The commonest sets of columns that are missing in the same row."""
    if len(names) < 2:
        return None
    missing = {name: _is_missing(columns, name) for name in names}
    # Rows with the same pattern have the same sum of their missing columns' random keys.
    keys = np.random.default_rng(0).integers(2**64, size=len(names), dtype=np.uint64)
    sums = np.zeros(len(columns.split.train) + len(columns.split.test), np.uint64)
    for key, mask in zip(keys, missing.values(), strict=True):
        sums[mask] += key
    _, examples, counts = np.unique(sums, return_index=True, return_counts=True)
    rows = []
    for at in np.argsort(-counts, kind="stable")[:SHOWN_PATTERNS]:
        together = listed([name for name, mask in missing.items() if mask[examples[at]]])
        rows.append([together or "(none)", f"{counts[at]:,}", percent(counts[at] / len(sums))])
    return Grid("Missing in the same row", ["columns", "rows", "share"], rows)


def _is_missing(columns: Columns, name: str) -> np.ndarray:
    return np.concatenate([side.is_missing for side in columns.sides(name).values()])
