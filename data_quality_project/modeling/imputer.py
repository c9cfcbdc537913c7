"""Treating missing values."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..config.errors import InputError
from ..config.estimators import is_estimator, label
from ..data.fingerprints import Hashes, mix, row_hashes
from .columns import LARGEST, Matrix, numeric, of_kind, sorted_quantiles, unused, with_matrix
from .extremes import Extremes
from .regression_fill import RegressionFill
from .treatment import Treatment, require_among, seeded

BY_REGRESSION = ("regression", "stochastic", "multiple")
FOR_ANY_KIND = ("most_frequent", "complete_cases")
ENDS = {-1: "low", 1: "high"}


class Imputer(Treatment):
    """Fills numbers and dates, adds missing indicators, and drops columns that are blank in training.

    A missing category or text is left for the encoder, as a value of its own, unless the method is
    `most_frequent` or `complete_cases`. Extreme numbers are drawn in first, since they would ruin any mean,
    regression or scale.

    Not SimpleImputer, which takes no dates and is several times slower to find medians.
    """

    takes_missing_values = True

    def __init__(
        self,
        method: Any = "median",
        columns: Mapping[str, str] | None = None,
        indicators: bool = True,
        draws: int = 5,
        random_state: int = 0,
    ) -> None:
        self.method = method
        self.columns = columns
        self.indicators = indicators
        self.draws = draws
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        X = self._table(X, reset=True)
        self._require_usable_overrides(X)
        missing = X.isna().sum()
        self.blank_ = missing.index[missing == len(X)].tolist()
        incomplete = missing.index[(missing > 0) & (missing < len(X))].tolist()
        self.required_ = [name for name in incomplete if self._method(name) == "complete_cases"]
        X = X.drop(columns=self.blank_)
        self.numbers_ = numeric(X)
        values = X[self.numbers_].to_numpy(np.float64, copy=True)
        self._fit_numbers(values)
        self.dates_ = {name: _typical(X[name], self._method(name)) for name in of_kind(X, "M")}
        self.words_ = {
            name: str(X[name].mode().iloc[0])
            for name in of_kind(X, "O")
            if self._method(name) in FOR_ANY_KIND
        }
        filled = {*self.numbers_, *self.dates_, *self.words_} - set(self.required_)
        self.marked_ = [name for name in incomplete if name in filled and self.indicators]
        marks = [f"{name} (missing)" for name in self.marked_]
        marks += [f"{self.numbers_[n]} (extremely {ENDS[end]})" for n, end in self.marked_ends_]
        self.marks_ = unused(marks, self._inputs())
        return self

    def _method(self, name: str) -> str:
        return (self.columns or {}).get(name, label(self.method))

    def _require_usable_overrides(self, X: pd.DataFrame) -> None:
        require_among(self.columns or {}, X.columns, "impute", "a feature")
        for name, method in (self.columns or {}).items():
            is_median_date = X[name].dtype.kind == "M" and method == "median"
            if not (numeric(X[[name]]) or method in FOR_ANY_KIND or is_median_date):
                raise InputError(
                    f"impute: {method} needs numbers; give {name!r} {' or '.join(FOR_ANY_KIND)}."
                )

    def _fit_numbers(self, values: Matrix) -> None:
        self.methods_ = np.array([self._method(name) for name in self.numbers_], str)
        ordered = np.sort(values, axis=0)
        self.extremes_ = Extremes.of(ordered)
        self.marked_ends_: list[list[int]] = []  # For each indicator of extremes: its column, and -1 or 1.
        if self.extremes_:
            if self.indicators:
                ends = self.extremes_.ends(values)
                self.marked_ends_ = [
                    [n, end] for n in self.extremes_.columns_ for end in ENDS if end in ends[:, n]
                ]
            self.extremes_.draw_in(values)
            self.extremes_.draw_in(ordered)
        self.fills_ = sorted_quantiles(ordered, [0.5])[0]
        by_mean = self.methods_ == "mean"
        self.fills_[by_mean] = np.nanmean(values[:, by_mean], axis=0)
        for n in np.flatnonzero(self.methods_ == "most_frequent"):
            self.fills_[n] = pd.Series(values[:, n]).mode().iloc[0]
        self.draws_ = self.draws if np.isnan(values[:, self.methods_ == "multiple"]).any() else 1
        self.regression_ = self.custom_ = None
        if is_estimator(self.method) and self.numbers_:
            self.custom_ = seeded(self.method, self.random_state).fit(values.clip(-LARGEST, LARGEST))
        if len(regressed := np.flatnonzero(np.isin(self.methods_, BY_REGRESSION))):
            rng = np.random.default_rng(self.random_state)
            self.regression_ = RegressionFill().fit(values, regressed, self.draws_, rng)

    def transform(self, X: Any, draw: int = 0) -> pd.DataFrame:
        """New rows get noise only where their predictions are averaged over several draws."""
        X = self._table(X)
        if self.draws_ == 1:
            return self._filled(X, draw, np.zeros(len(X), np.uint64), noisy=())
        return self._filled(X, draw, row_hashes(X[self.numbers_]), noisy=("multiple",))

    def dropped(self, X: pd.DataFrame) -> NDArray[np.bool_]:
        """Which training rows to leave out."""
        return np.asarray(X[self.required_].isna().to_numpy().any(axis=1))

    def completed(self, X: pd.DataFrame) -> list[pd.DataFrame]:
        """The training rows, filled once for each draw."""
        keys = np.arange(len(X), dtype=np.uint64)
        return [self._filled(X, draw, keys, ("stochastic", "multiple")) for draw in range(self.draws_)]

    def _filled(self, X: pd.DataFrame, draw: int, keys: Hashes, noisy: tuple[str, ...]) -> pd.DataFrame:
        marks = X[self.marked_].isna().to_numpy(np.float64)
        values = X[self.numbers_].to_numpy(np.float64, copy=True)
        if self.extremes_:
            ends = self.extremes_.ends(values)
            marks = np.column_stack([marks, *(ends[:, n] == end for n, end in self.marked_ends_)])
            self.extremes_.draw_in(values)
        if self.custom_ is not None:
            filled = np.asarray(self.custom_.transform(values.clip(-LARGEST, LARGEST)))
            np.copyto(values, filled[:, : len(self.numbers_)], where=self.methods_ == label(self.custom_))
        if self.regression_:
            keys = mix(keys) + np.uint64(self.random_state)
            self.regression_.fill(values, draw, keys, np.isin(self.methods_, noisy))
        np.copyto(values, self.fills_, where=~np.isfinite(values))
        X = with_matrix(X.drop(columns=self.blank_), self.numbers_, values)
        for name, date in self.dates_.items():
            X[name] = X[name].fillna(pd.Timestamp(date))
        for name, word in self.words_.items():
            X[name] = X[name].astype("str").fillna(word).astype(X[name].dtype.name)
        return with_matrix(X, self.marks_, marks) if self.marks_ else X

    def made_from(self) -> dict[str, list[str]]:
        sources = [*self.marked_, *(self.numbers_[n] for n, _ in self.marked_ends_)]
        return {mark: [name] for mark, name in zip(self.marks_, sources, strict=True)}

    def _outputs(self) -> list[str]:
        blank = set(self.blank_)
        return [name for name in self._inputs() if name not in blank] + self.marks_


def _typical(dates: pd.Series, method: str) -> str:
    return (dates.mode().iloc[0] if method == "most_frequent" else dates.median()).isoformat()
