"""The target as the steps use it. Floats are a regression's values, and anything else is classes."""

from typing import Any

import numpy as np
import pandas as pd

from .columns import Matrix

ENCODED_CLASSES = 10
"""An encoding that learns from the target adds a column for each class, so it takes only the commonest."""


def coded(y: Any) -> tuple[np.ndarray, list[Any]]:
    """Each row's position among the sorted classes, and the classes. A regression has none."""
    if not isinstance(y, pd.Categorical) and (y := np.asarray(y)).dtype.kind == "f":
        return y, []
    labels = pd.Categorical(y)
    return labels.codes.astype(np.intp), labels.categories.tolist()


def target_columns(y: Any) -> tuple[Matrix, list[str]]:
    """The target as centred columns to average or regress on, and a name for each."""
    values, classes = coded(y)
    if not classes:
        return (values - values.mean())[:, None], ["target"]
    commonest = np.argsort(-np.bincount(values), kind="stable")[: ENCODED_CLASSES if len(classes) > 2 else 1]
    members = values[:, None] == commonest
    return members - members.mean(axis=0), [classes[n] for n in commonest]
