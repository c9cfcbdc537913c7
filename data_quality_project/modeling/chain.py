"""The chain of steps, defined once for the assets and for every fold."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from ..config.errors import InputError, LeakageError
from ..data.splitting.sides import Train
from .augmenter import Augmenter
from .balancer import Balancer
from .columns import Matrix
from .features import Features
from .fences import Fences
from .imputer import Imputer
from .model import Choice, Model, candidates
from .quiet import quietly
from .rows import TrainingRows
from .scaler import Scaler
from .selector import Selector
from .step import FittedStep, Provenance
from .transformer import Transformer
from .treatment import Treatment

__all__ = ["Chain", "Choice", "FittedStep", "Fitting", "Provenance", "candidates", "fit_chain"]

TREATMENTS: dict[str, type[Treatment]] = {
    "features": Features,
    "fences": Fences,
    "imputer": Imputer,
    "augmenter": Augmenter,
    "scaler": Scaler,
    "transformer": Transformer,
    "selector": Selector,
    "balancer": Balancer,
}


@dataclass(frozen=True, eq=False)
class Fitting:
    """The chain part-way: the parts fitted so far, and the training rows as they have left them."""

    rows: TrainingRows
    parts: tuple[FittedStep, ...] = ()

    @classmethod
    def start(cls, train: Train) -> Self:
        return cls(TrainingRows.of(train))

    @classmethod
    def resume(cls, train: Train, parts: Sequence[FittedStep]) -> Self:
        """Carry on from stored parts, exactly as if they had just been fitted."""
        return reduce(cls.after, parts, cls.start(train))

    def after(self, part: FittedStep) -> Self:
        """Carry on through one stored part. Refuses one of other rows or settings, or out of turn."""
        if reason := part.mismatch(self.train):
            raise LeakageError(f"{reason} Run the study again from the {part.step}.")
        if part.step not in self.remaining[:1]:
            raise LeakageError(f"The stored {part.step} is not this study's next step. Run the study again.")
        with quietly(self.X.size):
            return type(self)(part.estimator.treat(self.rows), (*self.parts, part))

    @property
    def train(self) -> Train:
        return self.rows.train

    @property
    def X(self) -> pd.DataFrame:
        return self.rows.X

    @property
    def y(self) -> pd.Series:
        return self.train.y.iloc[self.rows.origin].reset_index(drop=True)

    @property
    def chain(self) -> "Chain":
        return Chain(self.parts)

    @property
    def remaining(self) -> list[str]:
        return [step.name for step in self.train.study.steps()][len(self.parts) :]

    @property
    def selected(self) -> list[str]:
        """The columns that the selector kept."""
        return next(list(part.columns) for part in self.parts if part.step == "selector")

    def then(self, step_name: str, choice: Choice | None = None) -> Self:
        """Fit the next step. Without a `choice`, the model is the study's own, or else the blend."""
        if step_name not in self.remaining[:1]:
            raise ValueError(f"Cannot fit the {step_name} now; the steps left are {self.remaining}.")
        before = self.rows
        unfitted = self._model(choice) if step_name == "model" else TREATMENTS[step_name]()
        with quietly(before.X.size):
            estimator, after = unfitted.fit_treat(before)
            summary = estimator.summary(before, after)
        summary |= {"rows in": len(before), "rows out": len(after)}
        summary |= {"columns in": before.X.shape[1], "columns out": after.X.shape[1]}
        names, made_from = after.X.columns.tolist(), estimator.made_from()
        columns = {"prediction": names} if step_name == "model" else {n: made_from.get(n, [n]) for n in names}
        provenance = Provenance.of(self.train, step_name)
        part = FittedStep(step_name, estimator, provenance, summary, columns, before.X.columns.tolist())
        return type(self)(after, (*self.parts, part))

    def prepared(self) -> Self:
        """Fit every step that is left before the model."""
        return self.then(self.remaining[0]).prepared() if len(self.remaining) > 1 else self

    def _model(self, choice: Choice | None) -> Model:
        names = candidates(self.train)
        choice = choice or Choice(model="blend" if len(names) > 1 else names[0])
        return Model(choice.model, choice.threshold)


class Chain(BaseEstimator):
    """Fitted parts as one scikit-learn estimator over typed frames."""

    def __init__(self, parts: Sequence[FittedStep]) -> None:
        self.parts = parts

    def fit(self, train: Train, y: None = None) -> Self:
        """Refit every step, with the same model and threshold. It takes a `Train`, never a bare frame."""
        self.parts = fit_chain(train, Choice(model=self.model.name, threshold=self.threshold)).parts
        return self

    @property
    def model(self) -> Model:
        return self.parts[-1].estimator

    @property
    def classes_(self) -> np.ndarray:
        return np.array(self.model.classes_, object)

    @property
    def positive(self) -> str | None:
        """Of two classes, the rarer among the training rows."""
        return self.model.positive_

    @property
    def threshold(self) -> float | None:
        return self.model.threshold

    @property
    def inputs(self) -> list[str]:
        """The table's columns that a prediction needs."""
        return list(self.parts[0].inputs)

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        return self.decide(self.output(X))

    def predict_proba(self, X: pd.DataFrame) -> Matrix:
        if not self.model.classes_:
            raise AttributeError("A regression has no class probabilities.")
        return self.output(X)

    def output(self, X: pd.DataFrame) -> Matrix:
        """Probabilities, or a regression's predictions; pooled over the draws of a multiple imputation."""
        if not len(X):
            return np.empty((0, len(self.classes_)) if self.model.classes_ else 0)
        with quietly(X.size):
            draws = range(len(self.model.learners_))
            return np.mean([self.model.output(self.transform(X, draw=draw), draw) for draw in draws], axis=0)

    def decide(self, output: Matrix) -> np.ndarray:
        """The predictions that go with `output`, without running the chain again."""
        return self.model.decide(output)

    def transform(self, X: pd.DataFrame, until: str = "model", draw: int = 0) -> pd.DataFrame:
        """New rows as the step `until` receives them."""
        if absent := [name for name in self.inputs if name not in X]:
            raise InputError(f"The model needs the columns {', '.join(absent)}.")
        X = X[self.inputs]
        with quietly(X.size):
            for part in self.parts:
                if part.step == until:
                    break
                X = (
                    part.estimator.transform(X, draw)
                    if part.step == "imputer"
                    else part.estimator.transform(X)
                )
        return X

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.estimator_type = "classifier" if self.model.classes_ else "regressor"
        return tags


def fit_chain(train: Train, choice: Choice | None = None) -> Chain:
    return Fitting.start(train).prepared().then("model", choice).chain
