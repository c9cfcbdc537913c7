"""A scikit-learn transformer given from Python."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from ..config.estimators import label
from .columns import Matrix, unused
from .rows import TrainingRows
from .treatment import Treatment, seeded


class Transformer(Treatment):
    def fit(self, rows: TrainingRows) -> Self:
        self.estimator_ = seeded(rows.study.transform, rows.seed).fit(rows.X, rows.y)
        self.inputs_ = rows.X.columns.tolist()
        width = _dense(self.estimator_.transform(rows.X.iloc[:1])).shape[1]
        try:
            names = [str(name) for name in self.estimator_.get_feature_names_out()]
        except (AttributeError, ValueError):
            names = [f"{label(self.estimator_)} {n + 1}" for n in range(width)]
        self.names_ = unused(names, ())
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        return pd.DataFrame(_dense(self.estimator_.transform(X)), index=X.index, columns=self.names_)

    def treat(self, rows: TrainingRows) -> TrainingRows:
        """Through `fit_transform`, since a transformer that cross-fits does so only there."""
        values = _dense(seeded(rows.study.transform, rows.seed).fit_transform(rows.X, rows.y))
        return rows.with_(X=pd.DataFrame(values, columns=self.names_))

    def made_from(self) -> dict[str, list[str]]:
        return dict.fromkeys(set(self.names_) - set(self.inputs_), self.inputs_)


def _dense(values: Any) -> Matrix:
    return np.asarray(values.toarray() if issparse(values) else values, np.float64)
