"""A study's released model as one scikit-learn estimator."""

import warnings
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, TransformerMixin
from sklearn.pipeline import Pipeline

from ..config.cleaning import Cleaning
from ..config.errors import InputError
from ..config.reading import ReadOptions
from ..config.workspace import Workspace
from ..data.cleaning import cleaned
from ..data.reference import Reference
from ..evaluation.error_bands import PredictionInterval
from ..io.engine import IN_MEMORY
from ..io.reading import read_cells
from ..io.schema import Schema
from ..modeling.chain import Chain
from ..storage.store import Store
from .released import Released


class Loaded(BaseEstimator):
    """A step that was fitted by a run, and that `fit` leaves as it is."""

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return True


class TrainingKinds(TransformerMixin, Loaded):
    """Types and cleans a DataFrame as the training table was, and warns if it is unlike that."""

    def __init__(self, schema: Schema, rules: Cleaning, reference: Reference) -> None:
        self.schema, self.rules, self.reference = schema, rules, reference

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        table = self.schema.apply(read_cells(X, ReadOptions()).frame)
        frame = cleaned(table.frame, self.rules)
        for note in (
            *table.notes.sentences(self.schema.columns),
            *self.reference.remarks(frame, table.notes),
        ):
            warnings.warn(note, stacklevel=2)
        return frame


class Regressor(RegressorMixin, Loaded):
    def __init__(self, chain: Chain, interval: PredictionInterval | None) -> None:
        self.chain, self.interval = chain, interval

    def predict(self, X: pd.DataFrame, return_interval: bool = False) -> Any:
        """With `return_interval`, also an array of each row's low and high end."""
        predicted = self.chain.predict(X)
        if not return_interval:
            return predicted
        if not self.interval:
            raise InputError("This release has no intervals, since it was not cross-validated for them.")
        return predicted, np.column_stack(self.interval.bands.around(predicted))


class Classifier(ClassifierMixin, Loaded):
    """`labels` are the chain's classes in the target's own type, and `target` is the schema of that alone."""

    def __init__(self, chain: Chain, labels: np.ndarray, target: Schema) -> None:
        self.chain, self.labels, self.target = chain, labels, target

    @property
    def classes_(self) -> np.ndarray:
        return np.sort(self.labels)

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        return self.labels[pd.Index(self.chain.classes_).get_indexer(self.chain.predict(X))]

    def predict_proba(self, X: pd.DataFrame) -> np.ndarray:
        return self.chain.predict_proba(X)[:, np.argsort(self.labels)]

    def score(self, X: pd.DataFrame, y: Any, sample_weight: Any = None) -> float:
        """The accuracy, with the spellings of a class merged as they were in training."""
        right = self.target.as_classes(y) == self.chain.predict(X)
        return float(np.average(right, weights=sample_weight))


def load_model(study: str, workspace: Path | str | None = None) -> Pipeline:
    """The whole released chain. `predict`, `predict_proba` and `score` take a DataFrame like the source."""
    released = Released.of(Store.named(Workspace.at(workspace), study))
    chain, schema = released.chain, released.schema
    if schema.task == "regression":
        last: Loaded = Regressor(chain, released.evaluation.prediction_interval)
    else:
        last = Classifier(chain, released.labels, schema.only([schema.target]))
    rules = released.study.clean
    kinds = TrainingKinds(schema.only(rules.needs(chain.inputs)), rules, released.reference(IN_MEMORY, None))
    return Pipeline([("kinds", kinds), ("model", last)])
