"""Each class on its own, and whether the stated probabilities come true."""

import numpy as np
import pandas as pd

from ..data.splitting.sides import Positions
from .baseline import class_shares
from .intervals import wilson
from .predictions import Predictions
from .results import Calibration, CalibrationBin, ClassResult, Interval

MOST_BINS = 10
ROWS_PER_BIN = 25
SIMULATIONS = 4000
NOISE_QUANTILE = 0.999


def class_results(
    predictions: Predictions, known: pd.Series, units: Positions | None = None
) -> list[ClassResult]:
    """`known` holds the training targets. Rows that share one of `units` are not independent."""
    units = np.arange(len(predictions)) if units is None else units
    confusion, shares = predictions.confusion, class_shares(known, predictions.classes)
    counts = zip(confusion.diagonal(), confusion.sum(1), confusion.sum(0), strict=True)
    return [
        ClassResult(
            label=label,
            rows=rows,
            train_share=share,
            recall=right / rows if rows else None,
            recall_interval=_recall_interval(predictions, place, units) if rows else None,
            precision=right / given if given else None,
        )
        for place, (label, share, (right, rows, given)) in enumerate(
            zip(predictions.classes, shares, counts, strict=True)
        )
    ]


def _recall_interval(predictions: Predictions, place: int, units: Positions) -> Interval:
    """Wilson's, on as many independent rows as the class's rows are worth."""
    rows = np.flatnonzero(predictions.actual == place)
    found, own = predictions.predicted[rows] == place, pd.factorize(units[rows])[0]
    if found.all() or not found.any():  # Nothing shows that rows of a unit ever differ.
        return wilson(found.mean(), own.max() + 1)
    return wilson(found.mean(), len(rows) / _dependence(found - found.mean(), own) ** 2)


def calibration_of(predictions: Predictions, units: Positions) -> Calibration:
    """Bins of equal size by stated probability. Rows that state the same probability share a bin."""
    if predictions.positive is None:
        subject, wanted = "the likeliest class", predictions.proba.argmax(1)
    else:
        subject, wanted = predictions.classes[predictions.positive], np.array(predictions.positive)
    stated, true = predictions.proba[np.arange(len(predictions)), wanted], predictions.actual == wanted
    count = int(np.clip(len(stated) // ROWS_PER_BIN, 2, MOST_BINS))
    edges = np.quantile(stated, np.linspace(0, 1, count + 1)[1:-1])
    bins = np.unique(edges.searchsorted(stated), return_inverse=True)[1]
    rows = np.bincount(bins)
    predicted, observed = np.clip(np.bincount(bins, stated) / rows, 0, 1), np.bincount(bins, true) / rows

    luck = np.random.default_rng(0).binomial(rows, predicted, (SIMULATIONS, len(rows))) / rows
    noise = np.quantile(np.abs(luck - predicted) @ rows, NOISE_QUANTILE) / rows.sum()
    return Calibration(
        of=subject,
        bins=[
            CalibrationBin(predicted=p, observed=o, rows=n)
            for p, o, n in zip(predicted, observed, rows, strict=True)
        ],
        error=np.abs(observed - predicted) @ rows / rows.sum(),
        noise=noise * _dependence(true - stated - (observed - predicted)[bins], units),
    )


def _dependence(misses: np.ndarray, units: Positions) -> float:
    """How many times wider chance runs because the rows of a unit miss together."""
    apart = np.square(misses).sum()
    return max(1.0, np.sqrt(np.square(np.bincount(units, misses)).sum() / apart)) if apart else 1.0
