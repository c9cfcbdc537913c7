"""The score to expect on rows that have no labels yet.

The test rows show how outcomes fall around the model's answers. Outcomes are drawn for the new rows in that
way, and scored. This follows a change in the inputs, and cannot see a change in how they bear on the outcome.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.linear_model import LogisticRegression

from ..data.splitting.sampling import sample_rows
from ..data.splitting.sides import Side
from ..modeling.chain import Chain
from .metrics import Metric
from .predicting import lined_up, predict
from .predictions import Floats, Predictions

ROWS = 3000
"""Of the test rows, and of the new ones."""
DRAWS = 30
LEAF = 20
"""The test rows from which the size of an error is judged."""
SMALLEST = 1e-6
"""Keeps the log odds finite."""


def estimated_score(metric: Metric, scored: Chain, test: Side, serving: Chain, new: Side) -> float | None:
    """`scored` is the chain that never saw `test`, and `serving` the one that answers `new`."""
    if not len(test):
        return None
    rng = np.random.default_rng(0)
    test = replace(test, frame=test.fetch(sample_rows(test.y, ROWS)))
    rows = new.fetch(np.sort(rng.permutation(len(new))[:ROWS]))
    known, output = predict(scored, test), serving.output(rows)
    if known.classes:
        stand_ins = pd.Series([known.classes[0]] * len(rows))
        answers = lined_up(serving, output, stand_ins, known.classes, scored.positive)
        draws = _classes(known, answers.proba, rng)
    else:
        answers = Predictions.of_numbers(output, output)
        then, now = (scored.numbers(frame).to_numpy(float) for frame in (test.fetch(), rows))
        draws = _numbers(known, answers.predicted, then, now, rng)
    scores = [score for actual in draws if (score := metric(replace(answers, actual=actual))) is not None]
    return float(np.mean(scores)) if scores else None


def _classes(known: Predictions, proba: Floats, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Each class's probability is calibrated by Platt's method."""
    calibrated = proba.copy()
    for at in np.unique(known.actual):
        if not (has := known.actual == at).all():
            fitted = LogisticRegression().fit(_log_odds(known.proba[:, [at]]), has)
            calibrated[:, at] = fitted.predict_proba(_log_odds(proba[:, [at]]))[:, 1]
    edges = (calibrated / calibrated.sum(axis=1, keepdims=True)).cumsum(axis=1)[:, :-1]
    return ((rng.random((len(proba), 1)) > edges).sum(axis=1) for _ in range(DRAWS))


def _numbers(
    known: Predictions, predicted: Floats, known_inputs: Floats, inputs: Floats, rng: np.random.Generator
) -> Iterator[Floats]:
    """Each row takes the error of a test row that a model of the loss puts beside it."""
    errors = known.actual - known.predicted
    then, now = np.column_stack([known_inputs, known.predicted]), np.column_stack([inputs, predicted])
    forest = ExtraTreesRegressor(DRAWS, min_samples_leaf=LEAF, max_features=0.5, random_state=0)
    forest.fit(then, np.abs(errors))
    for old, new in zip(forest.apply(then).T, forest.apply(now).T, strict=True):
        order = old.argsort()
        first, last = (old[order].searchsorted(new, side) for side in ("left", "right"))
        yield predicted + errors[order[rng.integers(first, last)]]


def _log_odds(proba: Floats) -> Floats:
    return np.log((proba + SMALLEST) / (1 - proba + SMALLEST))
