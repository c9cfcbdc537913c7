"""Columns of target means that were computed before the split.

Where an honest estimate of the target takes one value, the rows' mean target still misses it by sampling
error. A mean that was taken over those very rows misses by far less.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import gammainc

from ....data.duplicates.matching import Floats
from ....data.splitting.sides import Split, stack
from .search import Leak, LeakSearch
from .target import MOST_CLASSES

CENTRED = 0.25
"""Such a column's own mean is the target's, to within this many of its standard deviations."""
USUAL_MISS = 0.6
"""Its squared misses are under this share of sampling error's, even if some rows have since been dropped."""
ROUNDING = 0.01
"""Under this share, the means are exact. Exact means of the training rows alone are no leak."""


def mean_leaks(search: LeakSearch, split: Split) -> Iterator[Leak]:
    """Both sides are read whole, since the misses of any part are mostly its own sampling error."""
    sides, is_share = [split.train, split.test], bool(search.target.classes)
    y = stack(sides, [search.target_name]).y
    outcomes = [(y == name).to_numpy(float) for name in search.target.classes[:MOST_CLASSES]] or [
        y.to_numpy()
    ]
    centres = [(outcome, outcome.mean(), outcome.std()) for outcome in outcomes]
    for name, column in search.columns.items():
        if search.kind(name) != "number" or not 2 < len(column.sizes) < len(column.values):
            continue
        centre = np.nanmean(search.values[name])
        for outcome in (each for each, mean, spread in centres if abs(centre - mean) <= CENTRED * spread):
            values, trained = stack(sides, [name]).frame[name].to_numpy(), slice(len(split.train))
            miss, evidence = _misses(values, outcome, is_share)
            if miss >= USUAL_MISS or not search.is_significant(evidence):
                continue
            if miss < ROUNDING or _misses(values[trained], outcome[trained], is_share)[0] >= ROUNDING:
                how = f"{name} holds means of {search.target_name} that were taken over these same rows"
                yield Leak([name], how, 1 - miss, 1 - USUAL_MISS, fails=True)
                break


def _misses(values: Floats, outcome: Floats, is_share: bool) -> tuple[float, float]:
    """Pearson's statistic over its expected value, and minus the logarithm of its lower-tail p-value."""
    residuals = pd.DataFrame({"sum": outcome - values, "squares": np.square(outcome - values), "rows": 1})
    levels = residuals.groupby(values).sum()
    spread = levels.index.to_numpy() * (1 - levels.index.to_numpy())
    variance = (levels["rows"] * spread if is_share else levels["squares"]).to_numpy()
    usable = (variance > 0) & (levels["rows"].to_numpy() > 1)
    if not usable.any():
        return 1.0, 0.0
    statistic = (np.square(levels["sum"].to_numpy()[usable]) / variance[usable]).sum()
    # A gamma distribution with the statistic's mean and variance, which small binomial counts raise.
    scale = 2 + (np.mean((1 - 6 * spread[usable]) / variance[usable]).clip(0) if is_share else 0)
    return statistic / usable.sum(), -np.log(gammainc(usable.sum() / scale, statistic / scale))
