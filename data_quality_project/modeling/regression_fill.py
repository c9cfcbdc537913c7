"""Predicting a column's missing values from the other numeric columns."""

from typing import Self

import numpy as np
from scipy.special import ndtri

from ..data.fingerprints import Hashes, mix
from .columns import Matrix

PREDICTORS = 20
"""The most columns that one regression uses: those most correlated with the column to fill."""
ROWS_PER_PREDICTOR = 5
"""A column with few observed values gets fewer predictors, so that its regression does not overfit."""
FITTED_ROWS = 50_000
"""More rows would barely move the slopes."""
RIDGE = 1e-3
"""Just enough to solve for columns that repeat one another."""


class RegressionFill:
    """A linear regression for each chosen column, on the others with their own missing values at the mean.

    With several draws, each has regressions of its own from a bootstrap sample, so that the completed
    tables differ by what is unknown about the line as well as by the residual noise.

    Not IterativeImputer, whose noise for a row depends on the other rows that are filled with it.
    """

    def fit(self, values: Matrix, columns: np.ndarray, draws: int, rng: np.random.Generator) -> Self:
        values = values[rng.permutation(len(values))[:FITTED_ROWS]]
        self.columns_ = columns
        self.mean_, spread = np.nan_to_num(np.nanmean(values, axis=0)), np.nanstd(values, axis=0)
        self.spread_ = np.where(spread > 0, spread, 1)
        z, width = self._standard(values), min(PREDICTORS, values.shape[1] - 1)
        correlation = np.abs(z[:, columns].T @ z)
        correlation[np.arange(len(columns)), columns] = -1
        self.predictors_ = np.argsort(-correlation, axis=1, kind="stable")[:, :width].copy()
        self.slopes_ = np.zeros((draws, len(columns), width))
        self.intercept_, self.scatter_ = np.zeros((2, draws, len(columns)))
        for n, column in enumerate(columns):
            seen = np.flatnonzero(~np.isnan(values[:, column]))
            used = self.predictors_[n, : len(seen) // ROWS_PER_PREDICTOR]
            for draw in range(draws if len(seen) else 0):
                sample = rng.choice(seen, len(seen)) if draws > 1 else seen
                line = _line(z[np.ix_(sample, used)], z[sample, column])
                self.slopes_[draw, n, : len(used)], self.intercept_[draw, n], self.scatter_[draw, n] = line
        return self

    def fill(self, values: Matrix, draw: int, keys: Hashes, noisy: np.ndarray) -> None:
        """Fill in place. The `noisy` columns get noise, which a row's key and the draw decide."""
        z = self._standard(values)
        for n, column in enumerate(self.columns_):
            missing = np.flatnonzero(np.isnan(values[:, column]))
            guess = z[np.ix_(missing, self.predictors_[n])] @ self.slopes_[draw, n] + self.intercept_[draw, n]
            if noisy[column]:
                bits = mix(mix(keys[missing] + np.uint64(draw + 1)) + np.uint64(column))
                guess += self.scatter_[draw, n] * ndtri(((bits >> np.uint64(12)) + 0.5) / 2**52)
            values[missing, column] = self.mean_[column] + self.spread_[column] * guess

    def _standard(self, values: Matrix) -> Matrix:
        return np.nan_to_num((values - self.mean_) / self.spread_, copy=False)


def _line(X: Matrix, y: Matrix) -> tuple[Matrix, float, float]:
    """Least squares: the slopes, the intercept and the residuals' standard deviation."""
    centred = X - X.mean(axis=0)
    slopes = np.linalg.solve(centred.T @ centred + RIDGE * np.eye(X.shape[1]), centred.T @ y)
    residuals = y - X @ slopes
    return slopes, float(residuals.mean()), float(residuals.std(ddof=min(X.shape[1] + 1, len(y) - 1)))
