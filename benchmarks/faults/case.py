"""A table and its split, with what every form of fault needs to know about them."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

TEST_SHARE = 0.3
MEASURE_VALUES = 30
MOST_MISSING = 0.1
MOST_TIES = 0.2
"""A measure is a numeric feature with many values, few missing values and no dominant value."""


@dataclass
class Planted:
    """A faulty table. One of `checks` must raise an alarm, and name one of `columns` if there are any."""

    form: str
    checks: tuple[str, ...]
    frame: pd.DataFrame
    columns: list[str] = field(default_factory=list)
    time: str | None = None


Forms = Iterator[Planted]


def in_test(frame: pd.DataFrame) -> np.ndarray:
    """The last rows of every table are its test side."""
    return np.arange(len(frame)) >= round(len(frame) * (1 - TEST_SHARE))


class Case:
    def __init__(self, frame: pd.DataFrame, target: str, rng: np.random.Generator) -> None:
        self.frame, self.target, self.rng = frame, target, rng
        self.rows, self.test = len(frame), in_test(frame)
        y, features = frame[target], frame.drop(columns=target)
        self.numeric = y.nunique() > MEASURE_VALUES
        self.yes = (y > y.quantile(0.75) if self.numeric else y == y.value_counts().index[-1]).to_numpy()
        self.number = y.to_numpy(float) if self.numeric else pd.factorize(y)[0] * 1.0
        self.measures = [
            name
            for name, column in features.select_dtypes("number").items()
            if column.nunique() > MEASURE_VALUES
            and column.isna().mean() < MOST_MISSING
            and column.value_counts(normalize=True).iloc[0] < MOST_TIES
        ]
        self.categories = [
            name
            for name, column in features.items()
            if column.nunique() < 8 and 0.25 < column.value_counts(normalize=True).iloc[0] < 0.7
        ]

    def some(self, share: float | np.ndarray) -> np.ndarray:
        return self.rng.random(self.rows) < share

    def measure(self) -> pd.Series:
        return self.frame[self.rng.choice(self.measures)].astype(float)

    def category(self) -> pd.Series:
        return self.frame[self.rng.choice(self.categories)]

    def changed(self, form: str, checks: tuple[str, ...], column: pd.Series) -> Planted:
        return Planted(form, checks, self.frame.assign(**{column.name: column}), [column.name])
