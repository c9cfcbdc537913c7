"""Declared features: arithmetic within one row, which learns nothing and so cannot leak."""

from typing import Any, Self

import numpy as np
import pandas as pd

from ..config.errors import InputError
from .columns import Matrix, days, matrix, of_kind, with_matrix
from .rows import TrainingRows
from .treatment import Treatment


class Features(Treatment):
    def fit(self, rows: TrainingRows) -> Self:
        numbers, dates = of_kind(rows.X, "f"), of_kind(rows.X, "M")
        needs = {"duration": (dates, "date"), "count": (rows.X.columns, "feature")}
        for feature in rows.study.features:
            if feature.name in rows.train.frame:
                raise InputError(f"features: the table already has a column {feature.name!r}.")
            usable, kind = needs.get(feature.operation, (numbers, "number"))
            for name in feature.inputs:
                if name not in usable:
                    raise InputError(
                        f"features: {feature.formula} needs {kind} columns, and {name!r} is not one. "
                        "If it was misread, set it under `kinds`."
                    )
        self.operations_ = {feature.name: feature.operation for feature in rows.study.features}
        self.inputs_ = {feature.name: feature.inputs for feature in rows.study.features}
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        values = np.column_stack(
            [_worked_out(X, how, self.inputs_[n]) for n, how in self.operations_.items()]
        )
        return with_matrix(X, list(self.operations_), np.where(np.isfinite(values), values, np.nan))

    def made_from(self) -> dict[str, list[str]]:
        return self.inputs_

    def summary(self, before: TrainingRows, after: TrainingRows) -> dict[str, Any]:
        declared = before.study.features
        return {
            "features": [{"name": f.name, "formula": f.formula, "assumption": f.assumption} for f in declared]
        }


def _worked_out(X: pd.DataFrame, operation: str, inputs: list[str]) -> Matrix:
    if operation == "duration":
        return days(X[inputs[1]]) - days(X[inputs[0]])
    if operation == "count":
        return np.sum([X[name].notna() & (X[name] != 0) for name in inputs], axis=0, dtype=float)
    combine = {"product": np.multiply, "ratio": np.divide, "difference": np.subtract, "sum": np.add}
    return combine[operation].reduce(matrix(X, inputs), axis=1)
