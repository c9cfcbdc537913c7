"""Putting every column, word and formula of a sample of training rows to the probes."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ..splitting.sides import Train
from ..tables.matching import GAP, Floats, Rows
from .formulas import promising_formulas
from .probes import FEW_VALUES, Probe, Region, Strength
from .target import Target, sample_rows, target_of
from .words import telling_words

CHANCE = 1e-4
"""The most that chance may contribute, over all the columns of a table."""
PEER = 3
"""A column is the peer of another if it leaves at most this many times as much unexplained."""
EXACT_BINS = 0.95
FEWEST_PRESENT = 0.1


@dataclass(frozen=True)
class Limits:
    near_exact: float
    strong: float
    strong_for_classes: float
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
    rows: Rows = field(default_factory=lambda: np.empty(0, np.intp))
    """Positions in the sample of the rows that it gives away, where it is only some."""


class Search:
    """One search of the training rows. `scores` holds the share of the target that each column explains."""

    def __init__(self, train: Train, limits: Limits) -> None:
        self.schema, self.limits, self.rows = train.schema, limits, sample_rows(train)
        self.name, self.target = train.schema.target, target_of(train, self.rows)
        self.strong = limits.strong_for_classes if self.target.classes else limits.strong
        # A model may follow a trend in the declared time, since the test rows all come later.
        names = [n for n in train.frame if n not in train.study.withheld and n != train.study.time]
        self.columns = dict(train.frame[names].iloc[self.rows].items())
        self.values = {name: _sortable(column) for name, column in self.columns.items()}
        self.needed = np.log(max(len(names), 1) / CHANCE)
        self.sampled = len(self.rows) < (len(train) if train.study.group else train.units.max() + 1)
        self.scores: dict[str, float] = {}

    def leaks(self) -> list[Leak]:
        """The plainest leak of each column that has one, then the formulas."""
        if self.target.distinct < 2:
            return []
        probes = {name: self._probe(name) for name in self.columns}
        self.scores = {name: self._sure(probe.explains()) for name, probe in probes.items()}
        self.best_two = sorted([0.0, 0.0, *(s for s in self.scores.values() if s < self.limits.near_exact)])[
            -2:
        ]
        found = [leak for name, probe in probes.items() if (leak := next(self._of_column(name, probe), None))]
        return [*found, *self._of_formulas({leak.columns[0] for leak in found if leak.near_exact})]

    def _probe(self, name: str) -> Probe:
        ordered = self.schema.kind(name) in ("number", "date", "identifier")
        return Probe(np.fmax(self.values[name], GAP), self.target, ordered)

    def _sure(self, strength: Strength, tries: float = 1) -> float:
        """The score, or 0 if chance could have given it."""
        return strength.score if strength.nats >= self.needed + np.log(tries) else 0.0

    def _of_column(self, name: str, probe: Probe) -> Iterator[Leak]:
        kind, score, gaps = self.schema.kind(name), self.scores[name], np.isnan(self.values[name])
        limits = self.limits
        if kind == "identifier" and score >= limits.identifier:
            how = f"The order of the identifier {name} explains {score:.0%} of {self.name}"
            yield Leak([name], how, score, limits.identifier)
        if gaps.any() and not gaps.all():
            yield from self._of_flag(
                name, gaps, (f"{name} is present", f"{name} is missing"), exact_only=True
            )
        if score >= limits.near_exact:
            subjects = not probe.ordered and len(probe.sizes) > max(FEW_VALUES, 2 * self.target.distinct)
            how = f"{name} alone reproduces {self.name}: it explains {score:.1%} of it"
            yield Leak([name], how, score, limits.near_exact, not subjects and kind != "identifier")
        if (binning := self._sure(probe.is_binning())) >= EXACT_BINS and score:
            how = f"{name} is {self.name} cut into {len(probe.sizes)} bins, and explains {score:.0%} of it"
            yield Leak([name], how, binning, EXACT_BINS)
        if score >= self.strong and not self._has_peer(score):
            how = f"{name} alone explains {score:.0%} of {self.name}, far more than is usual"
            yield Leak([name], how, score, self.strong)
        if gaps.any() and not gaps.all():
            yield from self._of_flag(name, gaps, (f"{name} is present", f"{name} is missing"))
        if kind != "identifier" and self._shown(region := probe.pure_region()) and region:
            yield self._region_leak(
                name, region, f"{name} is {_described(self.columns[name].iloc[region.rows])}"
            )
        if kind == "number" and not self.target.classes:
            yield from self._of_some_rows(name, gaps)
        if kind in ("text", "category", "identifier") and len(probe.sizes) > FEW_VALUES:
            words, tries = telling_words(self.columns[name], self.target)
            for word, held in words.items():
                yield from self._of_flag(
                    name, held, (f"{name} lacks {word!r}", f"{name} holds the word {word!r}"), tries
                )

    def _has_peer(self, score: float) -> bool:
        """Honest measurements of an easy target come in company, while a leak stands alone."""
        rival = self.best_two[0] if score == self.best_two[1] else self.best_two[1]
        halfway = (self.limits.strong + 3 * self.limits.near_exact) / 4
        return score < halfway and 1 - rival <= PEER * (1 - score)

    def _of_flag(
        self, name: str, flag: np.ndarray, facts: tuple[str, str], tries: int = 1, exact_only: bool = False
    ) -> Iterator[Leak]:
        """A yes-or-no fact about a column: a gap, or a word."""
        probe, limits = Probe(flag.astype(float), self.target, ordered=False), self.limits
        score = self._sure(probe.explains(), tries)
        if score >= (limits.near_exact if exact_only else self.strong):
            how = f"Whether {facts[1]} explains {score:.1%} of {self.name}"
            yield Leak([name], how, score, self.strong, score >= limits.near_exact)
        if exact_only:
            return
        if (binning := self._sure(probe.is_binning(), tries)) >= EXACT_BINS:
            yield Leak(
                [name], f"Whether {facts[1]} tells whether {self.name} is high or low", binning, EXACT_BINS
            )
        if self._shown(region := probe.pure_region(), tries) and region:
            yield self._region_leak(name, region, facts[int(flag[region.rows[0]])])

    def _shown(self, region: Region | None, tries: int = 1) -> bool:
        enough = self.needed + np.log(tries)
        return region is not None and region.nats >= enough and region.coverage >= self.limits.given_away

    def _region_leak(self, name: str, region: Region, where: str) -> Leak:
        how = (
            f"Where {where}, {self.name} {region.event} in {region.purity:.0%} of {len(region.rows):,} rows, "
            f"which gives away {region.coverage:.0%} of such rows"
        )
        return Leak([name], how, region.coverage, self.limits.given_away, rows=region.rows)

    def _of_some_rows(self, name: str, gaps: np.ndarray) -> Iterator[Leak]:
        """A copy of a numeric target in part of the rows, with gaps or other numbers in the rest."""
        values, y, limits = self.values[name], self.target.values, self.limits
        equal = values == y
        share = equal.mean() - (values == np.roll(y, 1)).mean()
        if share >= limits.given_away and len(np.unique(y[equal])) > FEW_VALUES:
            how = f"{name} equals {self.name} in {equal.mean():.0%} of the rows"
            yield Leak([name], how, share, limits.given_away, rows=np.flatnonzero(equal))
        if gaps.any() and (score := self._where_present(values)) >= limits.near_exact:
            how = f"Where {name} is present, it explains {score:.1%} of {self.name}"
            yield Leak([name], how, score, limits.near_exact, rows=np.flatnonzero(~gaps))

    def _where_present(self, values: Floats, tries: float = 1, target: Target | None = None) -> float:
        present, target = ~np.isnan(values), target or self.target
        target = target if present.all() else target.part(present)
        if present.mean() < FEWEST_PRESENT or target.distinct < 2:
            return 0.0
        return self._sure(Probe(values[present], target).explains(), tries)

    def _of_formulas(self, known: set[str]) -> Iterator[Leak]:
        names = [n for n in self.columns if n not in known and self.schema.kind(n) in ("number", "date")]
        if len(names) < 2:
            return
        table, limits = np.array([self.values[name] for name in names]).T, self.limits
        outcomes = {self.name: self.target}
        if self.target.distinct > 2:
            for event, held in self.target.events.items():
                outcomes[f"whether {self.name} {event}"] = Target(
                    held * 1.0, ["no", "yes"], self.target.units
                )
        for formula in promising_formulas(table, self.target):
            columns = [names[column] for column in formula.columns]
            if known.intersection(columns):
                continue
            values, tries = formula.of(table), len(names) ** (len(columns) - 1)
            for what, outcome in outcomes.items():
                if (score := self._where_present(values, tries, outcome)) < self.strong:
                    continue
                alone = max(
                    self._where_present(np.where(np.isnan(values), np.nan, self.values[n]), 1, outcome)
                    for n in columns
                )
                cancels = alone <= limits.identifier
                if (score < limits.near_exact and not cancels) or 1 - alone <= PEER * (1 - score):
                    continue
                # Two good measurements may part classes cleanly, as wing and tail part species.
                whole = outcome is self.target and not (self.target.classes and alone >= self.strong * 0.75)
                how = f"Together, {formula.written(names)} explains {score:.1%} of {what}, and no part over {alone:.0%}"
                yield Leak(columns, how, score, self.strong, whole and score >= limits.near_exact)
                known.update(columns)
                break


def _sortable(column: pd.Series) -> Floats:
    """Floats in the column's own order, NaN for gaps. In text, `A9` comes before `A10`."""
    if column.dtype.kind == "f":
        return column.to_numpy()
    if column.dtype.kind == "M":
        return ((column - pd.Timestamp(0)) / pd.Timedelta(days=1)).to_numpy()
    codes, levels = pd.factorize(column)
    words = pd.Series(levels, dtype="str")
    keys = pd.DataFrame(
        {"stem": words.str.replace(r"\d+", "", regex=True), "size": words.str.len(), "word": words}
    )
    return np.append(np.argsort(keys.sort_values(list(keys)).index), np.nan)[codes]


def _described(cells: pd.Series) -> str:
    present = cells.dropna()
    if present.empty:
        return "missing"
    if cells.dtype.kind in "fM":
        low, high = (
            f"{end:g}" if cells.dtype.kind == "f" else str(end) for end in (present.min(), present.max())
        )
        return low if low == high else f"from {low} to {high}"
    levels = present.astype("str").value_counts().index
    return " or ".join(map(repr, levels[:3])) + (
        f" or one of {len(levels) - 3} more" if len(levels) > 3 else ""
    )
