"""The training rows that a search for leaks reads, and what it reports."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ....config.reading import Kind
from ....data.arrays import Positions, seen_before
from ....data.column_profile import ColumnProfile
from ....data.duplicates.matching import MISSING_VALUE, Floats
from ....data.splitting.by_time import instants
from ....data.splitting.sampling import among_first
from ....data.splitting.sides import Train
from .neighbours import SortedColumn, Strength
from .target import Target

MOST_ROWS = 20_000
"""A leak that matters shows in so many rows."""
MOST_CELLS = 2_000_000
"""A wide table gets fewer rows, which bounds the time."""
FEWEST_ROWS = 1000
"""However wide the table, so many rows are read."""
ROWS_PER_CLASS = 200
"""A rare class is topped up to this, or a sample might hold too little of it to show its leak."""
ALPHA = 1e-4
"""The significance level for a whole table. It is strict because a finding can stop the run."""
LEAST_PRESENT = 0.1
"""Values that are present in a smaller share of the rows give little away."""
SERIES = 0.9
"""If time explains this much of the target, so does any trend, and any earlier value of the target."""
EASY = 0.45, 0.9
NEARLY_AS_GOOD = 3
"""One score is nearly as good as another if it leaves at most this many times as much unexplained."""


@dataclass(frozen=True)
class Limits:
    """The thresholds of `target_leakage`."""

    near_exact: float
    strong: float
    missing_or_word: float
    identifier: float
    given_away: float


@dataclass(frozen=True)
class Leak:
    columns: list[str]
    how: str
    """One sentence, without its full stop."""
    strength: float
    limit: float
    fails: bool = False
    rows: Positions = field(default_factory=lambda: np.empty(0, np.intp))
    """Positions in the sample of the rows that it gives away, where it is only some."""
    is_usual: bool = False
    """Whether honest columns show as much where the target is this easy."""


class LeakSearch:
    """A shuffled sample of the training rows. `scores` is how much of the target each column explains."""

    def __init__(self, train: Train) -> None:
        self.kind, self.target_name = train.schema.kind, train.schema.target
        self.rows, self.is_sample = _sample_rows(train)
        y, units = train.y.iloc[self.rows], train.units[self.rows]
        if y.dtype == "category":
            self.target = Target(y.cat.codes.to_numpy(float), list(y.cat.categories), units)
        else:
            self.target = Target(y.to_numpy(), [], units)
        self.by_target = SortedColumn(self.target.values, self.target, ordered=not self.target.classes)
        # A model may follow a trend in the declared time, since the test rows all come later.
        skipped = {*train.study.withheld, train.study.time}
        self.cells = dict(train.fetch(self.rows, [n for n in train.frame if n not in skipped]).items())
        self.values = {name: _sortable(cells, self.kind(name)) for name, cells in self.cells.items()}
        self.columns: dict[str, SortedColumn] = {}
        for name, values in self.values.items():
            ordered = self.kind(name) in ("number", "date", "identifier")
            self.columns[name] = SortedColumn(np.fmax(values, MISSING_VALUE), self.target, ordered)
        self.series: SortedColumn | None = None
        """The rows' times, if the target is a time series."""
        if train.study.is_ordered:
            times = SortedColumn(
                np.fmax(instants(train.frame, train.study)[self.rows], MISSING_VALUE), self.target
            )
            self._by_time = times.explains().score
            self.series = times if self._by_time >= SERIES else None
        self.scores = {name: self.score(column.explains()) for name, column in self.columns.items()}

    def about(self, event: str) -> str:
        """The words for one of `Target.outcomes`."""
        return f"whether {self.target_name} {event}" if event else self.target_name

    def is_easy(self, without: list[str]) -> bool:
        """Whether two other columns each explain much of the target, though neither reproduces it."""
        return (
            sum(EASY[0] <= score < EASY[1] for name, score in self.scores.items() if name not in without) >= 2
        )

    def is_significant(self, evidence: float, tries: float = 1) -> bool:
        """With Bonferroni's correction, for so many `tries` in each column."""
        return bool(evidence >= np.log(len(self.columns) * tries / ALPHA))

    def score(self, strength: Strength, tries: float = 1) -> float:
        """The score if it is significant and, in a series, clearly better than time's own; otherwise 0."""
        if self.series and is_nearly_as_good(self._by_time, strength.score):
            return 0.0
        return strength.score if self.is_significant(strength.evidence, tries) else 0.0

    def score_where_present(self, values: Floats, target: Target, tries: float = 1) -> float:
        """The share of `target` that `values` explain in the rows that have one."""
        present = ~np.isnan(values)
        if present.mean() < LEAST_PRESENT:
            return 0.0
        target = target if present.all() else target.take(present)
        return self.score(SortedColumn(values[present], target).explains(), tries)


def is_nearly_as_good(other: float, score: float) -> bool:
    return 1 - other <= NEARLY_AS_GOOD * (1 - score)


def _sample_rows(train: Train) -> tuple[Positions, bool]:
    """Shuffled positions, one for each set of copies; and whether other rows were left out too."""
    rows = np.random.default_rng(0).permutation(len(train))
    if not train.study.is_grouped and train.units.max() + 1 < len(train):
        rows = rows[~seen_before(train.units[rows])]
    count = np.clip(MOST_CELLS // len(train.schema.columns), FEWEST_ROWS, MOST_ROWS)
    if train.y.dtype != "category" or len(rows) <= count:
        return rows[:count].copy(), len(rows) > count
    classes = train.y.array
    early = among_first(classes.codes[rows], np.full(len(classes.categories), ROWS_PER_CLASS))
    wanted = np.union1d(np.arange(count), np.flatnonzero(early)[:MOST_ROWS])
    return np.random.default_rng(0).permutation(rows[wanted]), len(rows) > len(wanted)


def _sortable(column: pd.Series, kind: Kind) -> Floats:
    """Floats in the column's own order, NaN where it is missing. In text, `A9` comes before `A10`."""
    if kind in ("number", "boolean", "date"):
        return ColumnProfile(column, kind).values
    codes, levels = pd.factorize(column)
    words = pd.Series(levels, dtype="str")
    keys = pd.DataFrame(
        {"stem": words.str.replace(r"\d+", "", regex=True), "size": words.str.len(), "word": words}
    )
    return np.append(np.argsort(keys.sort_values(list(keys)).index), np.nan)[codes]
