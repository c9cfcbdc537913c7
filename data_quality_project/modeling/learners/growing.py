"""Growing boosted trees: folds find how far to go, and all rows then go as far in shorter steps."""

import math
from typing import Any, NamedTuple

import numpy as np

from ...data.splitting.folds import Fold
from ..columns import Matrix
from ..libraries import load_lightgbm
from .budget import Budget

PATIENCE = 2
"""The folds stop once their loss has not fallen over rounds whose learning rates add up to this."""
ONWARD = 1.5
"""The final fit has more rows and takes shorter steps, so it overfits about this many times later."""
REPEATABLE_AND_SILENT = {"deterministic": True, "force_col_wise": True, "verbose": -1}


class Grown(NamedTuple):
    trees: str
    """In LightGBM's own text, which its later versions read too."""
    held_out: Matrix
    """The predictions for each fold's held rows, end to end."""


def grow(
    settings: dict[str, Any],
    X: Matrix,
    y: np.ndarray,
    weight: Matrix | None,
    folds: list[Fold],
    budget: Budget,
) -> Grown:
    settings = settings | REPEATABLE_AND_SILENT | {"learning_rate": budget.rate}
    lightgbm = load_lightgbm()
    rows = lightgbm.Dataset(X, y, weight=weight, params=settings, free_raw_data=False)
    steps, held_out = float(budget.safe_rounds), np.empty(0)
    if folds:
        stop = lightgbm.early_stopping(round(PATIENCE / budget.rate), verbose=False)
        found: Any = lightgbm.cv(
            settings, rows, budget.rounds, folds, callbacks=[stop], return_cvbooster=True
        )
        best, fits = found["cvbooster"].best_iteration, zip(found["cvbooster"].boosters, folds, strict=True)
        held_out = np.concatenate([fit.predict(X[held], num_iteration=best) for fit, (_, held) in fits])
        steps = best * ONWARD
    rounds = min(math.ceil(steps * (1 if budget.hurried else 2)), budget.rounds)
    settings["learning_rate"] *= min(steps / rounds, 1)
    trees = lightgbm.train(settings, rows, rounds, keep_training_booster=True)
    return Grown(trees.model_to_string(), held_out)
