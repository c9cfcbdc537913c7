"""From a fitted chain and labelled rows to `Predictions`."""

import numpy as np
import pandas as pd

from ..data.splitting.sides import Side
from ..modeling.chain import Chain
from .predictions import Predictions, positions_in


def predict(chain: Chain, side: Side) -> Predictions:
    """A class that only `side` has comes last, with probability 0."""
    known = tuple(chain.classes_)
    unseen = sorted(set(side.y.unique()) - set(known)) if known else []
    return lined_up(chain, side.by_rows(chain.output), side.y, (*known, *unseen), chain.positive).weighted(
        side.weights
    )


def lined_up(
    chain: Chain, output: np.ndarray, actual: pd.Series, classes: tuple[str, ...], positive: str | None
) -> Predictions:
    """The `output` of `chain`, laid out over `classes`, of which it may know only some."""
    if not classes:
        return Predictions.of_numbers(actual, output)
    proba = np.zeros((len(output), len(classes)))
    proba[:, positions_in(classes, chain.classes_)] = output
    decided = positions_in(classes, chain.decide(output))
    place = None if positive is None else classes.index(positive)
    return Predictions(positions_in(classes, actual), decided, proba, classes, place)
