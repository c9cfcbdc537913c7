"""Examples small enough to work on paper."""

from collections.abc import Iterator

import numpy as np
from sklearn.dummy import DummyClassifier

from ..evaluation.classes import class_results
from ..evaluation.metrics import accuracy
from ..evaluation.predicting import predict
from ..modeling.chain import Chain, fit_chain
from .bench import through, training_rows, treated
from .figures import Figure, figure


def outliers(quick: bool) -> Iterator[Figure]:
    values, topic = np.array([12, 13, 13, 14, 15, 15, 16, 17, 18, 95]), "Tukey fences"
    fences = through("fences", values, outliers="cap").parts[0].estimator
    yield figure(topic, "Quartiles", fences.quartiles_, "13.25, 16.75")
    yield figure(topic, "Fences", [fences.low_, fences.high_], "8, 22")
    yield figure(topic, "Values flagged", values[fences.beyond(values)], "95")
    means = [treated("imputer", values, outliers=method).mean() for method in ("keep", "cap", "drop")]
    yield figure(topic, "Mean: raw, capped, dropped", means, "22.8, 15.5, 14.7778")
    what = "z of 95, short of the 3 that ten values can never pass"
    yield figure("Three-sigma rule", what, treated("scaler", values).max(), "2.9919")


def scales(quick: bool) -> Iterator[Figure]:
    people = through("scaler", [[40, 50_000], [25, 51_000]], scale="none").X.to_numpy()
    squares, topic = np.square(people[0] - people[1]), "Unscaled distance"
    yield figure(topic, "From (40, 50000) to (25, 51000)", squares.sum() ** 0.5, "1000.11")
    yield figure(
        topic, "The first column's percent of its square", 100 * squares[0] / squares.sum(), "0.0225"
    )
    crushed = treated("scaler", [10, 12, 14, 16, 200], scale="minmax")
    yield figure("Min-max and one extreme", "10 12 14 16 200", crushed, "0, 0.0105, 0.0211, 0.0316, 1")
    for scale, expected in (("standard", "3, 5"), ("minmax", "1.6667, 2.3333")):
        chain = Chain(through("scaler", [2, 4, 4, 4, 5, 5], scale=scale).parts)
        scaled = chain.transform(training_rows([7, 9]).frame)
        yield figure("Scaling unseen rows", f"7 and 9 on the {scale} scale of 2 4 4 4 5 5", scaled, expected)


def rare_class(quick: bool) -> Iterator[Figure]:
    X, y, topic = np.arange(1000), np.repeat([0, 1], [990, 10]), "Rare class"
    train = training_rows(X, y, model=DummyClassifier())
    majority = predict(fit_chain(train), train)
    scores = [accuracy(majority), class_results(majority, train.y, train.units)[1].recall]
    yield figure(topic, "Always the majority of 990 and 10: accuracy, recall", scores, "0.99, 0")
    weights = np.asarray(through("balancer", X, y, balance="weights").rows.weight)
    yield figure(topic, "Balanced weights", np.unique(weights), "0.50505, 50")


def made_features(quick: bool) -> Iterator[Figure]:
    corners, y = [[1, 1], [1, -1], [-1, 1], [-1, -1]], [0, 1, 1, 0]
    product = {"name": "both", "product": ["x0", "x1"], "assumption": "Only agreement of the signs matters"}
    trains = [training_rows(corners, y, model="linear", features=features) for features in ([], [product])]
    scores = [accuracy(predict(fit_chain(train), train)) for train in trains]
    yield figure("XOR", "Logistic regression's accuracy: plain, with the product", scores, "0.5, 1.0")

    grids, augment = [range(1, 10), [1, 2, 1, 2, 3, 2, 1, 2, 1]], {"grid": [f"x{n}" for n in range(9)]}
    counts = np.bincount(through("augmenter", grids, augment=augment).rows.origin)
    yield figure("Orientations", "Distinct ones of 1..9, and of a symmetric 3 x 3 grid", counts, "8, 1")
