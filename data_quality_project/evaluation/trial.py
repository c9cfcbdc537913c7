"""Fitting and scoring in folds, for model choice and for the analyses under `extras`.

scikit-learn's `cross_val_predict` would prepare each fold again for each candidate model, and it refuses the
folds of a time split, which leave the earliest rows unscored.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import groupby
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.stats import sem

from ..config.errors import InputError
from ..data.splitting.folds import Fold
from ..data.splitting.sides import Positions, Train
from ..modeling.chain import Chain, Choice, Fitting
from ..modeling.learners.blending import best_share
from ..modeling.model import BLENDED
from .metrics import Metric, metric_for
from .predicting import lined_up
from .predictions import Predictions
from .threshold import best_threshold

BLEND = "blend"
FEWEST_FOLD_ROWS = 10
"""The score of a smaller fold is too noisy to average."""
FIT_BYTES = 10
"""The memory that a fit takes, for each byte of its rows."""


@dataclass(frozen=True)
class FoldScores:
    score: float | None
    """The mean over the folds; or, if one is tiny or has no score, that of all their rows together."""
    each: list[float]

    def lead_over(self, other: Self, sign: int) -> tuple[float | None, float | None]:
        """How much better this score is, and the standard error of that over the folds."""
        if self.score is None or other.score is None:
            return None, None
        lead = sign * (self.score - other.score)
        if len(self.each) == len(other.each) > 1:
            return lead, float(sem(np.subtract(self.each, other.each)))
        return lead, None


@dataclass(eq=False)
class Trial:
    """The out-of-fold predictions of some models, which share each fold's preparation."""

    train: Train
    positive: str | None
    held_out: dict[str, list[Predictions]] = field(default_factory=dict)
    selections: list[list[str]] = field(default_factory=list)
    scored: list[Positions] = field(default_factory=list)
    """The rows behind each of a model's predictions."""

    @classmethod
    def run(
        cls,
        train: Train,
        folds: list[Fold],
        models: list[str],
        start: Callable[[Positions], Fitting] | None = None,
        positive: str | None = None,
    ) -> Self:
        """The blend and its two models are always tried together. A fold that cannot be fitted is left out.

        `start` gives the chain to carry on from for a fold's rows; by default nothing is fitted yet. With a
        `scheduler`, each fold's preparation is a task, and so is each model in each fold.
        """
        trial = cls(train, positive or train.positive)
        models = list(dict.fromkeys(name for m in models for name in (BLENDED if m == BLEND else [m])))
        needs = FIT_BYTES * train.fetch().memory_usage().sum()
        preparing = partial(_prepared, start or (lambda fit: Fitting.start(train.part(fit))))
        prepared = train.map_tasks(preparing, [fit for fit, _ in folds], needs)
        held = [train.held_out(rows) for _, rows in folds]
        tasks = (
            (n, fitting, held[n].frame, m) for n, fitting in enumerate(prepared) if fitting for m in models
        )
        fitted = []
        for number, answers in groupby(train.map_tasks(_tried, tasks, needs), key=lambda answer: answer[0]):
            if all(tried := [one for _, one in answers]):
                fitted.append((dict(zip(models, filter(None, tried), strict=True)), held[number].y))
                trial._add(*fitted[-1])
                trial.scored.append(folds[number][1])
        if set(BLENDED) <= set(models):
            trial.held_out[BLEND] = [trial._blended(n, *fold) for n, fold in enumerate(fitted)]
        return trial

    def _add(self, tried: dict[str, _Tried], actual: pd.Series) -> None:
        for name, one in tried.items():
            self.held_out.setdefault(name, []).append(self._lined_up(one.chain, one.output, actual))
        self.selections.append(next(iter(tried.values())).selected)

    def _blended(self, fold: int, tried: dict[str, _Tried], actual: pd.Series) -> Predictions:
        """Each fold is blended in the shares that the other folds chose."""
        share, (linear, boosting) = self.linear_share(without=fold), (tried[name] for name in BLENDED)
        return self._lined_up(linear.chain, share * linear.output + (1 - share) * boosting.output, actual)

    def _lined_up(self, chain: Chain, output: np.ndarray, actual: pd.Series) -> Predictions:
        classes = tuple(self.train.y.cat.categories) if len(chain.classes_) else ()
        weights = self.train.weights
        own = None if weights is None else weights[self.train.y.index.get_indexer(actual.index)]
        return lined_up(chain, output, actual, classes, self.positive).weighted(own)

    def _joined(self, model: str, without: int | None) -> Predictions | None:
        pieces = [piece for n, piece in enumerate(self.held_out.get(model, [])) if n != without]
        return Predictions.joined(pieces) if pieces else None

    def linear_share(self, without: int | None = None) -> float:
        """The linear model's best weight in the blend, over every fold but `without`."""
        linear, boosting = (self._joined(name, without) for name in BLENDED)
        if linear is None or boosting is None:
            return 0.5
        if not linear.classes:
            return best_share(linear.predicted, boosting.predicted, linear.actual)
        return best_share(
            linear.proba, boosting.proba, linear.actual[:, None] == np.arange(len(linear.classes))
        )

    @cached_property
    def metric(self) -> Metric:
        return metric_for(self.train.study, self.train.schema.task)

    def threshold(self, model: str, without: int | None = None) -> float | None:
        """For a binary task: the study's own, or the best over every fold but `without`."""
        if self.positive is None or self.train.study.fixed_threshold is not None:
            return self.train.study.fixed_threshold
        sizes = self.train.class_sizes
        base_rate = float(sizes.get(self.positive, 0) / sizes.sum())
        return best_threshold(self._joined(model, without), self.metric, base_rate)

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


class _Tried(NamedTuple):
    chain: Chain
    output: np.ndarray
    selected: list[str]


def _prepared(start: Callable[[Positions], Fitting], fit: Positions) -> Fitting | None:
    with suppress(InputError):  # If the settings are at fault, the final fit says so.
        return start(fit).prepared()
    return None


def _tried(task: tuple[int, Fitting, pd.DataFrame, str]) -> tuple[int, _Tried | None]:
    fold, prepared, held, model = task
    with suppress(InputError):
        chain = prepared.then("model", Choice(model=model, quick=True)).chain
        return fold, _Tried(chain, chain.output(held), prepared.selected)
    return fold, None
