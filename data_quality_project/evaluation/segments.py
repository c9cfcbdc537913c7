"""Finding the kinds of row on which a model does worst.

The t-test is written out because its variance is clustered by group, which SciPy's cannot be.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.special import stdtr

from ..data.splitting.sides import Positions
from .predictions import Floats
from .results import Segment

RANGES = 5
"""A numeric column is cut into this many ranges of equal size."""
MOST_CATEGORIES = 20
LONGEST_LEVEL = 200
FEWEST_ROWS = 20
FEWEST_UNITS = 5
"""A segment with fewer rows, or fewer independent groups of rows, is too small to test."""
LARGEST_SHARE = 0.6
"""A segment with more of the rows than this is the rule, not the exception."""
LEAST_RATIO = 1.1
"""A segment whose loss is within this factor of the other rows' is no weak one."""
LISTED = 8
BAND = "is over"
"""How the name of a middle range starts."""


def weakest_segments(X: pd.DataFrame, losses: Floats, baseline: Floats, units: Positions) -> list[Segment]:
    """`losses` and `baseline` are each row's loss under the model and under the baseline.

    The p-values are Bonferroni-corrected. The worst segments are returned, and the worst significant ones,
    in order of their loss over that of the other rows.
    """
    units = pd.factorize(units)[0]
    searched = [segment for name in X for segment in _segments(X[name], losses, baseline, units)]
    worse = [
        segment.model_copy(update={"p_value": min(1.0, segment.p_value * len(searched))})
        for segment in searched
        if segment.loss > LEAST_RATIO * segment.loss_elsewhere
    ]
    worse.sort(key=lambda segment: segment.loss_elsewhere / segment.loss)
    significant = [segment for segment in worse if segment.p_value <= 0.05][:LISTED]
    return worse[:LISTED] + [segment for segment in worse[LISTED:] if segment in significant]


def _segments(column: pd.Series, losses: Floats, baseline: Floats, units: Positions) -> Iterator[Segment]:
    codes, names = _cut(column)
    gains = baseline - losses
    for code in np.flatnonzero(np.bincount(codes, minlength=len(names))[: len(names)] >= FEWEST_ROWS):
        inside = codes == code
        outside, count = ~inside, np.count_nonzero(np.bincount(units[inside]))
        if inside.mean() > LARGEST_SHARE or count < FEWEST_UNITS:
            continue
        shortfall, variance = -gains[inside].mean(), _variance_of_mean(gains[inside], units[inside])
        # Even a good model gains nothing in the middle range where one outcome gives way to another. So such
        # a range must do worse than the baseline; any other segment need only gain less than the other rows.
        if not names[code].startswith(BAND):
            shortfall += gains[outside].mean()
            variance += _variance_of_mean(gains[outside], units[outside])
        yield Segment(
            column=str(column.name),
            where=names[code],
            rows=inside.sum(),
            loss=losses[inside].mean(),
            loss_elsewhere=losses[outside].mean(),
            baseline_loss=baseline[inside].mean(),
            p_value=stdtr(count - 1, -shortfall / np.sqrt(variance)) if variance else float(shortfall <= 0),
        )


def _variance_of_mean(values: Floats, units: Positions) -> float:
    return np.square(np.bincount(units, values - values.mean())).sum() / len(values) ** 2


def _cut(column: pd.Series) -> tuple[Positions, list[str]]:
    """Each row's segment, and the segments' names. A code past the last name is in no segment."""
    present = column.dropna()
    if column.dtype.kind in "fM" and present.nunique() > RANGES:
        edges = np.unique(np.quantile(present.to_numpy(), np.arange(1, RANGES) / RANGES, method="lower"))
        codes, shown = edges.searchsorted(column.to_numpy()), [_shown(edge) for edge in edges]
        bands = [f"{BAND} {low}, up to {high}" for low, high in pairwise(shown)]
        names = [f"is at most {shown[0]}", *bands, f"is above {shown[-1]}"]
    else:
        levels = present.value_counts().index[:MOST_CATEGORIES]
        codes, names = pd.Index(list(levels)).get_indexer(column), [f"is {_shown(level)}" for level in levels]
    codes = np.where(codes < 0, len(names) + 1, codes)
    return np.where(column.isna(), len(names), codes), [*names, "is missing"]


def _shown(value: object) -> str:
    if isinstance(value, np.datetime64 | pd.Timestamp):
        return str(pd.Timestamp(value).floor("s")).removesuffix(" 00:00:00")
    if not isinstance(value, float):
        return repr(str(value)[:LONGEST_LEVEL])
    return f"{value:,.0f}" if 1e5 <= abs(value) < 1e15 else f"{value:.6g}"
