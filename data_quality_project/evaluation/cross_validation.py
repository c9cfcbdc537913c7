"""Choosing the model and the decision threshold, from training rows alone."""

import math
from dataclasses import replace

import numpy as np
from pydantic import BaseModel

from ..data.splitting.folds import Fold, folds
from ..data.splitting.sides import Train, require_train
from ..data.splitting.usable import require_scorable
from ..modeling.chain import Choice, Provenance, candidates
from ..modeling.doubts import Doubts
from ..modeling.libraries import NEEDS_OPENMP, has_lightgbm
from .error_bands import ErrorBands
from .label_errors import doubts_about
from .metrics import metric_for
from .predictions import Predictions
from .sampling import sampled
from .trial import BLEND, FoldScores, Trial

MOST_ROWS = 30_000
MOST_CELLS = 10_000_000
"""More data than this rarely changes which model wins, so a larger table is sampled."""
LARGE_ROWS = 10_000
LARGE_CELLS = 2_000_000
"""Beyond either, three folds score about as steadily as five, in under half the time."""
ENOUGH_SCORED = 1500
"""A score that is only shown for comparison stops at the fold that brings it to so many rows."""
HANDICAP = 0.2
"""The folds' boosting is quick, and about this share of the linear model only makes up for that."""


class CrossValidation(BaseModel):
    metric: str
    score: float | None
    """The chosen model's; None if no fold could be scored."""
    fold_scores: list[float]
    fold_rows: float = 0
    """The rows that a fold scores, on average."""
    candidates: dict[str, float | None]
    """Each model tried, and its score."""
    choice: Choice
    fold_selections: list[list[str]]
    """The columns that the selector kept in each fold; empty if the study selects none."""
    rows: str
    """The fingerprint of the training rows."""
    settings: str
    """The digest of the settings, as a model's provenance has it."""
    rows_used: int
    labels: Doubts = Doubts()
    error_bands: ErrorBands | None = None
    notes: list[str] = []


def cross_validate(train: Train) -> CrossValidation:
    """Refit the whole chain in each fold, and choose the candidate that scores best."""
    metric = metric_for(require_train(train).study, train.schema.task)
    require_scorable(train)
    sample, models = sampled(train, MOST_ROWS, MOST_CELLS), candidates(train)
    large = len(sample) > LARGE_ROWS or len(sample) * len(sample.features) > LARGE_CELLS
    made = folds(sample, 3 if large else 5)
    trial = Trial.run(sample, made, models, positive=train.positive)

    tried = [*models, BLEND] if len(models) > 1 else models
    scores = {name: trial.scores(name) for name in tried}
    chosen = _best(scores, metric.sign)
    share = round(max(trial.linear_share() - HANDICAP, 0) / (1 - HANDICAP), 2)
    if chosen == BLEND and len(tried) > 1 and share in (0, 1):
        chosen = "linear" if share else "boosting"
    score = scores[chosen].score

    notes = []
    if chosen in (BLEND, "boosting") and not has_lightgbm():
        notes.append(f"Boosted with scikit-learn's weaker trees in place of LightGBM's. {NEEDS_OPENMP}")
    if len(sample) < len(train):
        notes.append(f"Cross-validated on a sample of {len(sample):,} of the {len(train):,} training rows.")
    if score is None:
        notes.append(
            f"The training rows are too few or too alike to cross-validate, so the model is {chosen}."
        )
    elif len(trial.selections) < len(made):
        notes.append(f"Only {len(trial.selections)} of {len(made)} folds had enough rows to fit on.")
    if score is not None and train.study.augment:
        notes += _effect_of_augmenting(sample, made, chosen, score)
    return CrossValidation(
        metric=metric.name,
        score=score,
        fold_scores=scores[chosen].each,
        fold_rows=sum(map(len, trial.scored)) / max(len(trial.scored), 1),
        candidates={name: each.score for name, each in scores.items()},
        choice=Choice(
            model=chosen,
            threshold=trial.threshold(chosen),
            positive=train.positive,
            linear_share=share if chosen == BLEND else None,
        ),
        fold_selections=trial.selections if train.study.select else [],
        rows=train.fitted.fingerprint,
        settings=Provenance.of(train, "model").settings,
        rows_used=len(sample),
        labels=_doubts(trial, tried[-1]),
        error_bands=_bands(trial, chosen),
        notes=notes,
    )


def random_split_score(train: Train, model: str) -> float | None:
    """What `model` scores in folds that ignore subjects and time, with the subject as a feature."""
    study = train.study
    plain = study.with_(group=None, time=None, split=study.split.with_(by="random", gap=None))
    sample = sampled(replace(train, study=plain), MOST_ROWS, MOST_CELLS)
    made = folds(sample)[: math.ceil(5 * ENOUGH_SCORED / len(sample))]
    return Trial.run(sample, made, [model], positive=train.positive).scores(model).score


def _bands(trial: Trial, model: str) -> ErrorBands | None:
    if trial.train.schema.task != "regression" or not trial.scored:
        return None
    return ErrorBands.of(Predictions.joined(trial.held_out[model]))


def _doubts(trial: Trial, model: str) -> Doubts:
    if not trial.scored:
        return Doubts()
    rows = np.asarray(trial.train.frame.index)[np.concatenate(trial.scored)]
    return doubts_about(Predictions.joined(trial.held_out[model]), rows)


def _best(scores: dict[str, FoldScores], sign: int) -> str:
    """The best model, or the first if none has a score. It must lead the blend by a standard error."""
    merits = {name: sign * each.score for name, each in scores.items() if each.score is not None}
    best = max(merits, key=merits.__getitem__, default=next(iter(scores)))
    if BLEND not in merits:
        return best
    lead, error = scores[best].lead_over(scores[BLEND], sign)
    return best if lead is not None and error is not None and lead > error else BLEND


def _effect_of_augmenting(train: Train, made: list[Fold], model: str, score: float) -> list[str]:
    trial = Trial.run(replace(train, study=train.study.with_(augment=None)), made, [model])
    plain = trial.scores(model).score
    if plain is None:
        return []
    figures = f"{trial.metric.name} is {score:.4g} with it and {plain:.4g} without"
    if trial.metric.sign * (score - plain) < 0:
        return [f"Augmentation made the cross-validated score worse: {figures}. Consider removing `augment`."]
    return [f"Augmentation did the cross-validated score no harm: {figures}."]
