"""Declared features: arithmetic within one row, which learns nothing and so cannot leak."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd

from ..config.errors import InputError
from .columns import Matrix, days, matrix, numeric, of_kind, with_matrix
from .treatment import Treatment

ARITHMETIC = {"product": np.multiply, "ratio": np.divide, "difference": np.subtract, "sum": np.add}


class Features(Treatment):
    """Adds a column for each of `formulas`, such as `{"area": ["product", "width", "height"]}`.

    A FunctionTransformer would store code with the model, where this stores only the formulas.
    """

    takes_missing_values = True

    def __init__(self, formulas: Mapping[str, Sequence[str]]) -> None:
        self.formulas = formulas

    def fit(self, X: Any, y: Any = None) -> Self:
        X = self._table(X, reset=True)
        needs = {"duration": (of_kind(X, "M"), "date"), "count": (X.columns, "feature")}
        for operation, *inputs in self.formulas.values():
            usable, kind = needs.get(operation, (numeric(X), "number"))
            for name in inputs:
                if name not in usable:
                    raise InputError(
                        f"features: {operation}({', '.join(inputs)}) needs {kind} columns, and {name!r} "
                        "is not one. If it was misread, set it under `kinds`."
                    )
        return self

    def transform(self, X: Any) -> pd.DataFrame:
        X = self._table(X)
        values = np.column_stack([_computed(X, *formula) for formula in self.formulas.values()])
        return with_matrix(X, list(self.formulas), np.where(np.isfinite(values), values, np.nan))

    def made_from(self) -> dict[str, list[str]]:
        return {name: list(formula[1:]) for name, formula in self.formulas.items()}

    def _outputs(self) -> list[str]:
        return [*self._inputs(), *self.formulas]


def _computed(X: pd.DataFrame, operation: str, *inputs: str) -> Matrix:
    if operation == "duration":
        return days(X[inputs[1]]) - days(X[inputs[0]])
    if operation == "count":
        return np.sum([X[name].notna() & (X[name] != 0) for name in inputs], axis=0, dtype=float)
    return ARITHMETIC[operation].reduce(matrix(X, list(inputs)), axis=1)
