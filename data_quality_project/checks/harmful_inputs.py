from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..data.profile import Profile
from ..data.reference import Reference, Unlike
from ..data.splitting.sampling import sample_rows
from .check import Fault, Outcome, check
from .stats.drift.departures import VALUES, departures, is_timed
from .stats.drift.time_like import time_like_columns

if TYPE_CHECKING:  # An audit lists this check too, and should not wait for scikit-learn.
    from ..modeling.chain import Chain

ROWS = 1000
"""The harm is measured on so many rows of the batch."""
NAMED = 0.1
"""A column is named if it does this part of the harm that the worst one does."""


@dataclass(frozen=True)
class Serving:
    """What a prediction check is given: a batch, and the model that is about to answer it."""

    profile: Profile
    chain: Chain
    reference: Reference


@check(
    "prediction",
    measure="error that the broken cells add, over the variance of ordinary predictions",
    remedy="Mend the column at its source, or under `clean`, and save the file under the same name. If the "
    "values are right, the model has not seen their like: retrain it, or waive the check to publish anyway.",
)
def harmful_inputs(serving: Serving, *, max_harm: float = 0.5) -> Outcome:
    """Guards against publishing nonsense. An input that is blank, in another unit or recoded changes the
    predictions as far as the model relies on it.

    Cells count as broken if they are missing, zero, unseen or far out of range much more often than in
    training, and more than ordinary periods have it. The batch is predicted as it is, and again with training
    values in those cells. The check fails if that moves the predictions by `max_harm` of their usual
    variance. Losing an input that carries half the model reaches 0.5.
    """
    profile, chain = serving.profile, serving.chain
    train, test, rng = profile.split.train, profile.split.test, np.random.default_rng(0)
    batch = test.fetch(np.sort(rng.permutation(len(test))[:ROWS]), chain.inputs)
    unusual = departures(profile, chain.inputs, ["missing", "new", *VALUES])
    broken = [
        found
        for found in serving.reference.unlike(batch)
        if found.name not in time_like_columns(profile) and (found.name in unusual or not is_timed(profile))
    ]
    if not broken:
        return Outcome([], "No input of the model is broken.", 0.0, max_harm)
    known = train.fetch(sample_rows(train.y, ROWS), chain.inputs)
    served, variance = chain.output(batch), chain.output(known).var(axis=0).sum()

    def harm_of(cells: list[Unlike]) -> float:
        repaired = chain.output(_repaired(batch, cells, known, rng))
        return float(np.square(served - repaired).sum() / len(batch) / variance) if variance else 0.0

    if (harm := harm_of(broken)) < max_harm:
        return Outcome([], "The model relies little on the inputs that are unlike training.", harm, max_harm)
    harms = [harm_of([found]) for found in broken]
    worst = [found for found, own in zip(broken, harms, strict=True) if own >= NAMED * max(harms)]
    message = f"The predictions would be wrong: {'; '.join(map(str, worst))}."
    names = list(dict.fromkeys(found.name for found in worst))
    return Outcome([Fault(message, names, harm, max_harm, "fail")])


def _repaired(
    batch: pd.DataFrame, broken: list[Unlike], known: pd.DataFrame, rng: np.random.Generator
) -> pd.DataFrame:
    """The batch with the broken cells of each row taken from one training row."""
    repaired, drawn = (
        batch.copy(),
        known.iloc[rng.integers(len(known), size=len(batch))].set_axis(batch.index),
    )
    for found in broken:
        cells = repaired[found.name].astype(object).mask(found.rows, drawn[found.name].astype(object))
        repaired[found.name] = cells.astype(batch[found.name].dtype.name)
    return repaired
