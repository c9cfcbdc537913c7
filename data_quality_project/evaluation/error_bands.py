"""An interval for each prediction of a number, from the errors that out-of-fold predictions made."""

from typing import Self

import numpy as np
from pydantic import BaseModel

from .predictions import Floats, Predictions

LEVEL = 0.9
ROWS_PER_BAND = 200
MOST_BANDS = 10
"""Errors often grow with the prediction, so each range of predictions has quantiles of its own."""


class ErrorBands(BaseModel):
    centres: list[float]
    below: list[float]
    above: list[float]
    """For predictions around each centre, the errors between which `LEVEL` of them lay."""

    @classmethod
    def of(cls, held_out: Predictions) -> Self:
        """The quantiles are those of conformal prediction, a little wider for few rows."""
        count = int(np.clip(len(held_out) // ROWS_PER_BAND, 1, MOST_BANDS))
        bands = [held_out[rows] for rows in np.array_split(held_out.predicted.argsort(), count)]
        tail = (1 - LEVEL) / 2
        ends = np.array(
            [np.quantile(b.actual - b.predicted, [tail, 1 - tail], method="weibull") for b in bands]
        )
        centres = [float(np.median(band.predicted)) for band in bands]
        return cls(centres=centres, below=ends[:, 0].tolist(), above=ends[:, 1].tolist())

    def around(self, predicted: np.ndarray) -> tuple[Floats, Floats]:
        low, high = (np.interp(predicted, self.centres, errors) for errors in (self.below, self.above))
        return predicted + np.minimum(low, 0), predicted + np.maximum(high, 0)


class PredictionInterval(BaseModel):
    level: float = LEVEL
    coverage: float
    """The share of the test rows whose target lies within their interval."""
    width: float
    """Its mean on them."""
    bands: ErrorBands

    @classmethod
    def tested(cls, bands: ErrorBands, test: Predictions) -> Self:
        low, high = bands.around(test.predicted)
        return cls(
            coverage=np.mean((low <= test.actual) & (test.actual <= high)),
            width=np.mean(high - low),
            bands=bands,
        )
