"""Treating numbers that lie beyond the training rows' Tukey fences."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..data.fences import fences_around
from .columns import Matrix, are_flags, matrix, of_kind, picked, quantiles, with_matrix
from .rows import TrainingRows
from .treatment import SUMMARY_ROWS, Treatment, require_overrides_among


class Fences(Treatment):
    def fit(self, rows: TrainingRows) -> Self:
        options, numbers = rows.study.outliers, of_kind(rows.X, "f")
        require_overrides_among(options, numbers, "outliers", "a numeric feature")
        names = [n for n in numbers if options.method_for(n) != "keep" and n != rows.study.time]
        values = matrix(rows.X, names)
        quartiles = quantiles(values, [0.25, 0.75])
        # In a flag, or where the quartiles meet, every value but the commonest would be an outlier.
        spread = (quartiles[1] > quartiles[0]) & ~are_flags(np.nan_to_num(values))
        self.names_, self.quartiles_ = picked(names, spread), quartiles[:, spread]
        self.methods_ = np.array([options.method_for(name) for name in self.names_], str)
        fences = [fences_around(lower, upper, options.reach) for lower, upper in self.quartiles_.T]
        self.low_, self.high_ = np.reshape(fences, (-1, 2)).T.copy()
        return self

    def beyond(self, values: Matrix) -> NDArray[np.bool_]:
        return (values < self.low_) | (values > self.high_)

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        values = matrix(X, self.names_)
        values[self.beyond(values) & (self.methods_ == "missing")] = np.nan
        capped = np.where(self.methods_ == "cap", values.clip(self.low_, self.high_), values)
        return with_matrix(X, self.names_, capped)

    def treat(self, rows: TrainingRows) -> TrainingRows:
        dropped = self.beyond(matrix(rows.X, self.names_)) & (self.methods_ == "drop")
        return super().treat(rows.without(dropped.any(axis=1), "outliers: drop"))

    def summary(self, before: TrainingRows, after: TrainingRows) -> dict[str, Any]:
        beyond = self.beyond(matrix(before.X, self.names_)).sum(axis=0)
        table = pd.DataFrame(
            {
                "column": self.names_,
                "method": self.methods_,
                "low": self.low_,
                "high": self.high_,
                "beyond": beyond,
            }
        )
        return {"fences": table.nlargest(SUMMARY_ROWS, "beyond").to_dict("records")}
