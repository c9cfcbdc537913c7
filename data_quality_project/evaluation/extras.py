"""Analyses that a study asks for under `extras`. They see training rows only."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, get_args

import numpy as np
import pandas as pd

from ..config.treatments import Fill
from ..data.splitting.folds import Fold, folds
from ..data.splitting.sides import Positions, Train, require_train
from ..modeling.chain import Fitting, candidates
from .sampling import sampled
from .trial import BLEND, FoldScores, Trial

MOST_ROWS = 5000
MOST_CELLS = 2_000_000
"""Each row of a result costs a whole cross-validation, so these work on a sample."""
ROW_WISE_STEPS = ("features",)
"""These learn nothing, so their order cannot matter."""
ROW_ADDING_STEPS = ("augmenter", "balancer")

Table = list[dict[str, Any]]


def leak_price(train: Train) -> Table:
    """What a leak would be worth here. Each step, with those before it, is fitted on all training rows before
    the folds are made (the wrong order), and inside each fold (the right one). `flattery` is the optimism:
    how much better the wrong order looks. Training rows only, and at most 5,000 of them."""
    train = sampled(require_train(train), MOST_ROWS, MOST_CELLS)
    made, model = folds(train), _model(train)
    trial, early, table = Trial.run(train, made, [model]), Fitting.start(train), []
    right = trial.scores(model)
    for step in early.remaining[:-1]:
        early = early.then(step)
        if step in ROW_WISE_STEPS or (step == "selector" and not train.study.select):
            continue
        wrong = Trial.run(train, made, [model], partial(wrong_order, early)).scores(model)
        optimism, error = wrong.lead_over(right, trial.metric.sign)
        scores = {"right_order": right.score, "wrong_order": wrong.score}
        row = {"step": step, "metric": trial.metric.name, **scores, "flattery": optimism}
        table.append(row | {"standard_error": error, "rows": len(train)})
    return table


def wrong_order(early: Fitting, fit: Positions) -> Fitting:
    """The mistake, on purpose: a fold's share of rows that `early` has already treated all together.

    Rows that a step added fall into the fold at random, as they do when folds are made afterwards.
    """
    rows = early.rows
    kept = np.isin(rows.origin, fit)
    if any(part.step in ROW_ADDING_STEPS for part in early.parts):
        added = pd.DataFrame({"origin": rows.origin, "draw": rows.draw}).duplicated().to_numpy()
        at_random = np.random.default_rng(fit.sum()).random(len(rows)) < len(fit) / len(rows.train)
        kept = np.where(added, at_random, kept)
    return Fitting(rows.without(~kept, "leak_price"), early.parts)


def imputation_comparison(train: Train) -> Table:
    """The cross-validated score of each treatment of missing values on this table, with the study's other
    settings and the same folds. `gain` is the lead over the study's own treatment; one within two standard
    errors is no reason to change. Training rows only, and at most 5,000 of them."""
    train = sampled(require_train(train), MOST_ROWS, MOST_CELLS)
    made, model, own = folds(train), _model(train), train.study.impute
    current = Trial.run(train, made, [model])
    ours, any_missing, table = current.scores(model), train.missing_counts(train.features).any(), []
    for method in get_args(Fill):
        in_use = method == own.method and not own.columns
        scores = _scores_with(method, train, made, model) if any_missing and not in_use else ours
        gain, error = scores.lead_over(ours, current.metric.sign)
        row = {"method": method, "metric": current.metric.name, "score": scores.score, "gain": gain}
        table.append(row | {"standard_error": error, "in_use": in_use, "rows": len(train)})
    return table


def _scores_with(method: str, train: Train, made: list[Fold], model: str) -> FoldScores:
    study = train.study.with_(impute=train.study.impute.with_(method=method, columns={}))
    trial = Trial.run(replace(train, study=study), made, [model])
    return trial.scores(model) if len(trial.selections) == len(made) else FoldScores(None, [])


def _model(train: Train) -> str:
    names = candidates(train)
    return BLEND if len(names) > 1 else names[0]


EXTRAS: dict[str, Callable[[Train], Table]] = {
    extra.__name__: extra for extra in (leak_price, imputation_comparison)
}
