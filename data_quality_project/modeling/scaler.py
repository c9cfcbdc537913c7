"""Encoding every column as numbers, and putting those on one scale."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.model_selection import check_cv
from sklearn.preprocessing import MinMaxScaler, RobustScaler, StandardScaler

from ..config.errors import InputError
from ..config.estimators import label
from .columns import LARGEST, Matrix, are_flags, numeric, of_kind, unused
from .encoders.categories import OneHot, Ordinal, TargetMean
from .encoders.dates import DateParts
from .encoders.encoder import Encoder
from .encoders.text import Words
from .precision import Rebasing
from .treatment import Treatment, seeded

SCALERS = {"standard": StandardScaler(), "minmax": MinMaxScaler(), "robust": RobustScaler(), "none": None}
ONE_HOT_LEVELS = 200
"""`one_hot` stops here, so that a column of names cannot fill the memory."""
AUTO_LEVELS = 16
"""By default a category gets 0/1 columns for up to this many levels, and target means if it has more."""
AUTO_FEWEST_ROWS = 3
"""A model could only memorise the rows of a rarer level."""
AUTO_CELLS = 30_000_000
"""The most 0/1 cells that the default makes; a long table gets fewer levels a column."""
SINGLE_PRECISION_CELLS = 10_000_000
"""Beyond this, the scaled table is kept in single precision to save memory."""


class Scaler(Treatment):
    """Encodes categories, dates and text, then applies a scikit-learn scaler.

    Columns of only 0 and 1 are not scaled: stretched, a rare flag would outweigh everything else.
    Not a ColumnTransformer, which could not cross-fit the training rows again from a stored fit.
    """

    def __init__(
        self,
        scale: Any = "standard",
        encode: str = "auto",
        columns: Mapping[str, str] | None = None,
        random_state: int = 0,
    ) -> None:
        self.scale = scale
        self.encode = encode
        self.columns = columns
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None, cv: Any = None) -> Self:
        self.fit_transform(X, y, cv)
        return self

    def fit_transform(self, X: Any, y: Any = None, cv: Any = None) -> pd.DataFrame:
        """Target means and word scores are cross-fitted over `cv`, so `transform` gives other values."""
        X = self._table(X, reset=True)
        self._fit_encoders(X, y)
        self.single_ = len(X) * len(self.names_) > SINGLE_PRECISION_CELLS
        blocks = self._cross_fitted(X, y, cv)
        self.scaled_ = ~np.concatenate([are_flags(block) for block in blocks])
        built_in = isinstance(self.scale, str)
        # The user's own scaler may need the true origin, as a logarithm does.
        self.rebasing_ = Rebasing.of(blocks, may_shift=built_in)
        blocks = self._rebased(blocks)
        scaler = SCALERS[self.scale] if built_in else self.scale
        self.scaler_ = None
        if scaler is not None and self.scaled_.any():
            self.scaler_ = seeded(scaler, self.random_state).fit(self._to_scale(blocks))
        return self._assembled(blocks, X.index)

    def transform(self, X: Any) -> pd.DataFrame:
        X = self._table(X)
        encoded = [encoder.transform(X[name]) for name, encoder in self.encoders_]
        return self._assembled(self._rebased(self._blocks(X, encoded)), X.index)

    def cross_transform(self, X: pd.DataFrame, y: Any, cv: Any = None) -> pd.DataFrame:
        """What `fit_transform` gave."""
        return self._assembled(self._rebased(self._cross_fitted(X, y, cv)), X.index)

    def made_from(self) -> dict[str, list[str]]:
        return self.sources_

    def _outputs(self) -> list[str]:
        return self.names_

    def _fit_encoders(self, X: pd.DataFrame, y: Any) -> None:
        categories = X.select_dtypes("category").shape[1]
        levels = int(np.clip(AUTO_CELLS / len(X) / max(categories, 1), 2, AUTO_LEVELS))
        self.numbers_ = numeric(X)
        self.encoders_ = [
            (name, encoder.fit(X[name], y))
            for name in of_kind(X, "OM")
            for encoder in self._encoders_for(X[name], levels)
        ]
        made = [(name, name + suffix) for name, encoder in self.encoders_ for suffix in encoder.suffixes_]
        names = unused([new for _, new in made], self.numbers_)
        self.sources_ = {new: [name] for new, (name, _) in zip(names, made, strict=True)}
        if not self.numbers_ and not self.sources_:  # A model needs at least one column.
            self.sources_ = {"(constant)": []}
        self.names_ = [*self.numbers_, *self.sources_]

    def _encoders_for(self, column: pd.Series, levels: int) -> list[Encoder]:
        override = (self.columns or {}).get(str(column.name))
        if column.dtype.kind == "M":
            return [DateParts()]
        if column.dtype != "category" and override in (None, "auto"):
            return [Words(self.random_state)]
        if (method := override or self.encode) != "auto":
            return [{"one_hot": OneHot(ONE_HOT_LEVELS), "ordinal": Ordinal(), "target": TargetMean()}[method]]
        if len(column.cat.categories) <= levels:
            return [OneHot(levels + 1, 1 if len(column) < 10 * AUTO_FEWEST_ROWS else AUTO_FEWEST_ROWS)]
        return [OneHot(levels // 2, max(AUTO_FEWEST_ROWS, len(column) // 50)), TargetMean()]

    def _cross_fitted(self, X: pd.DataFrame, y: Any, cv: Any) -> list[Matrix]:
        cv = check_cv(cv)
        return self._blocks(X, [encoder.cross_transform(X[name], y, cv) for name, encoder in self.encoders_])

    def _blocks(self, X: pd.DataFrame, encoded: list[Matrix]) -> list[Matrix]:
        """The columns in groups, each in its own precision: one array of doubles could take gigabytes."""
        blocks = [X[self.numbers_].to_numpy(np.float64), *encoded]
        return blocks if any(block.shape[1] for block in blocks) else [np.zeros((len(X), 1))]

    def _rebased(self, blocks: list[Matrix]) -> list[Matrix]:
        return self.rebasing_.applied(blocks) if self.rebasing_ else blocks

    def _to_scale(self, blocks: list[Matrix]) -> Matrix:
        wanted = np.split(self.scaled_, np.cumsum([block.shape[1] for block in blocks])[:-1])
        values = np.hstack(
            [block[:, keep] for block, keep in zip(blocks, wanted, strict=True)], dtype=np.float64
        )
        return values.clip(-LARGEST, LARGEST, out=values)

    def _assembled(self, blocks: list[Matrix], index: pd.Index) -> pd.DataFrame:
        values = np.empty((len(index), len(self.names_)), np.float32 if self.single_ else np.float64, "F")
        np.concatenate(blocks, axis=1, out=values)
        if self.scaler_ is not None:
            scaled = np.asarray(self.scaler_.transform(self._to_scale(blocks)))
            if scaled.shape != (len(index), self.scaled_.sum()):
                raise InputError(f"scale: {label(self.scaler_)} changes the columns; give it as `transform`.")
            values[:, self.scaled_] = scaled
        largest = np.finfo(np.float32).max ** 0.5  # Models square their inputs, some in single precision.
        np.nan_to_num(values.clip(-largest, largest, out=values), copy=False)
        return pd.DataFrame(values, index=index, columns=self.names_, copy=False)
