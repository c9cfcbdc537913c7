"""Cross-validation folds that respect the same groups, copies and time order as the split."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .by_time import gap_width, instants
from .sides import Positions, Train, require_train
from .strata import outcomes

Fold = tuple[Positions, Positions]
"""Positions among the training rows: those to fit on, then those to score."""


def folds(train: Train, count: int = 5) -> list[Fold]:
    """Up to `count` folds; fewer, or none, where there are too few units or instants."""
    made = _forward(train, count) if require_train(train).study.is_ordered else _stratified(train, count)
    return [(fit, score) for fit, score in made if len(fit) and len(score)]


def _stratified(train: Train, count: int) -> list[Fold]:
    """Order the units by outcome, shuffled within ties, and assign them to the folds in rotation."""
    y, units = train.y, train.units
    rng = np.random.default_rng(train.study.split.seed)
    if y.dtype == "category":
        strata = pd.Series(outcomes(y)).groupby(units).min()
    else:
        strata = np.ceil(y.groupby(units).median().rank(pct=True) * 10)
    order = np.lexsort((rng.random(len(strata)), strata))
    fold = (np.argsort(order) % count)[units]
    return [holding_out(fold == n, train.records) for n in range(count)]


def holding_out(held: NDArray[np.bool_], records: Positions) -> Fold:
    """The fold that scores the `held` rows. Their copies in other groups are not fitted on."""
    return np.flatnonzero(~np.isin(records, records[held])), np.flatnonzero(held)


def _forward(train: Train, count: int) -> list[Fold]:
    """Score each later stretch of time with a fit on all that came before it. Subjects may return."""
    times = instants(train.frame, train.study)
    gap = gap_width(train.schema, train.study)
    starts = np.unique(np.nanquantile(times, np.linspace(0.4, 1, count + 1)[:-1], method="higher"))
    made = []
    for start, end in zip(starts, [*starts[1:], np.inf], strict=True):
        fit = np.flatnonzero(times < start - gap)
        seen = np.isin(train.records, train.records[fit])
        made.append((fit, np.flatnonzero((times >= start) & (times < end) & ~seen)))
    return made
