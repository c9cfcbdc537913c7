"""A sample of the table as one numeric matrix, so that matrix products can relate every column to every
other.

A number is seen through its rank and its distance from the middle, a category through its frequent levels,
and a column with gaps through where they are.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....data.column_profile import ColumnProfile
from ....data.profile import Columns, Profile, sampled_columns, shared
from .two_samples import midranks

MOST_COLUMNS = 200
MOST_ROWS = 20_000
MOST_CELLS = 800_000
SHOWN_LEVELS = 5
RAREST_LEVEL = 0.02
FEWEST_ROWS = 10

Matrix = NDArray[np.float32]
Rows = NDArray[np.intp]


class View(NamedTuple):
    column: str
    shows: Literal["rank", "extremity", "level", "levels", "gaps"]
    level: str = ""

    def __str__(self) -> str:
        phrases = {
            "extremity": f"the distance of {self.column} from its median",
            "level": f"{self.column} being {self.level!r}",
            "gaps": f"the gaps in {self.column}",
        }
        return phrases.get(self.shows, self.column)


@dataclass(frozen=True)
class Sample:
    rows: Rows
    """Positions within the side."""
    size: int
    """How many rows the side has."""
    columns: Columns
    """The viewed columns and those with gaps, at `rows`."""
    values: Matrix
    """View by row. Centred, scaled alike on both sides, and 0 where unknown."""
    known: Matrix

    @cached_property
    def squares(self) -> Matrix:
        return self.values**2

    @cached_property
    def shared_rows(self) -> NDArray[np.float64]:
        """For each two views, on how many rows both are known."""
        return (self.known @ self.known.T).astype(float)

    @cached_property
    def correlations(self) -> NDArray[np.float64]:
        """Between each two views, over the rows where both are known."""
        squares = self.squares @ self.known.T
        found = self.values @ self.values.T / np.sqrt(np.maximum(squares * squares.T, 1e-12))
        return found.astype(float).clip(-0.9999, 0.9999)

    def spread_out(self, scores: NDArray[np.floating], used: NDArray[np.bool_]) -> NDArray[np.float64]:
        """The sample's `scores` at their places in the side, NaN elsewhere."""
        whole = np.full(self.size, np.nan)
        whole[self.rows[used]] = scores[used]
        return whole


@dataclass(frozen=True)
class Views:
    names: list[View]
    train: Sample
    test: Sample
    caveat: str
    """What was sampled, as a sentence with a leading space; empty if nothing was."""

    @cached_property
    def columns(self) -> NDArray[np.object_]:
        return np.array([view.column for view in self.names], object)

    def showing(self, what: str) -> NDArray[np.bool_]:
        return np.array([view.shows == what for view in self.names], bool)

    def of(self, columns: set[str]) -> NDArray[np.bool_]:
        return np.array([view.column in columns for view in self.names], bool)


