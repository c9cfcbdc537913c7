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
from .building import Choice, build_step, candidates
from .columns import Matrix
from .imputer import Imputer
from .model import Model
from .quiet import quietly
from .rows import TrainingRows
from .step import FittedStep, Provenance
from .summaries import summary_of
from .training import fit_on, treated_by
from .treatment import Sampler, Treatment

__all__ = ["Chain", "Choice", "FittedStep", "Fitting", "Provenance", "candidates", "fit_chain"]


@dataclass(frozen=True, eq=False)
class Fitting:
    """The chain part-way: the steps fitted so far, and the training rows as they have left them."""

    rows: TrainingRows
    parts: tuple[FittedStep, ...] = ()

    @classmethod
    def start(cls, train: Train) -> Self:
        return cls(TrainingRows.of(train))

    @classmethod
    def resume(cls, train: Train, parts: Sequence[FittedStep]) -> Self:
        """Carry on from stored steps, exactly as if they had just been fitted."""
        return reduce(cls.after, parts, cls.start(train))

    def after(self, part: FittedStep) -> Self:
        """Carry on through one stored step. Refuses one of other rows or settings, or out of turn."""
        if reason := part.mismatch(self.train):
            raise LeakageError(f"{reason} Run the study again from the {part.step}.")
        if part.step not in self.remaining[:1]:
            raise LeakageError(f"The stored {part.step} is not this study's next step. Run the study again.")
        # A sampler has learned nothing, so the study's settings are all that there is to it.
        estimator = (
            build_step(part.step, self.train) if isinstance(part.estimator, Sampler) else part.estimator
        )
        with quietly(self.X.size):
            return type(self)(treated_by(estimator, self.rows), (*self.parts, part))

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
    def chain(self) -> Chain:
        return Chain(self.parts)

    @property
    def remaining(self) -> list[str]:
        return [step.name for step in self.train.study.steps()][len(self.parts) :]

    @property
    def selected(self) -> list[str]:
        """The columns that the selector kept."""
        return next((list(part.columns) for part in self.parts if part.step == "selector"), [])

    def then(self, step_name: str, choice: Choice | None = None) -> Self:
        """Fit the next step. Without a `choice`, the model is the study's own, or else the blend."""
        if step_name not in self.remaining[:1]:
            raise ValueError(f"Cannot fit the {step_name} now; the steps left are {self.remaining}.")
        before, estimator = self.rows, build_step(step_name, self.train, choice)
        with quietly(before.X.size):
            after = fit_on(estimator, before)
            summary = summary_of(estimator, before, after)
        names, made_from = estimator.get_feature_names_out().tolist(), estimator.made_from()
        columns = {"prediction": names} if step_name == "model" else {n: made_from.get(n, [n]) for n in names}
        provenance = Provenance.of(self.train, step_name)
        part = FittedStep(step_name, estimator, provenance, summary, columns, before.X.columns.tolist())
        return type(self)(after, (*self.parts, part))

    def prepared(self) -> Self:
        """Fit every step that is left before the model."""
        return self.then(self.remaining[0]).prepared() if len(self.remaining) > 1 else self


class Chain(BaseEstimator):
    """Fitted steps as one scikit-learn estimator over typed frames.

    Not a Pipeline, whose steps cannot be fitted and stored one at a time, or both drop rows and transform.
    """

    def __init__(self, parts: Sequence[FittedStep]) -> None:
        self.parts = parts

    def fit(self, train: Train, y: None = None) -> Self:
        """Refit every step, with the same model and threshold. It takes a `Train`, never a bare frame."""
        self.parts = fit_chain(train, self.choice).parts
        return self

    @property
    def choice(self) -> Choice:
        model = self.model
        return Choice(
            model=model.name,
            threshold=self.threshold,
            positive=self.positive,
            linear_share=model.linear_share,
        )

    @property
    def model(self) -> Model:
        return self.parts[-1].estimator

    @property
    def classes_(self) -> np.ndarray:
        return self.model.classes_

    @property
    def positive(self) -> str | None:
        """Of two classes, the one that is looked for."""
        return self.model.positive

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
        if self.model.task == "regression":
            raise AttributeError("A regression has no class probabilities.")
        return self.output(X)

    def output(self, X: pd.DataFrame) -> Matrix:
        """Probabilities, or a regression's predictions; pooled over the draws of a multiple imputation."""
        if not len(X):
            return np.empty((0, len(self.classes_)) if len(self.classes_) else 0)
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
                if isinstance(part.estimator, Imputer):
                    X = part.estimator.transform(X, draw)
                elif isinstance(part.estimator, Treatment):
                    X = part.estimator.transform(X)
        return X

    def numbers(self, X: pd.DataFrame) -> pd.DataFrame:
        """What the model receives, as far as that is numbers: a user's pipeline gets the table itself."""
        return self.transform(X).select_dtypes(["number", "bool"]).fillna(0)

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.estimator_type = "regressor" if self.model.task == "regression" else "classifier"
        return tags


def fit_chain(train: Train, choice: Choice | None = None) -> Chain:
    """Build and fit every step of the study that `train` belongs to."""
    return Fitting.start(train).prepared().then("model", choice).chain
