"""The boosted trees that releases stored by earlier versions hold."""

import numpy as np
import pandas as pd

from ..columns import Matrix
from .learner import Learner


class HistogramBoosting(Learner):
    """Scikit-learn's histogram gradient boosting, on chosen columns. It predicts, and is never fitted."""

    columns_: np.ndarray
    ceiling_: Matrix

    def _inputs(self, X: pd.DataFrame) -> Matrix:
        values = X.to_numpy()[:, self.columns_].astype(np.float64, copy=False)
        return np.minimum(values, self.ceiling_[self.columns_], out=values)
