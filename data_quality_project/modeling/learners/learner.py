"""What every model does, and the adapter for an ordinary scikit-learn estimator."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.base import is_classifier, is_regressor
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from ...config.errors import InputError
from ...config.estimators import label
from ..columns import Matrix
from ..precision import origins_and_units
from ..rows import TrainingRows
from ..treatment import Compact


class Learner(Compact):
    origin_, unit_ = 0.0, 1.0
    """What a numeric target was measured from and in, for fitting."""

    def __init__(self, estimator: Any = None) -> None:
        self.estimator = estimator

    def fit(self, rows: TrainingRows) -> Self:
        self.class_count_ = len(rows.classes)
        if (is_regressor if rows.classes else is_classifier)(self.estimator):
            task = rows.train.schema.task
            raise InputError(
                f"model: {label(self.estimator)} does not suit a {task} task. Change it, or `task`."
            )
        y = rows.y
        if not rows.classes and isinstance(rows.study.model, str):  # The user's own may need the true values.
            self.origin_, self.unit_ = (float(each[0]) for each in origins_and_units(y[:, None]))
            y = (y - self.origin_) / self.unit_
        self.estimator.fit(self._inputs(rows.X), y, **self._weights(rows))
        return self

    def output(self, X: pd.DataFrame) -> Matrix:
        """A prediction for each row, or a probability for each row and each of the training classes."""
        inputs = self._inputs(X)
        if not self.class_count_:
            return np.ravel(self.estimator.predict(inputs)).astype(np.float64) * self.unit_ + self.origin_
        probabilities = np.zeros((len(X), self.class_count_))
        if hasattr(self.estimator, "predict_proba"):
            probabilities[:, self.estimator.classes_] = self.estimator.predict_proba(inputs)
        elif hasattr(self.estimator, "decision_function"):
            margins = self.estimator.decision_function(inputs)
            margins = margins if margins.ndim > 1 else np.column_stack([np.zeros(len(X)), margins])
            probabilities[:, self.estimator.classes_] = softmax(margins, axis=1)
        else:
            probabilities[np.arange(len(X)), self.estimator.predict(inputs)] = 1
        return probabilities

    def _inputs(self, X: pd.DataFrame) -> Any:
        return X

    def _weights(self, rows: TrainingRows) -> dict[str, Any]:
        if rows.weight is None:
            return {}
        prefix, last = "", self.estimator
        while isinstance(last, Pipeline):
            prefix, last = f"{prefix}{last.steps[-1][0]}__", last.steps[-1][1]
        if not has_fit_parameter(last, "sample_weight"):
            raise InputError(f"balance: {label(last)} takes no weights. Set `balance: oversample`.")
        return {f"{prefix}sample_weight": rows.weight}
