"""What every encoder does."""

from abc import ABC, abstractmethod
from typing import Any, Self

import pandas as pd
from sklearn.base import BaseEstimator

from ..columns import Matrix


class Encoder(BaseEstimator, ABC):
    """Takes one column, as scikit-learn's text vectorizers do."""

    suffixes_: list[str]
    """One for each output column, to follow the input column's name."""

    @abstractmethod
    def fit(self, column: pd.Series, y: Any) -> Self: ...

    @abstractmethod
    def transform(self, column: pd.Series) -> Matrix: ...

    def cross_transform(self, column: pd.Series, y: Any, cv: Any) -> Matrix:
        """Encode the training rows. What is learned from the target comes from the other folds of `cv`."""
        return self.transform(column)
