"""The two sides of a split. They are distinct types, and whatever fits accepts only `Train`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...config.errors import LeakageError
from ...config.study import Study
from ...io.engine import IN_MEMORY, Engine, engine_of
from ...io.frames import Frame, by_parts, by_rows, gathered, stacked, without_unused_levels
from ...io.schema import Notes, Schema
from ..arrays import Positions
from ..duplicates.copies import Copies, find_copies
from ..fingerprints import table_fingerprint
from .runs import runs_of
from .sampling import sample_rows
from .structure import Structure
from .units import joined

FIT_CELLS = 30_000_000
"""A model is fitted on at most this many cells of a lazy frame, unless the study sets `fit_rows`."""


@dataclass(frozen=True, eq=False)
class Side:
    frame: Frame
    """Every column, typed as `Table` describes, indexed by row position in the source. With a `scheduler`
    it is a `LazyFrame`, so read rows through the methods below."""
    schema: Schema
    study: Study
    engine: Engine = field(default=IN_MEMORY, kw_only=True)
    """Where tasks run. A sample keeps the engine of the side that it was taken from."""

    def __len__(self) -> int:
        return len(self.frame)

    @cached_property
    def features(self) -> list[str]:
        """The columns that a model may see."""
        withheld = self.study.withheld
        return [n for n, c in self.schema.columns.items() if n not in withheld and c.kind != "identifier"]

    @property
    def X(self) -> Frame:
        return self.frame[self.features]

    @cached_property
    def y(self) -> pd.Series:
        """Without a target, all rows have the same outcome."""
        return self.frame[self.schema.target] if self.schema.target else pd.Series(0.0, self.frame.index)

    @cached_property
    def weights(self) -> NDArray[np.float64] | None:
        """How much each row counts, where 1 is the mean. None without a `weight`, which a batch may lack."""
        if not self.study.weight or (weights := self.frame[self.study.weight]).isna().any():
            return None
        return weights.to_numpy(np.float64) / (weights.mean() or 1)

    def select(self, columns: list[str]) -> Self:
        return replace(self, frame=self.frame[columns])

    def fetch(self, rows: Positions | None = None, columns: list[str] | None = None) -> pd.DataFrame:
        """Some rows and columns in memory; by default all. Ask for a sample, as a side may not fit there."""
        frame = self.frame if columns is None else self.frame[columns]
        return gathered(frame if rows is None else frame.take(rows))

    def missing_counts(self, columns: list[str] | None = None) -> pd.Series:
        frame = self.frame if columns is None else self.frame[columns]
        return sum(by_parts(frame, lambda part: part.isna().sum()))

    def by_rows(self, work: Callable[[pd.DataFrame], NDArray[Any]]) -> NDArray[Any]:
        """`work` returns one entry for each row that it is given, whichever rows come with it."""
        return by_rows(self.frame, work)

    def by_parts[T](self, work: Callable[[pd.DataFrame], T], needs: int = 0) -> Iterator[T]:
        """`work` on as many rows at a time as fit in memory, for the caller to combine."""
        return by_parts(self.frame, work, needs)

    def map_tasks[Item, T](
        self, task: Callable[[Item], T], items: Iterable[Item], needs: int = 0
    ) -> Iterator[T]:
        """`task` of each item, such as each fold, in order. See `Engine.map`."""
        return self.engine.map(task, items, needs)

    @cached_property
    def fingerprint(self) -> str:
        return table_fingerprint(self.frame)

    @cached_property
    def records(self) -> Positions:
        """For each row, a number from 0 that it shares with its copies, judged from this side alone."""
        if self.study.repeats_are_real:
            return np.arange(len(self))
        return find_copies(self.frame, self.schema, self.study).record

    @cached_property
    def groups(self) -> Positions:
        """For each row, a number from 0 for its group. A row without one is a group of its own."""
        if self.study.split.by == "runs":
            return runs_of(self.frame, self.features)
        if not self.study.group:
            return np.arange(len(self))
        codes = pd.factorize(self.frame[self.study.group])[0]
        return pd.factorize(np.where(codes < 0, len(self) + np.arange(len(self)), codes))[0]

    @cached_property
    def units(self) -> Positions:
        """For each row, a number from 0 that it shares with its group and its copies: see `joined`."""
        return joined(self.groups, self.records) if self.study.is_grouped else self.records


class Holdout(Side):
    """Rows to score on. Nothing is fitted on them."""


@dataclass(frozen=True, eq=False)
class Train(Side):
    """Rows to fit on."""

    stands_for: dict[str, float] = field(default_factory=dict)
    """In a sample: for each class, how many training rows one of its rows stands for."""

    @property
    def class_weights(self) -> NDArray[np.float64]:
        return np.array([self.stands_for.get(name, 1.0) for name in self.y.cat.categories])

    @property
    def class_sizes(self) -> pd.Series:
        """The training rows of each class. A sample's own shares are rounded, and favour rare classes."""
        return (self.y.value_counts(sort=False) * self.class_weights).round()

    @property
    def positive(self) -> str | None:
        """The class that a binary model looks for: the study's, or else the rarer, or on a tie the last."""
        if self.schema.task != "binary":
            return None
        if self.study.positive is not None:
            return self.schema.as_classes([str(self.study.positive)])[0]
        return str(self.class_sizes.iloc[::-1].idxmin())

    @property
    def most_fitted(self) -> int:
        in_parts = not isinstance(self.frame, pd.DataFrame)
        return self.study.fit_rows or (FIT_CELLS // len(self.schema.columns) if in_parts else len(self))

    @cached_property
    def fitted_rows(self) -> Positions:
        return sample_rows(self.y, self.most_fitted)

    @property
    def fitted(self) -> Train:
        """The rows that a model is fitted on, in memory: all of them, or a sample of `most_fitted`."""
        whole = isinstance(self.frame, pd.DataFrame) and len(self) <= self.most_fitted
        return self if whole else self._sample

    @cached_property
    def _sample(self) -> Train:
        return self.sample(self.fitted_rows)

    def sample(self, rows: Positions) -> Train:
        """Like `part`, but weighted so that its classes stand for all the training rows."""
        part = self.part(rows)
        if self.schema.task == "regression":
            return part
        return replace(part, stands_for=(self.class_sizes / part.y.value_counts()).dropna().to_dict())

    def part(self, rows: Positions) -> Train:
        """These rows in memory, such as a fold's. A model is fitted on all of them."""
        frame = without_unused_levels(self.fetch(rows))
        return replace(self, frame=frame, study=self.study.with_(fit_rows=None))

    def held_out(self, rows: Positions) -> Holdout:
        return Holdout(self.fetch(rows), self.schema, self.study)


def stack(sides: list[Side], columns: list[str]) -> Side:
    """These columns of each side, one after another."""
    return Side(reduce(stacked, (side.frame[columns] for side in sides)), sides[0].schema, sides[0].study)


def require_train(rows: Any) -> Train:
    if not isinstance(rows, Train):
        raise LeakageError(f"Only training rows can be fitted on, and this is a {type(rows).__name__}.")
    return rows


@dataclass(frozen=True, eq=False)
class Split:
    train: Train
    test: Holdout
    method: str
    """`random`, `group`, `time`, `given`; `batch` for new rows set against the training rows; `none` for a
    table without a target, all on the training side; or `scored` for one of predictions, on both sides."""
    notes: dict[str, Notes] = field(default_factory=dict)
    """What reading found, under `source` and, for a given split or a batch, `test`."""
    left_out: dict[str, int] = field(default_factory=dict)
    """How many rows are on neither side, by reason."""
    boundary: float | None = None
    """Under a time split just made, the boundary to remember."""
    earlier_boundary: float | None = None
    """The boundary that was remembered when this split was made."""
    trained_before: Positions = field(default_factory=lambda: np.empty(0, np.intp))
    """Under a time split just made, the test rows that the study's last model was trained on."""
    known_copies: Copies | None = None
    """`copies`, if making the split has found them already."""
    read_otherwise: list[str] = field(default_factory=list)
    """The columns that the training rows read otherwise than the whole table."""
    inferred: Structure | None = None
    """What chose the split, where the study did not. `study` has it applied."""

    @property
    def study(self) -> Study:
        return self.train.study

    @property
    def schema(self) -> Schema:
        return self.train.schema

    @cached_property
    def copies(self) -> Copies:
        """Copies among the training rows followed by the test rows."""
        return self.known_copies or find_copies(
            stacked(self.train.frame, self.test.frame), self.schema, self.study
        )

    @cached_property
    def fresh(self) -> NDArray[np.bool_]:
        """Which test rows count toward the headline score: those with no copy among the training rows."""
        if self.study.repeats_are_real or self.method == "scored":
            return np.ones(len(self.test), bool)
        record = self.copies.record  # numbered in order of first appearance
        return record[len(self.train) :] > record[: len(self.train)].max(initial=-1)


def sides(train: Frame, test: Frame, schema: Schema, study: Study) -> tuple[Train, Holdout]:
    """Each drops the categories that its rows do not hold, which would leak from the other side."""
    train, test, engine = without_unused_levels(train), without_unused_levels(test), engine_of(train)
    return Train(train, schema, study, engine=engine), Holdout(test, schema, study, engine=engine)
