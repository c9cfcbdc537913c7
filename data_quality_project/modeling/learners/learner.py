"""A scikit-learn estimator behind guarded inputs."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from ..columns import Matrix


class Learner(BaseEstimator, ABC):
    estimator_: Any

    @abstractmethod
    def _inputs(self, X: pd.DataFrame) -> Matrix:
        """What `estimator_` sees of `X`."""

    @property
    def classes_(self) -> np.ndarray:
        return self.estimator_.classes_

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        return self.estimator_.predict(self._inputs(X))

    def predict_proba(self, X: pd.DataFrame) -> Matrix:
        return self.estimator_.predict_proba(self._inputs(X))
