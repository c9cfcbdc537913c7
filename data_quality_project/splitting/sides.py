"""The two sides of a split. They are distinct types, and whatever fits accepts only `Train`."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..errors import LeakageError
from ..study import Study
from ..tables.copies import Copies, find_copies
from ..tables.fingerprints import table_fingerprint
from ..tables.schema import Notes, Schema

Positions = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Side:
    frame: pd.DataFrame
    """Every column, typed as `Table` describes, indexed by row position in the source."""
    schema: Schema
    study: Study

    def __len__(self) -> int:
        return len(self.frame)

    @cached_property
    def features(self) -> list[str]:
        """The columns that a model may see."""
        withheld = self.study.withheld
        return [n for n, c in self.schema.columns.items() if n not in withheld and c.kind != "identifier"]

    @property
    def X(self) -> pd.DataFrame:
        return self.frame[self.features]

    @property
    def y(self) -> pd.Series:
        return self.frame[self.schema.target]

    @cached_property
    def fingerprint(self) -> str:
        return table_fingerprint(self.frame)

    @cached_property
    def units(self) -> Positions:
        """For each row, a number from 0 that it shares with the rows it is not independent of.

        These are its group or else its copies, judged from this side alone.
        """
        if self.study.group:
            codes = pd.factorize(self.frame[self.study.group])[0]
            codes = np.where(codes < 0, len(self) + np.arange(len(self)), codes)
        elif self.study.repeats_are_real:
            codes = np.arange(len(self))
        else:
            codes = find_copies(self.frame, self.schema, self.study).record
        return pd.factorize(codes)[0]


class Holdout(Side):
    """Rows to score on. Nothing is fitted on them."""


class Train(Side):
    """Rows to fit on."""

    def part(self, rows: Positions) -> "Train":
        return Train(_compact(self.frame.iloc[rows]), self.schema, self.study)

    def held_out(self, rows: Positions) -> Holdout:
        return Holdout(self.frame.iloc[rows], self.schema, self.study)


def require_train(rows: Any) -> Train:
    if not isinstance(rows, Train):
        raise LeakageError(f"Only training rows can be fitted on, and this is a {type(rows).__name__}.")
    return rows


@dataclass(frozen=True, eq=False)
class Split:
    train: Train
    test: Holdout
    method: str
    """`random`, `group`, `time`, `given`, or `batch` for new rows set against the training rows."""
    notes: dict[str, Notes] = field(default_factory=dict)
    """What reading found, under `source` and, for a given split or a batch, `test`."""
    left_out: dict[str, int] = field(default_factory=dict)
    """How many rows are on neither side, by reason."""
    boundary: float | None = None
    """Under a time split just made, where the test rows begin."""

    @property
    def study(self) -> Study:
        return self.train.study

    @property
    def schema(self) -> Schema:
        return self.train.schema

    @cached_property
    def copies(self) -> Copies:
        """Copies among the training rows followed by the test rows."""
        return find_copies(_stacked(self.train.frame, self.test.frame), self.schema, self.study)

    @cached_property
    def fresh(self) -> NDArray[np.bool_]:
        """Which test rows count toward the headline score: those with no copy among the training rows."""
        if self.study.repeats_are_real:
            return np.ones(len(self.test), bool)
        record = self.copies.record
        return ~np.isin(record[len(self.train) :], record[: len(self.train)])


def sides(train: pd.DataFrame, test: pd.DataFrame, schema: Schema, study: Study) -> tuple[Train, Holdout]:
    return Train(_compact(train), schema, study), Holdout(_compact(test), schema, study)


def _compact(frame: pd.DataFrame) -> pd.DataFrame:
    """Forget the categories that these rows do not hold: they would tell of the other side."""
    frame = frame.copy(deep=False)
    for name in frame.select_dtypes("category"):
        values = frame[name].array
        used = np.bincount(values.codes + 1, minlength=len(values.categories) + 1)[1:] > 0
        if not used.all():
            frame[name] = values.set_categories(values.categories[used])
    return frame


def _stacked(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    first, second = first.copy(deep=False), second.copy(deep=False)
    for name in first.select_dtypes("category"):
        shared = first[name].cat.categories.union(second[name].cat.categories)
        first[name], second[name] = (
            first[name].cat.set_categories(shared),
            second[name].cat.set_categories(shared),
        )
    return pd.concat([first, second], ignore_index=True)
