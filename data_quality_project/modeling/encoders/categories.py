"""Encoders of categories. A gap is a level like any other, and an unseen level is never an error."""

from typing import Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ...data.splitting.sides import Positions
from ..columns import Matrix
from ..rows import TrainingRows
from .encoder import CROSS_FOLDS, Encoder, outcomes

SMOOTHING = 10
"""A level's target mean is shrunk as if it had this many more rows at the overall mean."""


class Levels(Encoder):
    """Knows the training levels by their hashes, which are quick to store however many there are."""

    def fit(self, column: pd.Series, rows: TrainingRows) -> Self:
        column = column.astype("category")
        counts = np.bincount(_own_codes(column), minlength=len(column.cat.categories) + 1)
        self.hashes_, self.counts_ = _level_hashes(column)[counts > 0], counts[counts > 0]
        self._learn(column, np.append(column.cat.categories, "(missing)")[counts > 0], rows)
        return self

    def _learn(self, column: pd.Series, labels: np.ndarray, rows: TrainingRows) -> None:
        self.suffixes_ = [""]

    def codes(self, column: pd.Series) -> Positions:
        """Each cell's place among the training levels, or -1."""
        column = column.astype("category")
        return pd.Index(self.hashes_).get_indexer(_level_hashes(column))[_own_codes(column)]


class Ordinal(Levels):
    """The level's place in sorted order, with gaps last and -1 for an unseen level."""

    def transform(self, column: pd.Series) -> Matrix:
        return self.codes(column)[:, None].astype(np.float64)


class OneHot(Levels):
    """A 0/1 column for each of the commonest levels. Any other level is 0 in all of them."""

    def __init__(self, most: int, fewest_rows: int = 1) -> None:
        self.most, self.fewest_rows = most, fewest_rows

    def _learn(self, column: pd.Series, labels: np.ndarray, rows: TrainingRows) -> None:
        commonest = np.argsort(-self.counts_, kind="stable")[: self.most if len(labels) > 2 else 1]
        self.kept_ = np.sort(commonest[self.counts_[commonest] >= self.fewest_rows])
        self.suffixes_ = [f"={label}" for label in labels[self.kept_]]

    def transform(self, column: pd.Series) -> Matrix:
        return (self.kept_[:, None] == self.codes(column)).T.astype(np.float32)


class TargetMean(Levels):
    """How far the level's mean target is from the overall mean; 0 for an unseen level.

    A training row is encoded from the other folds only, which hold none of its group or its copies.
    """

    def _learn(self, column: pd.Series, labels: np.ndarray, rows: TrainingRows) -> None:
        y, names = outcomes(rows)
        self.effects_ = self._effects(self.codes(column), y)
        self.suffixes_ = [f" (mean of {name})" for name in names]

    def transform(self, column: pd.Series) -> Matrix:
        return self.effects_[self.codes(column)]

    def treat(self, column: pd.Series, rows: TrainingRows) -> Matrix:
        codes, y = self.codes(column), outcomes(rows)[0]
        encoded = np.zeros_like(y)
        for fit, held in rows.inner_folds(CROSS_FOLDS):
            encoded[held] = self._effects(codes[fit], y[fit])[codes[held]]
        return encoded

    def _effects(self, codes: Positions, y: Matrix) -> Matrix:
        """One row a level, and a last row of zeros for the code -1."""
        size = len(self.hashes_) + 1
        members = csr_array((np.ones(len(y)), codes, np.arange(len(y) + 1)), shape=(len(y), size))
        return members.T @ (y - y.mean(axis=0)) / (np.bincount(codes, minlength=size) + SMOOTHING)[:, None]


def _own_codes(column: pd.Series) -> Positions:
    """The codes of a Categorical, with gaps after the last category."""
    return column.array.codes.astype(np.intp) % (len(column.array.categories) + 1)


def _level_hashes(column: pd.Series) -> np.ndarray:
    hashes = pd.util.hash_array(column.array.categories.to_numpy(object), categorize=False)
    return np.append(hashes, np.uint64(0))
