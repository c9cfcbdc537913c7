"""A study's released model as one scikit-learn estimator."""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.pipeline import Pipeline

from .pipeline.released import Released
from .storage.store import Store
from .study import study_name
from .tables.options import ReadOptions
from .tables.reading import read_cells
from .tables.schema import Schema
from .workspace import Workspace


class TrainingKinds(TransformerMixin, BaseEstimator):
    """Gives a DataFrame the column kinds of the training table."""

    def __init__(self, schema: Schema, needed: list[str]) -> None:
        self.schema = schema
        self.needed = needed

    def fit(self, X: pd.DataFrame, y: np.ndarray | None = None) -> "TrainingKinds":
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        cells = read_cells(X, ReadOptions()).frame
        return self.schema.apply(cells, set(self.schema.columns) - set(self.needed)).frame

    def __sklearn_is_fitted__(self) -> bool:
        return True


def load_model(study: str, workspace: Path | str | None = None) -> Pipeline:
    """The whole released chain. Its `predict` and `predict_proba` take a DataFrame like the source table."""
    released = Released.of(Store(Workspace.at(workspace), study_name(study)))
    kinds = TrainingKinds(released.schema, released.chain.inputs)
    return Pipeline([("kinds", kinds), ("chain", released.chain)])
