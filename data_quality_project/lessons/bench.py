"""Helpers that put a lesson's made-up numbers through the product's own steps."""

from typing import Any

import numpy as np
import pandas as pd

from ..config.study import Study
from ..data.splitting.sides import Train
from ..io.schema import Column, Schema
from ..modeling.chain import Fitting


def training_rows(X: Any, y: Any = None, **settings: Any) -> Train:
    """The columns are `x0`, `x1`... and the target `y`: two classes if it holds integers, else a number."""
    values = np.asarray(X, float)
    frame = pd.DataFrame(values.reshape(len(values), -1)).add_prefix("x")
    columns = dict.fromkeys(frame.columns.tolist(), Column(kind="number"))
    y = np.arange(len(frame), dtype=float) if y is None else np.asarray(y)
    classes = y.dtype.kind != "f"
    frame["y"] = pd.Categorical(y.astype(str)) if classes else y
    columns["y"] = Column(kind="category" if classes else "number")
    schema = Schema(columns=columns, target="y", task="binary" if classes else "regression")
    return Train(frame, schema, Study.of(source="", target="y", **settings))


def through(step: str, X: Any, y: Any = None, **settings: Any) -> Fitting:
    """The chain, fitted up to and including `step`."""
    fitting = Fitting.start(training_rows(X, y, **settings))
    while step in fitting.remaining:
        fitting = fitting.then(fitting.remaining[0])
    return fitting


def treated(step: str, X: Any, **settings: Any) -> np.ndarray:
    """The first column of `X`, as `step` leaves it."""
    return through(step, X, **settings).X["x0"].to_numpy()
