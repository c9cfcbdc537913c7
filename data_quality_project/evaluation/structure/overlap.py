"""Labels that overlap in time, such as the next 30 days' outcome, and the gap that parts them."""

import numpy as np
import pandas as pd

from ...data.likeness import Comparable
from ...data.splitting.by_time import instants
from ...data.splitting.sides import Side

MOST_ROWS = 200_000
LAGS = 40
"""The variogram is measured at so many lags, evenly spaced in their logarithm."""
ALIKE = 0.5
"""Labels that overlap are at least this alike from one row of a series to the next."""
LEVEL = 0.9
"""The variogram has levelled off once it reaches this share of its greatest value."""
STAYS = 0.7
"""If it then falls below this share, the target has a season, and no overlap."""
LONGEST = 0.27
"""If that takes more than this share of the time covered, the target has a trend, which no gap mends."""
MARGIN = 1.25
"""The overlap goes on for a little longer than it can be told from noise."""


def overlap_of(side: Side, series: str | None) -> float | None:
    """How far apart two labels of one series must be to be unrelated, in the units of `instants`."""
    times = instants(side.frame, side.study)
    codes = pd.factorize(side.frame[series])[0] if series else np.zeros(len(side), np.intp)
    order = np.lexsort((times, codes))[:MOST_ROWS]
    times, codes, target = times[order], codes[order], Comparable.of(side.y.iloc[order])
    length = np.median(np.unique(codes, return_counts=True)[1])
    spans, variogram = [], []
    for lag in np.unique(np.geomspace(1, max(length // 2, 1), LAGS).astype(int)):
        rows = np.flatnonzero(codes[lag:] == codes[:-lag])
        if not len(rows):
            return None
        spans.append(np.median(times[rows + lag] - times[rows]))
        variogram.append(target.distances(rows, rows + lag).mean())
    sill = max(variogram)
    level = int(np.argmax(np.array(variogram) >= LEVEL * sill))
    reach, stays = spans[level], min(variogram[level:]) >= STAYS * sill
    overlaps = stays and variogram[0] <= (1 - ALIKE) * sill and 0 < reach <= LONGEST * np.ptp(times)
    return float(MARGIN * reach) if overlaps else None
