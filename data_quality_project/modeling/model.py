"""The last step: from prepared columns to probabilities, classes or numbers."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.base import is_classifier, is_regressor
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.metrics import accuracy_score, r2_score
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import Pipeline
from sklearn.utils import ClassifierTags, RegressorTags, Tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, column_or_1d, has_fit_parameter

from ..config.errors import InputError
from ..config.estimators import label
from ..io.frames import plain
from .columns import Matrix
from .learners.boosting import Boosting
from .learners.histogram_boosting import HistogramBoosting
from .learners.linear import Linear
from .libraries import has_lightgbm, named_for, silenced
from .precision import origins_and_units
from .target import coded
from .treatment import TableEstimator, seeded

BLENDED = ("linear", "boosting")
UNSTOPPED = "unstopped boosting"
"""For measuring optimism, which early stopping would hide. No study can name it."""
FOREST_ROWS = 50_000
"""The most rows that one tree of the forest is grown on. It bounds the time and the stored size."""


class Model(TableEstimator):
    """The built-in model called `name`, or else `estimator`. It is fitted once for each draw of a multiple
    imputation. A `blend` gives `linear_share` to its linear model, or else half. `quick` is for fits that are
    only scored, where boosting spends less.

    Of two classes, `positive` is predicted from `threshold` upward. Otherwise the prediction is the class
    with the highest probability times its `stakes`.

    Not VotingClassifier or FixedThresholdClassifier: probabilities must be corrected for balancing first.
    """

    def __init__(
        self,
        name: str = "blend",
        task: str = "regression",
        estimator: Any = None,
        positive: str | None = None,
        threshold: float | None = None,
        stakes: Matrix | None = None,
        time: str | None = None,
        random_state: int = 0,
        linear_share: float | None = None,
        quick: bool = False,
    ) -> None:
        self.name = name
        self.task = task
        self.estimator = estimator
        self.positive = positive
        self.threshold = threshold
        self.stakes = stakes
        self.time = time
        self.random_state = random_state
        self.linear_share = linear_share
        self.quick = quick

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        draw: Any = None,
        class_counts: Any = None,
        cv: Any = None,
    ) -> Self:
        """`draw` numbers each row's completed table. `class_counts` are the rows of each class before any
        sampling or balancing, and probabilities are corrected to their proportions. `cv` has a splitter for
        each draw, on whose folds boosting stops early."""
        X = self._own(self._table(X, reset=True))
        y = self._fit_target(y)
        check_consistent_length(X, y, sample_weight)
        self.correction_ = np.ones(len(self.classes_))
        if class_counts is not None:
            seen = np.bincount(y, sample_weight, minlength=len(self.classes_))
            self.correction_ = class_counts / np.where(seen > 0, seen, 1)
        tables = [draw == n for n in np.unique(draw)] if np.any(draw) else [slice(None)]
        self.learners_ = []
        for rows, folds in zip(tables, cv or [None] * len(tables), strict=True):
            weight = None if sample_weight is None else np.asarray(sample_weight)[rows]
            learners = [self._learner(name, y[rows]) for name in self._names()]
            for learner in learners:
                stopping = {"cv": folds} if isinstance(learner, Boosting) else {}
                learner.fit(
                    named_for(learner, X[rows]), y[rows], **_weight_argument(learner, weight), **stopping
                )
            self.learners_.append(learners)
        return self

    def _own(self, X: pd.DataFrame) -> pd.DataFrame:
        return X if self.estimator is None else plain(X)

    def _fit_target(self, y: Any) -> np.ndarray:
        """The target as the learners get it: class codes, or numbers that single precision can hold."""
        self.origin_, self.unit_ = 0.0, 1.0
        if not isinstance(y, pd.Categorical):
            y = column_or_1d(y, warn=True)
            if self.task != "regression":
                check_classification_targets(y)
        if self.task != "regression":
            codes, classes = coded(pd.Categorical(y))
            self.classes_ = np.array(classes, object if isinstance(y, pd.Categorical) else y.dtype)
            return codes
        self.classes_, y = np.array([], object), np.asarray(y, np.float64)
        if self.estimator is None:  # The user's own may need the true values.
            self.origin_, self.unit_ = (float(each[0]) for each in origins_and_units(y[:, None]))
        return (y - self.origin_) / self.unit_

    def _names(self) -> tuple[str, ...]:
        return BLENDED if self.name == "blend" else (self.name,)

    def _learner(self, name: str, y: np.ndarray) -> Any:
        classify = self.task != "regression"
        if classify and np.ptp(y) == 0:
            return DummyClassifier()
        if self.estimator is not None:
            if (is_regressor if classify else is_classifier)(self.estimator):
                raise InputError(f"model: {name} does not suit a {self.task} task. Change it, or `task`.")
            return silenced(seeded(self.estimator, self.random_state))
        if name == "neighbours":
            count = int(np.clip(len(y) ** 0.5, 1, 15))
            return (KNeighborsClassifier if classify else KNeighborsRegressor)(count)
        if name == "forest":
            return (RandomForestClassifier if classify else RandomForestRegressor)(
                min_samples_leaf=3,
                max_features="sqrt" if classify else 0.5,
                max_samples=min(len(y), FOREST_ROWS),
                random_state=self.random_state,
            )
        if name == UNSTOPPED or (name == "boosting" and not has_lightgbm()):
            return HistogramBoosting(self.task, self.time, self.random_state)
        boosting = Boosting(self.task, self.time, self.quick, self.random_state)
        return {"linear": Linear(self.task), "boosting": boosting}[name]

    def output(self, X: Any, draw: int = 0) -> Matrix:
        """Numbers, or probabilities at the classes' true base rates."""
        X = self._own(self._table(X))
        outputs = [self._output_of(learner, named_for(learner, X)) for learner in self.learners_[draw]]
        shares = None if self.linear_share is None else [self.linear_share, 1 - self.linear_share]
        return np.average(outputs, axis=0, weights=shares)

    def _output_of(self, learner: Any, X: pd.DataFrame) -> Matrix:
        if self.task == "regression":
            return np.ravel(learner.predict(X)).astype(np.float64) * self.unit_ + self.origin_
        odds = _probabilities(learner, X, len(self.classes_)) * self.correction_
        return odds / odds.sum(axis=1, keepdims=True)

    def decide(self, output: Matrix) -> np.ndarray:
        """The predictions that go with `output`."""
        if self.task == "regression":
            return output
        if self.positive is not None and self.threshold is not None and len(self.classes_) == 2:
            positive = list(self.classes_).index(self.positive)
            return self.classes_[np.where(output[:, positive] >= self.threshold, positive, 1 - positive)]
        return self.classes_[(output if self.stakes is None else output * self.stakes).argmax(axis=1)]

    def predict(self, X: Any) -> np.ndarray:
        return self.decide(self.output(X))

    @available_if(lambda model: model.task != "regression")
    def predict_proba(self, X: Any) -> Matrix:
        return self.output(X)

    def score(self, X: Any, y: Any) -> float:
        return float((r2_score if self.task == "regression" else accuracy_score)(y, self.predict(X)))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        if self.task == "regression":
            tags.estimator_type, tags.regressor_tags = "regressor", RegressorTags()
        else:
            tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags()
        return tags


def _probabilities(learner: Any, X: pd.DataFrame, classes: int) -> Matrix:
    """A column for each class, also for one that the learner never saw."""
    probabilities = np.zeros((len(X), classes))
    if hasattr(learner, "predict_proba"):
        probabilities[:, learner.classes_] = learner.predict_proba(X)
    elif hasattr(learner, "decision_function"):
        margins = learner.decision_function(X)
        margins = margins if margins.ndim > 1 else np.column_stack([np.zeros(len(X)), margins])
        probabilities[:, learner.classes_] = softmax(margins, axis=1)
    else:
        probabilities[np.arange(len(X)), learner.predict(X)] = 1
    return probabilities


def _weight_argument(learner: Any, weight: Matrix | None) -> dict[str, Matrix]:
    """The keyword by which `fit` takes weights. A Pipeline passes them on to its last step."""
    if weight is None:
        return {}
    prefix = ""
    while isinstance(learner, Pipeline):
        prefix, learner = f"{prefix}{learner.steps[-1][0]}__", learner.steps[-1][1]
    if not has_fit_parameter(learner, "sample_weight"):
        raise InputError(f"{label(learner)} takes no weights. Remove `weight`, or set `balance: oversample`.")
    return {f"{prefix}sample_weight": weight}
