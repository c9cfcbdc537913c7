"""What each kind of leak is worth."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier

from ..data.splitting.folds import Fold
from ..data.splitting.sides import Split, Train
from ..evaluation.extras import wrong_order
from ..evaluation.metrics import accuracy
from ..evaluation.predicting import predict
from ..evaluation.trial import Trial
from ..modeling.chain import Fitting, candidates, fit_chain
from .bench import training_rows
from .figures import Figure, Seeds, figure

BY_ACCURACY: dict[str, Any] = {"metric": "accuracy", "threshold": 0.5}


def selection(quick: bool) -> Iterator[Figure]:
    seeds, topic = Seeds(20, quick), "Selection before the split"
    scores = seeds.each(lambda rng: _selected(rng.standard_normal((50, 5000)), np.arange(50) % 2))
    within = seeds.within(0.05) if quick else 0
    for what, each, mean, span in (
        ("50 x 5,000 noise, best 20 chosen on all rows", scores[:, 0], "0.954", "0.90, 1.00"),
        ("the same, chosen inside each fold", scores[:, 1], "0.508", "0.38, 0.68"),
    ):
        yield figure(topic, f"Accuracy: {what}", each.mean(), mean, within)
        if not quick:
            yield figure(topic, "Its lowest and highest over 20 seeds", [each.min(), each.max()], span)
    scores = seeds.each(lambda rng: _selected(rng.standard_normal((100, 2000)), rng.integers(0, 2, 100)))
    what = "Accuracy on 100 x 2,000: chosen on all rows, inside folds"
    yield figure("The same, coin-flip labels", what, scores.mean(axis=0), "0.825, 0.513", seeds.within(0.03))


def _selected(X: np.ndarray, y: np.ndarray) -> list[float]:
    train = training_rows(X, y, select=20, scale="none", model=LogisticRegression(), **BY_ACCURACY)
    return _both_orders(train, list(StratifiedKFold(5, shuffle=True, random_state=0).split(X, y)))


def _both_orders(train: Train, folds: list[Fold]) -> list[float]:
    """The score with every treatment fitted on all rows first, and with each fitted inside the folds."""
    (model,), early = candidates(train), Fitting.start(train).prepared()
    trials = [Trial.run(train, folds, [model], start) for start in (partial(wrong_order, early), None)]
    return [float(np.mean(trial.scores(model).each)) for trial in trials]


def unsupervised(quick: bool) -> Iterator[Figure]:
    seeds = Seeds(200, quick)
    treatments: dict[str, dict[str, Any]] = {
        "Standard scaler": {"scale": "standard"},
        "Min-max scaler": {"scale": "minmax"},
        "Mean imputer": {"scale": "none", "impute": {"method": "mean", "indicators": False}},
    }
    for name, settings in treatments.items():
        gains = seeds.each(partial(_unsupervised_gains, settings=settings)).mean(axis=0)
        what = f"{name} fitted on test rows too: points of accuracy gained by 15-NN, by logistic regression"
        yield figure("Unsupervised leak", what, 100 * gains, "0.00, 0.00", seeds.within(0.4))


def _unsupervised_gains(rng: np.random.Generator, settings: dict[str, Any]) -> list[float]:
    y = np.arange(300) % 2
    X = rng.standard_normal((300, 5)) + 0.5 * y[:, None]
    if "impute" in settings:
        X[rng.random(X.shape) < 0.2] = np.nan
    folds = [(np.arange(200), np.arange(200, 300))]
    models = (KNeighborsClassifier(15), LogisticRegression(C=0.01))
    trains = [training_rows(X, y, model=model, **settings, **BY_ACCURACY) for model in models]
    return [wrong - right for wrong, right in (_both_orders(train, folds) for train in trains)]


def copies(quick: bool) -> Iterator[Figure]:
    seeds = Seeds(20, quick)
    scores = seeds.each(_with_copies).mean(axis=0)
    topic, within = "Copies in test", seeds.within(0.015)
    yield figure(topic, "1-NN accuracy with 0%, 30%, 50% copies", scores[:, 0], "0.660, 0.762, 0.830", within)
    yield figure(topic, "On the test rows that are not copies", scores[:, 1], "0.660, 0.660, 0.660", within)


def _with_copies(rng: np.random.Generator) -> list[tuple[float, float]]:
    y = np.arange(3000) % 2
    X = rng.standard_normal((3000, 2)) + np.outer(2 * y - 1, [0.671, 0])
    table = training_rows(X, y, model=KNeighborsClassifier(1))
    train = table.part(np.arange(2000))
    chain, scores = fit_chain(train), []
    for copied in (0, 300, 500):
        test = table.held_out(np.r_[:copied, 2000 + copied : 3000])
        predictions = predict(chain, test)
        scores.append((accuracy(predictions), accuracy(predictions[Split(train, test, "given").fresh])))
    return scores
