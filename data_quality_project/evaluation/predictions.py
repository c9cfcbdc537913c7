"""What a model said about some rows, beside the truth, as arrays that every metric reads."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Predictions:
    """For a classification, `actual` and `predicted` hold positions in `classes`."""

    actual: NDArray[Any]
    predicted: NDArray[Any]
    proba: Floats
    """A column for each class; none for a regression."""
    classes: tuple[str, ...] = ()
    positive: int | None = None
    """The class that a binary model looks for."""
    weights: Floats | None = None

    @classmethod
    def of_numbers(cls, actual: Any, predicted: Any) -> Self:
        return cls(np.asarray(actual, float), np.asarray(predicted, float), np.empty((len(actual), 0)))

    @classmethod
    def joined(cls, pieces: list[Self]) -> Self:
        """Predictions over the same classes, end to end."""
        arrays: dict[str, Any] = {
            name: np.concatenate([getattr(piece, name) for piece in pieces])
            for name in ("actual", "predicted", "proba", "weights")
            if getattr(pieces[0], name) is not None
        }
        return replace(pieces[0], **arrays)

    def __len__(self) -> int:
        return len(self.actual)

    def __getitem__(self, rows: Any) -> Self:
        weights = None if self.weights is None else self.weights[rows]
        return replace(
            self,
            actual=self.actual[rows],
            predicted=self.predicted[rows],
            proba=self.proba[rows],
            weights=weights,
        )

    def mean(self, values: NDArray[Any]) -> float:
        """Of one value for each row."""
        return np.average(values, weights=self.weights)

    def weighted(self, weights: Floats | None) -> Self:
        return replace(self, weights=weights)

    def cut_at(self, threshold: float) -> Self:
        """The same binary probabilities, decided at another threshold."""
        assert self.positive is not None
        found = self.proba[:, self.positive] >= threshold
        return replace(self, predicted=np.where(found, self.positive, 1 - self.positive))

    @property
    def losses(self) -> Floats:
        """Each row's Brier score, from 0 to 1, or its absolute error."""
        if not self.classes:
            return np.abs(self.actual - self.predicted)
        return (np.einsum("ij,ij->i", self.proba, self.proba) - 2 * self.proba_of_actual + 1) / 2

    @property
    def class_counts(self) -> list[Floats]:
        """For each class: the rows rightly predicted as it, the rows of it, and the rows predicted as it."""
        weights = np.ones(len(self)) if self.weights is None else self.weights
        sets = (
            (self.actual, weights * (self.actual == self.predicted)),
            (self.actual, weights),
            (self.predicted, weights),
        )
        return [np.bincount(codes, counted, len(self.classes)) for codes, counted in sets]

    @property
    def proba_of_actual(self) -> Floats:
        return self.proba[np.arange(len(self)), self.actual]


def positions_in(classes: tuple[str, ...], labels: Any) -> NDArray[np.intp]:
    codes, levels = pd.factorize(labels)
    return pd.Index(classes).get_indexer(np.asarray(levels, object))[codes]
