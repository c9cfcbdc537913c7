"""Encoding every column as numbers, and putting those on one scale."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.preprocessing import MinMaxScaler, RobustScaler, StandardScaler

from ..config.errors import InputError
from ..config.estimators import label
from .columns import LARGEST, Matrix, are_flags, of_kind, unused
from .encoders.categories import OneHot, Ordinal, TargetMean
from .encoders.dates import DateParts
from .encoders.encoder import Encoder
from .encoders.text import Words
from .precision import Rebasing
from .rows import TrainingRows
from .treatment import SUMMARY_ROWS, Treatment, require_overrides_among, seeded

SCALERS = {"standard": StandardScaler(), "minmax": MinMaxScaler(), "robust": RobustScaler(), "none": None}
ONE_HOT_LEVELS = 200
AUTO_LEVELS = 16
"""By default a category gets 0/1 columns for up to this many levels, and target means if it has more."""
AUTO_FEWEST_ROWS = 3
AUTO_CELLS = 30_000_000
"""The most 0/1 cells that the default makes; a long table gets fewer levels a column."""
SINGLE_PRECISION_CELLS = 10_000_000
"""Beyond this, the scaled table is kept in single precision."""


class Scaler(Treatment):
    """Columns of only 0 and 1 stay as they are: stretched, a rare flag would outweigh everything else."""

    rebasing_: Rebasing | None = None
    """None if single precision can hold every column as it is."""

    def fit(self, rows: TrainingRows) -> Self:
        return self.fit_treat(rows)[0]

    def fit_treat(self, rows: TrainingRows) -> tuple[Self, TrainingRows]:
        X = rows.X
        categories = X.select_dtypes("category").columns.tolist()
        features = [
            name for name in rows.train.features if rows.train.schema.kind(name) in ("category", "text")
        ]
        require_overrides_among(rows.study.encode, features, "encode", "a feature that holds categories")
        levels = int(np.clip(AUTO_CELLS / len(X) / max(len(categories), 1), 2, AUTO_LEVELS))
        self.numbers_ = of_kind(X, "f")
        fitted = [(n, e.fit(X[n], rows)) for n in of_kind(X, "OM") for e in _encoders(X[n], rows, levels)]
        self.encoded_, self.encoders_ = [name for name, _ in fitted], [encoder for _, encoder in fitted]
        made = [(name, name + suffix) for name, encoder in fitted for suffix in encoder.suffixes_]
        names = unused([new for _, new in made], self.numbers_)
        self.sources_ = {new: [name] for new, (name, _) in zip(names, made, strict=True)}
        self.names_ = [*self.numbers_, *names] or ["(constant)"]
        self.single_ = len(X) * len(self.names_) > SINGLE_PRECISION_CELLS

        self.rebasing_ = None
        blocks = self._blocks(X, rows)
        self.scaled_ = ~np.concatenate([are_flags(block) for block in blocks])
        scale = SCALERS[rows.study.scale] if isinstance(rows.study.scale, str) else rows.study.scale
        # The user's own scaler may need the true origin, as a logarithm does.
        self.rebasing_ = Rebasing.of(blocks, may_shift=isinstance(rows.study.scale, str))
        blocks = self._rebased(blocks)
        self.scaler_ = None
        if scale is not None and self.scaled_.any():
            self.scaler_ = seeded(scale, rows.seed).fit(self._to_scale(blocks))
        return self, rows.with_(X=self._assembled(blocks, X.index))

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        return self._assembled(self._blocks(X), X.index)

    def treat(self, rows: TrainingRows) -> TrainingRows:
        return rows.with_(X=self._assembled(self._blocks(rows.X, rows), rows.X.index))

    def _blocks(self, X: pd.DataFrame, rows: TrainingRows | None = None) -> list[Matrix]:
        blocks = [X[self.numbers_].to_numpy(np.float64)]
        for name, encoder in zip(self.encoded_, self.encoders_, strict=True):
            blocks.append(encoder.transform(X[name]) if rows is None else encoder.treat(X[name], rows))
        return self._rebased(blocks) if self.numbers_ or self.sources_ else [np.zeros((len(X), 1))]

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

    def made_from(self) -> dict[str, list[str]]:
        return {"(constant)": [], **self.sources_} if self.names_ == ["(constant)"] else self.sources_

    def summary(self, before: TrainingRows, after: TrainingRows) -> dict[str, Any]:
        table = [
            {"column": name, "encoder": label(encoder), "columns made": len(encoder.suffixes_)}
            for name, encoder in zip(self.encoded_, self.encoders_, strict=True)
        ]
        return {"scale": label(before.study.scale), "encoders": table[:SUMMARY_ROWS]}


def _encoders(column: pd.Series, rows: TrainingRows, levels: int) -> list[Encoder]:
    name, options = str(column.name), rows.study.encode
    if column.dtype.kind == "M":
        return [DateParts()]
    if column.dtype != "category" and options.columns.get(name, "auto") == "auto":
        return [Words()]
    if (method := options.method_for(name)) != "auto":
        return [{"one_hot": OneHot(ONE_HOT_LEVELS), "ordinal": Ordinal(), "target": TargetMean()}[method]]
    if len(column.cat.categories) <= levels:
        return [OneHot(levels + 1, 1 if len(column) < 10 * AUTO_FEWEST_ROWS else AUTO_FEWEST_ROWS)]
    return [OneHot(levels // 2, max(AUTO_FEWEST_ROWS, len(column) // 50)), TargetMean()]
