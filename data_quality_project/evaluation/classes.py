"""Each class's recall and precision, and whether the predicted probabilities come true."""

import numpy as np
import pandas as pd
from sklearn.metrics import precision_recall_fscore_support

from ..data.splitting.sides import Positions
from .baseline import class_shares
from .intervals import wilson
from .predictions import Predictions
from .results import Calibration, CalibrationBin, ClassResult, Interval

MOST_BINS = 10
ROWS_PER_BIN = 25
"""A bin with fewer rows shows mostly noise."""


def class_results(predictions: Predictions, train_y: pd.Series, units: Positions) -> list[ClassResult]:
    """Rows with the same number in `units`, such as those of one group, are not taken as independent."""
    labels = np.arange(len(predictions.classes))
    precision, recall, _, rows = precision_recall_fscore_support(
        predictions.actual, predictions.predicted, labels=labels, zero_division=np.nan
    )
    shares = class_shares(train_y, predictions.classes)
    return [
        ClassResult(
            label=label,
            rows=rows[code],
            train_share=shares[code],
            recall=recall[code] if rows[code] else None,
            recall_interval=_recall_interval(predictions, code, units) if rows[code] else None,
            precision=None if np.isnan(precision[code]) else precision[code],
        )
        for code, label in enumerate(predictions.classes)
    ]


def _recall_interval(predictions: Predictions, code: int, units: Positions) -> Interval:
    """Wilson's interval, on the class's effective number of independent rows."""
    rows = np.flatnonzero(predictions.actual == code)
    found, units = predictions.predicted[rows] == code, pd.factorize(units[rows])[0]
    if found.all() or not found.any():  # No variance to measure, so count each unit as one row.
        return wilson(found.mean(), int(units.max()) + 1)
    return wilson(found.mean(), len(rows) / _design_effect(found - found.mean(), units))


def calibration_of(predictions: Predictions, units: Positions) -> Calibration:
    """A reliability curve over quantile bins, with its expected calibration error.

    scikit-learn's `calibration_curve` does not give each row's bin, which the allowance for groups needs.
    """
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

    # The errors that perfectly calibrated probabilities would show in bins of these sizes.
    simulated = np.random.default_rng(0).binomial(rows, predicted, (4000, len(rows))) / rows
    noise = np.quantile(np.abs(simulated - predicted) @ rows, 0.999) / rows.sum()
    return Calibration(
        of=subject,
        bins=[
            CalibrationBin(predicted=p, observed=o, rows=n)
            for p, o, n in zip(predicted, observed, rows, strict=True)
        ],
        error=np.average(np.abs(observed - predicted), weights=rows),
        noise=noise * np.sqrt(_design_effect(true - stated - (observed - predicted)[bins], units)),
    )


def _design_effect(residuals: np.ndarray, units: Positions) -> float:
    """How many times larger a variance is because the rows of a unit err together. At least 1."""
    independent = np.square(residuals).sum()
    return max(1.0, np.square(np.bincount(units, residuals)).sum() / independent) if independent else 1.0