@shared
def views_of(profile: Profile) -> Views:
    features = profile.features("number", "boolean", "date", "category")
    columns = [*features[:: -(-len(features) // MOST_COLUMNS) or 1], profile.schema.target]
    sizes = len(profile.split.train), len(profile.split.test)
    most = min(MOST_ROWS, MOST_CELLS // len(columns))
    rng = np.random.default_rng(0)
    rows = [
        np.sort(rng.choice(size, most, replace=False)) if size > most else np.arange(size) for size in sizes
    ]
    names = list(dict.fromkeys([*columns, *(n for n in profile.features() if profile.train[n].missing)]))
    sides = [
        sampled_columns(s, r, names)
        for s, r in zip((profile.split.train, profile.split.test), rows, strict=True)
    ]
    found = [pair for name in columns for pair in _views(name, profile.train[name], sides)]
    found += list(_level_scores(profile, columns, found, sides))
    matrix = np.array([values for _, values in found], np.float32).reshape(len(found), sum(map(len, rows)))
    parts = [f"{most:,} rows a side"] * (max(sizes) > most)
    parts += [f"{len(columns) - 1} of the {len(features):,} columns"] * (len(columns) <= len(features))
    caveat = f" Relations were probed on a sample of {' and '.join(parts)}." if parts else ""
    train, test = _samples(matrix, rows, sizes, sides)
    return Views([view for view, _ in found], train, test, caveat)


def _views(name: str, train: ColumnProfile, sides: list[Columns]) -> Iterator[tuple[View, Matrix]]:
    """Each view of one column, over the sampled training rows followed by the sampled test rows."""
    gaps = np.concatenate([side[name].is_missing for side in sides])
    blank = np.where(gaps, np.float32("nan"), np.float32(0))
    if train.kind == "category":
        codes, counts = _shared_codes(name, train, sides), train.levels.to_numpy()
        for code in np.argsort(-counts, kind="stable")[: 1 if len(counts) == 2 else SHOWN_LEVELS]:
            if counts[code] >= RAREST_LEVEL * train.present:
                yield View(name, "level", train.levels.index[code]), blank + (codes == code)
    else:
        ranks = blank + _ranks(train, np.concatenate([side[name].values for side in sides]))
        yield View(name, "rank"), ranks
        if train.kind != "boolean" and len(train.edges) > 2 * SHOWN_LEVELS:
            yield View(name, "extremity"), np.abs(ranks - 0.5)
    if train.missing:
        yield View(name, "gaps"), gaps.astype(np.float32)


def _shared_codes(name: str, train: ColumnProfile, sides: list[Columns]) -> Rows:
    """The sampled rows' positions among the training levels; -1 for a gap or a level unseen in training."""
    known = train.levels.index
    return np.concatenate(
        [np.append(known.get_indexer(s[name].levels.index), -1)[s[name].codes] for s in sides]
    )


def _ranks(train: ColumnProfile, values: NDArray[np.float64]) -> Matrix:
    """Ranks among the training values, so that a value is seen alike on both sides."""
    if not train.present:
        return np.zeros(len(values), np.float32)
    counts = np.diff(train.ordered.searchsorted(train.edges, "right"), prepend=0)
    return midranks(counts).astype(np.float32)[train.edges[:-1].searchsorted(values)]


def _level_scores(
    profile: Profile, columns: list[str], found: list[tuple[View, Matrix]], sides: list[Columns]
) -> Iterator[tuple[View, Matrix]]:
    """A category with many levels, each scored by the mean of the number that the levels say most about.

    The means come from every other training row, and those rows are then left out of the view.
    """
    teachers = np.arange(0, sides[0][columns[0]].rows, 2)
    ranks = np.nan_to_num([values[teachers] - 0.5 for view, values in found if view.shows == "rank"])
    for name in columns:
        train = profile.train[name]
        if train.kind == "category" and len(train.levels) > SHOWN_LEVELS and len(ranks):
            codes = _shared_codes(name, train, sides) + 1
            counts = np.bincount(codes[teachers], minlength=len(train.levels) + 1)
            sums = np.array([np.bincount(codes[teachers], rank, len(counts)) for rank in ranks])
            means = sums / (counts + 1)
            scores = np.where(counts > 0, means[(means * sums)[:, 1:].sum(axis=1).argmax()], np.nan)[codes]
            scores[codes == 0] = scores[teachers] = np.nan
            yield View(name, "levels"), scores


def _samples(matrix: Matrix, rows: list[Rows], sizes: tuple[int, int], sides: list[Columns]) -> list[Sample]:
    samples = []
    for part, chosen, size, side in zip(np.hsplit(matrix, [len(rows[0])]), rows, sizes, sides, strict=True):
        unknown = np.isnan(part)
        values, known = np.where(unknown, np.float32(0), part), (~unknown).astype(np.float32)
        values -= (values.sum(axis=1, dtype=float) / known.sum(axis=1).clip(1)).astype(np.float32)[:, None]
        values *= known
        samples.append(Sample(chosen, size, side, values, known))
    squares = sum(np.einsum("ij,ij->i", sample.values, sample.values) for sample in samples)
    scale = np.sqrt(squares / np.maximum(sum(sample.known.sum(axis=1) for sample in samples), 1))
    for sample in samples:
        np.divide(sample.values, np.where(scale > 1e-6, scale, np.inf)[:, None], out=sample.values)
    return samples
