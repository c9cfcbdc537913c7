"""Fewer rows, for work whose answer barely changes with more."""

import numpy as np
import pandas as pd

from ..splitting.sides import Positions, Train

FEWEST_OF_A_CLASS = 10
FEWEST_ROWS = 500


def sample_rows(y: pd.Series, count: int) -> Positions:
    """About `count` positions, in order, spread over the outcomes in proportion. No class is lost."""
    if len(y) <= count:
        return np.arange(len(y))
    shuffled = np.random.default_rng(0).permutation(len(y))
    if y.dtype != "category":
        return np.sort(shuffled[:count])
    codes = y.cat.codes.to_numpy()[shuffled]
    sizes = np.bincount(codes)
    floor = np.clip(count // (2 * len(sizes)), 1, FEWEST_OF_A_CLASS)
    quota = np.maximum(np.round(sizes * count / len(y)), floor)
    return np.sort(shuffled[pd.Series(codes).groupby(codes).cumcount() < quota[codes]])


def sampled(train: Train, rows: int, cells: int) -> Train:
    """`train` itself if it is within both bounds. A sample finds its own groups and copies again."""
    count = min(rows, max(cells // len(train.features), FEWEST_ROWS))
    return train if len(train) <= count else train.part(sample_rows(train.y, count))
