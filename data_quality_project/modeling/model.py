"""The last step: from prepared columns to probabilities, classes or numbers."""

from typing import Any, Self

import numpy as np
import pandas as pd
from pydantic import BaseModel
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from ..config.errors import InputError
from ..config.estimators import label
from ..data.splitting.sides import Train, require_train
from .columns import Matrix
from .learners.boosting import Boosting
from .learners.learner import Learner
from .learners.linear import Linear
from .rows import TrainingRows
from .treatment import Treatment, seeded

BLENDED = ("linear", "boosting")
NEIGHBOURS = 15
FOREST_ROWS = 50_000
"""The most rows that one tree of the forest is grown on."""


class Choice(BaseModel):
    """What cross-validation decided."""

    model: str
    threshold: float | None = None


def candidates(train: Train) -> list[str]:
    """The models to cross-validate. `blend`, the mean of the default two, needs no fits of its own there."""
    model = require_train(train).study.model
    return list(BLENDED) if model == "auto" else [label(model)]


class Model(Treatment):
    def __init__(self, name: str, threshold: float | None = None) -> None:
        self.name, self.threshold = name, threshold

    def fit(self, rows: TrainingRows) -> Self:
        study, task = rows.study, rows.train.schema.task
        if study.threshold is not None and task != "binary":
            raise InputError(f"threshold: it divides two classes, and this is a {task} task. Remove it.")
        self.classes_ = rows.classes
        self.positive_ = rows.train.rarer_class
        if self.classes_:
            counts = rows.train.class_sizes.to_numpy()
            self.correction_ = _correction(rows) * rows.train.class_weights
            evenly = task == "multiclass" and study.metric in (None, "balanced_accuracy")
            self.stakes_ = 1 / counts.clip(1) if evenly else np.ones(len(counts))
        given = [value for value in (study.threshold, self.threshold, 0.5) if value is not None]
        self.threshold = float(given[0]) if task == "binary" else None
        names = BLENDED if self.name == "blend" else [self.name]
        self.learners_ = [[_learner(name, draw).fit(draw) for name in names] for draw in rows.each_draw()]
        return self

    def output(self, X: pd.DataFrame, draw: int = 0) -> Matrix:
        """Numbers, or probabilities at the classes' true base rates."""
        return np.mean([self._corrected(learner.output(X)) for learner in self.learners_[draw]], axis=0)

    def _corrected(self, output: Matrix) -> Matrix:
        if not self.classes_:
            return output
        odds = output * self.correction_
        return odds / odds.sum(axis=1, keepdims=True)

    def decide(self, output: Matrix) -> np.ndarray:
        """The predictions that go with `output`."""
        if not self.classes_:
            return output
        if self.positive_ is not None and self.threshold is not None and len(self.classes_) == 2:
            positive = self.classes_.index(self.positive_)
            codes = np.where(output[:, positive] >= self.threshold, positive, 1 - positive)
        else:
            codes = (output * self.stakes_).argmax(axis=1)
        return np.array(self.classes_, object)[codes]

    def treat(self, rows: TrainingRows) -> TrainingRows:
        return rows

    def summary(self, before: TrainingRows, after: TrainingRows) -> dict[str, Any]:
        decision = {"positive class": self.positive_, "threshold": self.threshold} if self.positive_ else {}
        return {"model": self.name, **decision}


def _correction(rows: TrainingRows) -> Matrix:
    """What to multiply each class's probability by, to undo the balancer."""
    if rows.natural_counts is None:
        return np.ones(len(rows.classes))
    balanced = np.bincount(rows.y, rows.weight, minlength=len(rows.classes))
    return rows.natural_counts / np.where(balanced > 0, balanced, 1)


def _learner(name: str, rows: TrainingRows) -> Learner:
    classify, asked = bool(rows.classes), rows.study.model
    if classify and np.ptp(rows.y) == 0:
        return Learner(DummyClassifier())
    if not isinstance(asked, str) and name == label(asked):
        return Learner(seeded(asked, rows.seed))
    if name == "neighbours":
        count = int(np.clip(len(rows) ** 0.5, 1, NEIGHBOURS))
        return Learner((KNeighborsClassifier if classify else KNeighborsRegressor)(count))
    if name == "forest":
        forest = RandomForestClassifier if classify else RandomForestRegressor
        return Learner(
            forest(
                min_samples_leaf=3,
                max_features="sqrt" if classify else 0.5,
                max_samples=min(len(rows), FOREST_ROWS),
                random_state=rows.seed,
            )
        )
    return {"linear": Linear, "boosting": Boosting}[name]()
