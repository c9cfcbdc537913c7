"""Fitting and scoring in folds: what model choice and the analyses on request have in common."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from ..errors import InputError
from ..fitting.chain import Chain, Choice, Fitting
from ..splitting.folds import Fold
from ..splitting.sides import Positions, Train
from .metrics import Metric, metric_for
from .predicting import lined_up
from .predictions import Predictions
from .threshold import best_threshold

BLEND = "blend"
FEWEST_FOLD_ROWS = 10
"""The score of a smaller fold is too wild to average."""


@dataclass(frozen=True)
class FoldScores:
    score: float | None
    """The mean over the folds; or, if one is tiny or has no score, that of all their rows together."""
    each: list[float]

    def lead_over(self, other: Self, sign: int) -> tuple[float | None, float | None]:
        """How much better this score is, and the standard error of that over the folds."""
        if self.score is None or other.score is None:
            return None, None
        paired = len(self.each) == len(other.each) > 1
        error = np.subtract(self.each, other.each).std(ddof=1) / len(self.each) ** 0.5 if paired else None
        return sign * (self.score - other.score), None if error is None else float(error)


@dataclass(eq=False)
class Trial:
    """The out-of-fold predictions of some models, which share each fold's preparation."""

    train: Train
    positive: str | None
    held_out: dict[str, list[Predictions]] = field(default_factory=dict)
    selections: list[list[str]] = field(default_factory=list)

    @classmethod
    def run(
        cls,
        train: Train,
        folds: list[Fold],
        models: list[str],
        start: Callable[[Positions], Fitting] | None = None,
        positive: str | None = None,
    ) -> Self:
        """Several `models` are also tried as their blend. A fold that cannot be fitted is left out.

        `start` gives the chain to carry on from for a fold's rows; by default nothing is fitted yet.
        """
        trial = cls(train, positive or rarer_class(train))
        for fit, score in folds:
            with suppress(InputError):  # If the settings are at fault, the final fit says so.
                fitting = start(fit) if start else Fitting.start(train.part(fit))
                trial._add(fitting.prepared(), score, models)
        return trial

    def _add(self, prepared: Fitting, rows: Positions, models: list[str]) -> None:
        held = self.train.held_out(rows)
        chains = [Chain(prepared.then("model", Choice(model=name)).parts) for name in models]
        outputs = {name: chain.output(held.frame) for name, chain in zip(models, chains, strict=True)}
        if len(models) > 1:
            outputs[BLEND] = np.mean(list(outputs.values()), axis=0)
        classes = tuple(self.train.y.cat.categories) if len(chains[0].classes_) else ()
        for name, output in outputs.items():
            self.held_out.setdefault(name, []).append(
                lined_up(chains[0], output, held.y, classes, self.positive)
            )
        self.selections.append(prepared.selected)

    @cached_property
    def metric(self) -> Metric:
        return metric_for(self.train.study, self.train.schema.task)

    def threshold(self, model: str, without: int | None = None) -> float | None:
        """For a binary task: the study's own, or the best over every fold but `without`."""
        if self.positive is None or self.train.study.threshold is not None:
            return self.train.study.threshold
        pieces = [piece for n, piece in enumerate(self.held_out.get(model, [])) if n != without]
        base_rate = float((self.train.y == self.positive).mean())
        return best_threshold(Predictions.joined(pieces) if pieces else None, self.metric, base_rate)

    def scores(self, model: str) -> FoldScores:
        """Each fold is decided at the threshold that the other folds chose."""
        pieces = list(self.held_out.get(model, []))
        if self.metric.judges_decisions:
            cuts = [self.threshold(model, without=n) for n in range(len(pieces))]
            pieces = [p if cut is None else p.cut_at(cut) for p, cut in zip(pieces, cuts, strict=True)]
        each = [score for piece in pieces if (score := self.metric(piece)) is not None]
        if not pieces:
            return FoldScores(None, [])
        if len(each) == len(pieces) and min(map(len, pieces)) >= FEWEST_FOLD_ROWS:
            return FoldScores(float(np.mean(each)), each)
        return FoldScores(self.metric(Predictions.joined(pieces)), each)


def rarer_class(train: Train) -> str | None:
    """The class that a binary model of `train` looks for: the rarer, or on a tie the last."""
    if train.schema.task != "binary":
        return None
    return str(train.y.value_counts(sort=False).iloc[::-1].idxmin())
