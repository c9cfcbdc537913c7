"""Other settings beside the study's own, on the same training folds."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Literal

import numpy as np
from pydantic import BaseModel
from scipy.special import stdtrit

from ..config import progress
from ..config.errors import InputError
from ..config.study import Study
from ..data.splitting.folds import Fold, folds
from ..data.splitting.sides import Train
from ..modeling.chain import Fitting, candidates
from .cross_validation import LARGE_ROWS, MOST_CELLS, MOST_ROWS
from .metrics import metric_for
from .results import Interval
from .sampling import sampled
from .trial import BLEND, FoldScores, Trial

type Verdict = Literal["better", "worse", "no clear difference", "the same"]


class Alternative(BaseModel):
    setting: str
    score: float
    difference: float
    """Its score less the study's own."""
    interval: Interval | None
    """Of the difference, at 95%. None if the folds are too small to be scored one by one."""
    verdict: Verdict


class Comparison(BaseModel):
    metric: str
    score: float
    """With the study's own settings."""
    folds: int
    rows: int
    alternatives: list[Alternative]


def compare(train: Train, studies: Mapping[str, Study]) -> Comparison:
    sample, metric = sampled(train, MOST_ROWS, MOST_CELLS), metric_for(train.study, train.schema.task)
    made = folds(sample, 5 if len(sample) > LARGE_ROWS else 10)
    own, score = _scores(sample, made, "the study")

    def alternatives() -> Iterator[Alternative]:
        for setting, study in studies.items():
            other, its_score = _scores(replace(sample, study=study), made, setting)
            interval = _interval(other, own, made)
            verdict = "the same" if other == own else _verdict(interval, metric.sign)
            yield Alternative(
                setting=setting,
                score=its_score,
                difference=its_score - score,
                interval=interval,
                verdict=verdict,
            )

    return Comparison(
        metric=metric.name, score=score, folds=len(made), rows=len(sample), alternatives=list(alternatives())
    )


def _scores(train: Train, made: list[Fold], name: str) -> tuple[FoldScores, float]:
    """`auto` stands as its blend: the best of several on these same folds would have an unfair lead."""
    with progress.doing(f"scoring {name}"):
        models = candidates(train)
        scores = Trial.run(train, made, models, positive=train.positive).scores(
            BLEND if len(models) > 1 else models[0]
        )
    if scores.score is None:
        Fitting.start(train).prepared().then("model")  # If the settings are at fault, this says how.
        raise InputError(f"The training rows are too few or too alike to score {name} in folds.")
    return scores, scores.score


def _interval(other: FoldScores, own: FoldScores, made: list[Fold]) -> Interval | None:
    """Nadeau and Bengio's corrected t interval, which allows for the folds' shared training rows."""
    if not len(made) == len(other.each) == len(own.each) > 1:
        return None
    differences = np.subtract(other.each, own.each)
    held_over_fitted = sum(len(held) for _, held in made) / sum(len(fit) for fit, _ in made)
    error = math.sqrt(differences.var(ddof=1) * (1 / len(made) + held_over_fitted))
    margin = float(stdtrit(len(made) - 1, 0.975)) * error
    return differences.mean() - margin, differences.mean() + margin


def _verdict(interval: Interval | None, sign: int) -> Verdict:
    if interval is None or interval[0] <= 0 <= interval[1]:
        return "no clear difference"
    return "better" if sign * interval[0] > 0 else "worse"
