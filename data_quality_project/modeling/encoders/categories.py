"""Encoders of categories. A missing value is a level like any other; an unseen level is never an error."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ...data.splitting.sides import Positions
from ..columns import Matrix
from ..target import target_columns
from .encoder import Encoder

SMOOTHING = 10
"""A level's target mean is shrunk as if it had this many more rows at the overall mean."""


class Levels(Encoder):
    """Knows the training levels by their hashes, which are quick to store however many there are.

    Scikit-learn's encoders look up every cell and not every level, which is many times slower.
    """

    def fit(self, column: pd.Series, y: Any) -> Self:
        column = column.astype("category")
        counts = np.bincount(_own_codes(column), minlength=len(column.cat.categories) + 1)
        self.hashes_, self.counts_ = _level_hashes(column)[counts > 0], counts[counts > 0]
        self._learn(column, np.append(column.cat.categories, "(missing)")[counts > 0], y)
        return self

    def _learn(self, column: pd.Series, labels: np.ndarray, y: Any) -> None:
        self.suffixes_ = [""]

    def codes(self, column: pd.Series) -> Positions:
        """Each cell's place among the training levels, or -1."""
        column = column.astype("category")
        return pd.Index(self.hashes_).get_indexer(_level_hashes(column))[_own_codes(column)]


class Ordinal(Levels):
    """The level's place in sorted order, with missing values last and -1 for an unseen level."""

    def transform(self, column: pd.Series) -> Matrix:
        return self.codes(column)[:, None].astype(np.float64)


class OneHot(Levels):
    """A 0/1 column for each of the commonest levels. Any other level is 0 in all of them."""

    def __init__(self, most: int, fewest_rows: int = 1) -> None:
        self.most = most
        self.fewest_rows = fewest_rows

    def _learn(self, column: pd.Series, labels: np.ndarray, y: Any) -> None:
        commonest = np.argsort(-self.counts_, kind="stable")[: self.most if len(labels) > 2 else 1]
        self.kept_ = np.sort(commonest[self.counts_[commonest] >= self.fewest_rows])
        self.suffixes_ = [f"={label}" for label in labels[self.kept_]]

    def transform(self, column: pd.Series) -> Matrix:
        return (self.kept_[:, None] == self.codes(column)).T.astype(np.float32)


class TargetMean(Levels):
    """How far the level's mean target is from the overall mean; 0 for an unseen level.

    A training row is encoded from the other folds only, which hold none of its group or its copies.
    TargetEncoder does that only while fitting, and not again from a stored fit.
    """

    def _learn(self, column: pd.Series, labels: np.ndarray, y: Any) -> None:
        y, names = target_columns(y)
        self.effects_ = self._effects(self.codes(column), y)
        self.suffixes_ = [f" (mean of {name})" for name in names]

    def transform(self, column: pd.Series) -> Matrix:
        return self.effects_[self.codes(column)]

    def cross_transform(self, column: pd.Series, y: Any, cv: Any) -> Matrix:
        codes, y = self.codes(column), target_columns(y)[0]
        encoded = np.zeros_like(y)
        for fit, held in cv.split(column):
            encoded[held] = self._effects(codes[fit], y[fit])[codes[held]]
        return encoded

    def _effects(self, codes: Positions, y: Matrix) -> Matrix:
        """One row a level, and a last row of zeros for the code -1."""
        size = len(self.hashes_) + 1
        members = csr_array((np.ones(len(y)), codes, np.arange(len(y) + 1)), shape=(len(y), size))
        return members.T @ (y - y.mean(axis=0)) / (np.bincount(codes, minlength=size) + SMOOTHING)[:, None]


def _own_codes(column: pd.Series) -> Positions:
    """The codes of a Categorical, with missing values after the last category."""
    return column.array.codes.astype(np.intp) % (len(column.array.categories) + 1)


def _level_hashes(column: pd.Series) -> np.ndarray:
    hashes = pd.util.hash_array(column.array.categories.to_numpy(object), categorize=False)
    return np.append(hashes, np.uint64(0))
