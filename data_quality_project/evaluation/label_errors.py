"""Ranking the training rows by how strongly out-of-fold predictions contradict their labels."""

import numpy as np
import pandas as pd

from ..modeling.doubts import Doubts, Suspect
from .metrics import roc_auc
from .predictions import Floats, Predictions

LISTED = 200
UNLIKELY = 0.2
"""A class is contradicted below this probability, or below half its share of the rows if that is less."""
FAR = 5
"""A number is contradicted beyond this many robust standard deviations of its neighbours' residuals."""
BIN_ROWS = 100
STRONG = 0.85
"""Only a model with such an AUC is sure enough of enough rows to show a floor."""
FLAT = 0.6
"""There is a floor if the surest quarter of each class errs at least this often, relative to the next."""
FEWEST_ERRORS = 10


def doubts_about(found: Predictions, rows: np.ndarray) -> Doubts:
    """`rows` are the positions in the source of the rows that were predicted."""
    if found.classes:
        shares = np.bincount(found.actual, minlength=len(found.classes)) / len(found)
        doubt, names = 1 - found.proba_of_actual, np.array(found.classes, object)
        contradicted = found.proba_of_actual < np.minimum(UNLIKELY, shares[found.actual] / 2)
        others = np.where(np.arange(len(names)) == found.actual[:, None], -1, found.proba)
        labels, likelier = names[found.actual], names[others.argmax(axis=1)]
    else:
        doubt, labels, likelier = _standardised_residuals(found), found.actual, found.predicted
        contradicted = doubt > FAR
    worst = np.flatnonzero(contradicted)[np.argsort(-doubt[contradicted], kind="stable")][:LISTED]
    suspects = [Suspect(row=rows[n], label=labels[n], likelier=likelier[n], doubt=doubt[n]) for n in worst]
    return Doubts(rows=len(found), count=contradicted.sum(), suspects=suspects, floor=_floor(found))


def _standardised_residuals(found: Predictions) -> Floats:
    """Each by the spread among rows with a like prediction, since large values often err more."""
    sizes = pd.Series(np.abs(found.actual - found.predicted))
    bins = found.predicted.argsort().argsort() * min(10, 1 + len(found) // BIN_ROWS) // len(found)
    spread = sizes.groupby(bins).transform("quantile", 0.68).to_numpy()
    return np.divide(sizes.to_numpy(), spread, out=np.zeros(len(found)), where=spread > 0)


def _floor(found: Predictions) -> float:
    """Honest errors thin out as the model grows surer. Labels that were flipped at random do not."""
    if not found.classes or not roc_auc(found) >= STRONG:
        return 0.0
    guess = found.proba.argmax(axis=1)
    place = pd.Series(found.proba.max(axis=1)).groupby(guess).rank(pct=True, ascending=False).to_numpy()
    surest, next_ = ((guess != found.actual)[(place > low) & (place <= low + 1 / 4)] for low in (0, 1 / 4))
    return (
        float(surest.mean())
        if surest.sum() >= FEWEST_ERRORS and surest.mean() >= FLAT * next_.mean()
        else 0.0
    )
