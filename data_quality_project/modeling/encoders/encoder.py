"""What every encoder does."""

from abc import ABC, abstractmethod
from typing import Self

import numpy as np
import pandas as pd

from ..columns import Matrix
from ..rows import TrainingRows
from ..treatment import Compact

CROSS_FOLDS = 5
ENCODED_CLASSES = 10
"""An encoding that learns from the target tells apart at most this many of the commonest classes."""


class Encoder(Compact, ABC):
    suffixes_: list[str]
    """One for each output column, to follow the input column's name."""

    @abstractmethod
    def fit(self, column: pd.Series, rows: TrainingRows) -> Self: ...

    @abstractmethod
    def transform(self, column: pd.Series) -> Matrix: ...

    def treat(self, column: pd.Series, rows: TrainingRows) -> Matrix:
        """Encode the training rows. An encoder that learns from the target cross-fits here."""
        return self.transform(column)


def outcomes(rows: TrainingRows) -> tuple[Matrix, list[str]]:
    """The target as centred columns to average or regress on, and a name for each."""
    y, classes = rows.y, rows.classes
    if not classes:
        return (y - y.mean())[:, None], ["target"]
    commonest = np.argsort(-np.bincount(y), kind="stable")[: ENCODED_CLASSES if len(classes) > 2 else 1]
    members = y[:, None] == commonest
    return members - members.mean(axis=0), [classes[n] for n in commonest]
