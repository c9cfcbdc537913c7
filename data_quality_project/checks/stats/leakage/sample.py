"""The training rows that a search for leaks reads, and what it reports."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ....config.reading import Kind
from ....data.arrays import Positions
from ....data.column_profile import ColumnProfile
from ....data.duplicates.matching import MISSING_VALUE, Floats
from ....data.splitting.sides import Train
from .probes import Probe, Strength
from .target import Target, sample_rows, target_of

CHANCE = 1e-4
"""The most that chance may contribute, over all the columns of a table."""
FEWEST_PRESENT = 0.1
PEER = 3
"""One score is the peer of another if it leaves at most this many times as much unexplained."""


@dataclass(frozen=True)
class Limits:
    near_exact: float
    strong: float
    gap_or_word: float
    identifier: float
    given_away: float


@dataclass(frozen=True)
class Leak:
    columns: list[str]
    how: str
    """One sentence, without its full stop."""
    strength: float
    limit: float
    near_exact: bool = False
    rows: Positions = field(default_factory=lambda: np.empty(0, np.intp))
    """Positions in the sample of the rows that it gives away, where it is only some."""


class Sample:
    """`scores` holds the share of the target that each column explains alone."""

    def __init__(self, train: Train) -> None:
        self.kind, self.rows = train.schema.kind, sample_rows(train)
        self.name, self.target = train.schema.target, target_of(train, self.rows)
        self.partial = len(self.rows) < len(train) and (
            bool(train.study.group) or len(self.rows) <= train.units.max()
        )
        # A model may follow a trend in the declared time, since the test rows all come later.
        skipped = {*train.study.withheld, train.study.time}
        searched = [name for name in train.frame if name not in skipped]
        self.columns = dict(train.fetch(self.rows, searched).items())
        self.values = {name: _sortable(column, self.kind(name)) for name, column in self.columns.items()}
        self.probes = {
            name: Probe(
                np.fmax(values, MISSING_VALUE),
                self.target,
                self.kind(name) in ("number", "date", "identifier"),
            )
            for name, values in self.values.items()
        }
        self.scores = {name: self.sure(probe.explains()) for name, probe in self.probes.items()}

    def about(self, event: str) -> str:
        return f"whether {self.name} {event}" if event else self.name

    def beyond_chance(self, nats: float, tries: float = 1) -> bool:
        return bool(nats >= np.log(len(self.columns) * tries / CHANCE))

    def sure(self, strength: Strength, tries: float = 1) -> float:
        """The score, or 0 if chance could have given it in so many tries a column."""
        return strength.score if self.beyond_chance(strength.nats, tries) else 0.0

    def where_present(self, values: Floats, target: Target, tries: float = 1) -> float:
        """The share of `target` that `values` explain in the rows that have one."""
        present = ~np.isnan(values)
        if present.mean() < FEWEST_PRESENT:
            return 0.0
        target = target if present.all() else target.part(present)
        return self.sure(Probe(values[present], target).explains(), tries)


def is_peer(rival: float, score: float) -> bool:
    return 1 - rival <= PEER * (1 - score)


def _sortable(column: pd.Series, kind: Kind) -> Floats:
    """Floats in the column's own order, NaN for gaps. In text, `A9` comes before `A10`."""
    if kind in ("number", "boolean", "date"):
        return ColumnProfile(column, kind).values
    codes, levels = pd.factorize(column)
    words = pd.Series(levels, dtype="str")
    keys = pd.DataFrame(
        {"stem": words.str.replace(r"\d+", "", regex=True), "size": words.str.len(), "word": words}
    )
    return np.append(np.argsort(keys.sort_values(list(keys)).index), np.nan)[codes]
