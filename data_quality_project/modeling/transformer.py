"""A scikit-learn transformer given from Python."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.base import clone

from ..config.estimators import label
from .columns import Matrix, unused
from .target import coded
from .treatment import Treatment, seeded


class Transformer(Treatment):
    """Makes the output of `estimator` a dense DataFrame with distinct names, as the later steps need."""

    def __init__(self, estimator: Any, random_state: int = 0) -> None:
        self.estimator = estimator
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: Any, y: Any) -> pd.DataFrame:
        X = self._table(X, reset=True)
        self.estimator_ = seeded(self.estimator, self.random_state)
        values = _dense(self.estimator_.fit_transform(X, coded(y)[0]))
        try:
            names = [str(name) for name in self.estimator_.get_feature_names_out()]
        except AttributeError, ValueError:
            names = [f"{label(self.estimator_)} {n + 1}" for n in range(values.shape[1])]
        self.names_ = unused(names, ())
        return pd.DataFrame(values, X.index, self.names_)

    def transform(self, X: Any) -> pd.DataFrame:
        X = self._table(X)
        return pd.DataFrame(_dense(self.estimator_.transform(X)), X.index, self.names_)

    def cross_transform(self, X: pd.DataFrame, y: Any) -> pd.DataFrame:
        """What `fit_transform` gave. It takes a new fit, since an estimator cross-fits only there."""
        values = clone(self.estimator_).fit_transform(X, coded(y)[0])
        return pd.DataFrame(_dense(values), X.index, self.names_)

    def made_from(self) -> dict[str, list[str]]:
        inputs = self._inputs()
        return dict.fromkeys(set(self.names_) - set(inputs), inputs)

    def _outputs(self) -> list[str]:
        return self.names_


def _dense(values: Any) -> Matrix:
    return np.asarray(values.toarray() if issparse(values) else values, np.float64)
