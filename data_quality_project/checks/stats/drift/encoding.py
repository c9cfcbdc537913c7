"""A sample of each side as a numeric matrix, so that one matrix product relates all pairs of columns.

A number becomes its rank, and its distance from the median, which shows a U-shaped relation. A category
becomes indicators of its frequent levels. A column with missing values also gets an indicator of those.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....data.column_profile import ColumnProfile
from ....data.profile import Columns, Profile, sampled_columns, shared
from ....data.splitting.sides import Positions
from .two_samples import midranks

MAX_COLUMNS = 200
"""The work grows with the square of the columns."""
MAX_ROWS = 20_000
"""On this many rows of a side, a correlation is known to within 0.01."""
MAX_CELLS = 800_000
"""A wide table gives fewer rows, to bound the time."""
MAX_LEVELS = 5
"""Only this many of a category's levels get an indicator."""
MIN_LEVEL_SHARE = 0.02
"""The indicator of a rarer level is too noisy to correlate."""
MIN_ROWS = 10
"""Fewer rows are not compared with anything."""

Matrix = NDArray[np.float32]


class Variable(NamedTuple):
    column: str
    kind: Literal["rank", "distance", "level", "missing"]
    level: str = ""

    def __str__(self) -> str:
        return {
            "rank": self.column,
            "distance": f"the distance of {self.column} from its median",
            "level": f"{self.column} being {self.level!r}",
            "missing": f"{self.column} being missing",
        }[self.kind]


@dataclass(frozen=True)
class EncodedSide:
    rows: Positions
    """The sampled rows' positions within the side."""
    size: int
    """How many rows the side has."""
    columns: Columns
    """The encoded columns and all those with missing values, at `rows`."""
    values: Matrix
    """Variable by row. Centred, scaled alike on both sides, and 0 where missing."""
    known: Matrix
    """1 where a value is known, and 0 where it is missing."""

    @cached_property
    def squares(self) -> Matrix:
        return self.values**2

    @cached_property
    def shared_rows(self) -> NDArray[np.float64]:
        """For each two variables, on how many rows both are known."""
        return (self.known @ self.known.T).astype(float)

    @cached_property
    def correlations(self) -> NDArray[np.float64]:
        """Between each two variables, over the rows where both are known."""
        squares = self.squares @ self.known.T
        return (self.values @ self.values.T / np.sqrt(np.maximum(squares * squares.T, 1e-12))).astype(float)

    def on_all_rows(self, scores: NDArray[np.floating], used: NDArray[np.bool_]) -> NDArray[np.float64]:
        """The `used` of the sample's `scores` at their positions in the side, and NaN elsewhere."""
        whole = np.full(self.size, np.nan)
        whole[self.rows[used]] = scores[used]
        return whole


@dataclass(frozen=True)
class Encoding:
    variables: list[Variable]
    train: EncodedSide
    test: EncodedSide
    caveat: str
    """What was sampled, as a sentence with a leading space; empty if nothing was."""

    @cached_property
    def columns(self) -> NDArray[np.object_]:
        """Each variable's column."""
        return np.array([variable.column for variable in self.variables], object)

    def of_kind(self, kind: str) -> NDArray[np.bool_]:
        return np.array([variable.kind == kind for variable in self.variables], bool)

    def of_columns(self, names: set[str]) -> NDArray[np.bool_]:
        return np.array([variable.column in names for variable in self.variables], bool)


@shared
def encode(profile: Profile) -> Encoding:
    features = profile.features("number", "boolean", "date", "category")
    step = max(1, int(np.ceil(len(features) / MAX_COLUMNS)))
    names = [*features[::step], *filter(None, [profile.schema.target])]
    fetched = list(dict.fromkeys([*names, *(n for n in profile.features() if profile.train[n].missing)]))
    most = min(MAX_ROWS, MAX_CELLS // len(names))
    rng = np.random.default_rng(0)
    sides = []
    for side in (profile.split.train, profile.split.test):
        size = len(side)
        rows = np.sort(rng.choice(size, most, replace=False)) if size > most else np.arange(size)
        columns = sampled_columns(side, rows, fetched)
        found = dict(pair for name in names for pair in _variables(name, profile.train[name], columns[name]))
        matrix = np.array(list(found.values()), np.float32).reshape(len(found), len(rows))
        sides.append(EncodedSide(rows, size, columns, *_centred(matrix)))
    train, test = sides
    _scale_alike(train, test)
    limits = []
    if max(train.size, test.size) > most:
        limits.append(f"{most:,} rows a side")
    if step > 1:
        limits.append(f"{len(names) - 1} of the {len(features):,} columns")
    caveat = f" Relations were probed on a sample of {' and '.join(limits)}." if limits else ""
    return Encoding(list(found), train, test, caveat)


def _variables(name: str, train: ColumnProfile, sample: ColumnProfile) -> Iterator[tuple[Variable, Matrix]]:
    """The training rows alone decide which variables a column has, so both sides get the same."""
    blank = np.where(sample.is_missing, np.float32("nan"), np.float32(0))
    if train.kind == "category":
        counts = train.levels.to_numpy()
        codes = np.append(train.levels.index.get_indexer(sample.levels.index), -1)[sample.codes]
        # Of two levels, one indicator says it all.
        for code in np.argsort(-counts, kind="stable")[: 1 if len(counts) == 2 else MAX_LEVELS]:
            if counts[code] >= MIN_LEVEL_SHARE * train.present:
                yield Variable(name, "level", train.levels.index[code]), blank + (codes == code)
    else:
        ranks = blank + _ranks(train, sample.values)
        yield Variable(name, "rank"), ranks
        if len(train.edges) > 2 * MAX_LEVELS:  # a frequent value has two edges
            yield Variable(name, "distance"), np.abs(ranks - 0.5)
    if train.missing:
        yield Variable(name, "missing"), sample.is_missing.astype(np.float32)


def _ranks(train: ColumnProfile, values: NDArray[np.float64]) -> Matrix:
    """Ranks among the training values, so that a value is encoded alike on both sides."""
    if not train.present:
        return np.zeros(len(values), np.float32)
    counts = np.diff(train.ordered.searchsorted(train.edges, "right"), prepend=0)
    return midranks(counts.astype(float)).astype(np.float32)[train.edges[:-1].searchsorted(values)]


def _centred(matrix: Matrix) -> tuple[Matrix, Matrix]:
    missing = np.isnan(matrix)
    values, known = np.where(missing, np.float32(0), matrix), (~missing).astype(np.float32)
    values -= (values.sum(axis=1, dtype=float) / known.sum(axis=1).clip(1)).astype(np.float32)[:, None]
    values *= known
    return values, known


def _scale_alike(*sides: EncodedSide) -> None:
    """In place, to a pooled standard deviation of 1."""
    squares = sum(np.einsum("ij,ij->i", side.values, side.values) for side in sides)
    scale = np.sqrt(squares / np.maximum(sum(side.known.sum(axis=1) for side in sides), 1))
    for side in sides:
        np.divide(side.values, np.where(scale > 1e-6, scale, np.inf)[:, None], out=side.values)
