"""Treating numbers that lie beyond the training rows' Tukey fences."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..data.fences import TUKEY_REACH, fences_around
from .columns import Matrix, are_flags, matrix, numeric, picked, quantiles, with_matrix
from .treatment import Treatment, require_among


class Fences(Treatment):
    """Caps outliers, makes them missing, or names their rows in `dropped`. Scikit-learn has no such step."""

    takes_missing_values = True

    def __init__(
        self,
        method: str = "cap",
        columns: Mapping[str, str] | None = None,
        reach: float = TUKEY_REACH,
        time: str | None = None,
    ) -> None:
        self.method = method
        self.columns = columns
        self.reach = reach
        self.time = time

    def fit(self, X: Any, y: Any = None) -> Self:
        X, overrides = self._table(X, reset=True), self.columns or {}
        require_among(overrides, numeric(X), "outliers", "a numeric feature")
        names = [n for n in numeric(X) if overrides.get(n, self.method) != "keep" and n != self.time]
        values = matrix(X, names)
        quartiles = quantiles(values, [0.25, 0.75])
        # In a 0/1 column, or where the quartiles meet, every value but the commonest would be an outlier.
        spread = (quartiles[1] > quartiles[0]) & ~are_flags(np.nan_to_num(values))
        self.names_, self.quartiles_ = picked(names, spread), quartiles[:, spread]
        self.methods_ = np.array([overrides.get(name, self.method) for name in self.names_], str)
        fences = [fences_around(lower, upper, self.reach) for lower, upper in self.quartiles_.T]
        self.low_, self.high_ = np.reshape(fences, (-1, 2)).T.copy()
        return self

    def beyond(self, values: Matrix) -> NDArray[np.bool_]:
        return (values < self.low_) | (values > self.high_)

    def dropped(self, X: pd.DataFrame) -> NDArray[np.bool_]:
        """Which training rows to leave out."""
        return np.asarray((self.beyond(matrix(X, self.names_)) & (self.methods_ == "drop")).any(axis=1))

    def transform(self, X: Any) -> pd.DataFrame:
        X = self._table(X)
        values = matrix(X, self.names_)
        values[self.beyond(values) & (self.methods_ == "missing")] = np.nan
        capped = np.where(self.methods_ == "cap", values.clip(self.low_, self.high_), values)
        return with_matrix(X, self.names_, capped)
