"""Treating missing values."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd

from ..config.errors import InputError
from ..config.estimators import is_estimator, label
from ..data.fingerprints import Hashes, mix, row_hashes
from .columns import LARGEST, of_kind, picked, sorted_quantiles, unused, with_matrix
from .extremes import Extremes
from .regression_fill import RegressionFill
from .rows import TrainingRows
from .treatment import SUMMARY_ROWS, Treatment, require_overrides_among, seeded

BY_REGRESSION = ("regression", "stochastic", "multiple")
BY_CONSTANT = ("median", "mean", "most_frequent", "complete_cases")
FOR_ANY_KIND = ("most_frequent", "complete_cases")
ENDS = {-1: "low", 1: "high"}


class Imputer(Treatment):
    """Fills numbers and dates, and drops columns that are blank in training.

    A gap in a category or text is left for the encoder, as a value of its own, unless the method is
    `most_frequent` or `complete_cases`. Numbers that dwarf their column are first drawn in, here because no
    mean, regression or scale may be learned before that.
    """

    extremes_: Extremes | None = None
    """None if the training rows had none."""
    marked_ends_: Sequence[list[int]] = ()
    """For each indicator of extremes, its place in `numbers_` and its end: -1 or 1."""

    def fit(self, rows: TrainingRows) -> Self:
        options, missing = rows.study.impute, rows.X.isna().sum()
        require_overrides_among(options, rows.X.columns, "impute", "a feature")
        for name, method in options.columns.items():
            kind = rows.X[name].dtype.kind
            if not (kind == "f" or method in FOR_ANY_KIND or (kind, method) == ("M", "median")):
                raise InputError(
                    f"impute: {method} needs numbers; give {name!r} {' or '.join(FOR_ANY_KIND)}."
                )
        self.blank_ = missing.index[missing == len(rows)].tolist()
        gappy = missing.index[(missing > 0) & (missing < len(rows))].tolist()
        self.required_ = [name for name in gappy if options.method_for(name) == "complete_cases"]
        X = rows.X.drop(columns=self.blank_)
        self._fit_numbers(X, rows)
        self.dates_ = {name: _typical(X[name], options.method_for(name)) for name in of_kind(X, "M")}
        self.words_ = {
            name: str(X[name].mode().iloc[0])
            for name in of_kind(X, "O")
            if options.method_for(name) in FOR_ANY_KIND
        }
        marked = {*self.numbers_, *self.dates_, *self.words_} - set(self.required_)
        self.marked_ = [name for name in gappy if name in marked and options.indicators]
        marks = [f"{name} (missing)" for name in self.marked_]
        marks += [f"{self.numbers_[n]} (extremely {ENDS[end]})" for n, end in self.marked_ends_]
        self.marks_ = unused(marks, rows.X.columns)
        return self

    def _fit_numbers(self, X: pd.DataFrame, rows: TrainingRows) -> None:
        options = rows.study.impute
        self.numbers_, self.seed_ = of_kind(X, "f"), rows.seed
        self.methods_ = np.array([options.method_for(name) for name in self.numbers_], str)
        values = X[self.numbers_].to_numpy(np.float64, copy=True)
        ordered = np.sort(values, axis=0)
        self.extremes_ = Extremes.of(ordered)
        if self.extremes_:
            if options.indicators:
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
        self.draws_ = options.draws if np.isnan(values[:, self.methods_ == "multiple"]).any() else 1
        self.regression_ = self.custom_ = None
        if is_estimator(options.method) and self.numbers_:
            self.custom_ = seeded(options.method, rows.seed).fit(values.clip(-LARGEST, LARGEST))
        if len(regressed := np.flatnonzero(np.isin(self.methods_, BY_REGRESSION))):
            rng = np.random.default_rng(rows.seed)
            self.regression_ = RegressionFill().fit(values, regressed, self.draws_, rng)

    def transform(self, X: pd.DataFrame, draw: int = 0) -> pd.DataFrame:
        """New rows get scatter only where their predictions are pooled over several draws."""
        if self.draws_ == 1:
            return self._filled(X, draw, np.zeros(len(X), np.uint64), noisy=())
        return self._filled(X, draw, row_hashes(X[self.numbers_]), noisy=("multiple",))

    def treat(self, rows: TrainingRows) -> TrainingRows:
        rows = rows.without(rows.X[self.required_].isna().to_numpy().any(axis=1), "impute: complete_cases")
        keys = np.arange(len(rows), dtype=np.uint64)
        tables = [self._filled(rows.X, draw, keys, ("stochastic", "multiple")) for draw in range(self.draws_)]
        return rows.with_(
            X=pd.concat(tables, ignore_index=True) if self.draws_ > 1 else tables[0],
            origin=np.tile(rows.origin, self.draws_),
            draw=np.repeat(np.arange(self.draws_), len(rows)),
        )

    def _filled(self, X: pd.DataFrame, draw: int, keys: Hashes, noisy: tuple[str, ...]) -> pd.DataFrame:
        marks = X[self.marked_].isna().to_numpy(np.float64)
        values = X[self.numbers_].to_numpy(np.float64, copy=True)
        if self.extremes_:
            ends = self.extremes_.ends(values)
            marks = np.column_stack([marks, *(ends[:, n] == end for n, end in self.marked_ends_)])
            self.extremes_.draw_in(values)
        if self.custom_ is not None:
            filled = np.asarray(self.custom_.transform(values.clip(-LARGEST, LARGEST)))[
                :, : len(self.numbers_)
            ]
            np.copyto(values, filled, where=self.methods_ == label(self.custom_))
        if self.regression_:
            self.regression_.fill(
                values, draw, mix(keys) + np.uint64(self.seed_), np.isin(self.methods_, noisy)
            )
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

    def summary(self, before: TrainingRows, after: TrainingRows) -> dict[str, Any]:
        constant = np.isin(self.methods_, BY_CONSTANT)
        fills = (
            dict.fromkeys(self.numbers_, "predicted")
            | dict(
                zip(picked(self.numbers_, constant), map("{:.6g}".format, self.fills_[constant]), strict=True)
            )
            | self.dates_
            | self.words_
            | dict.fromkeys(self.blank_, "none: the column is left out")
        )
        missing = before.X.isna().sum()
        table = [
            {"column": name, "missing": int(count), "fill": fills.get(name, "a value of its own")}
            for name, count in missing[missing > 0].nlargest(SUMMARY_ROWS).items()
        ]
        summary = {"method": str(before.study.impute), "missing cells": int(missing.sum()), "fills": table}
        if self.extremes_:
            summary["extreme values drawn in"] = ", ".join(
                self.numbers_[n] for n in self.extremes_.columns_[:SUMMARY_ROWS]
            )
        return summary


def _typical(dates: pd.Series, method: str) -> str:
    return (dates.mode().iloc[0] if method == "most_frequent" else dates.median()).isoformat()
