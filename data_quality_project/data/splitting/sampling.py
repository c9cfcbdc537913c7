"""Fewer rows, for work whose answer barely changes with more."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

FEWEST_OF_A_CLASS = 10
"""A rare class keeps this many rows, so that it can still be learned and scored."""
CHUNK = 2**20
"""Rows counted at a time, which bounds memory."""


def sample_rows(y: pd.Series, count: int, fewest: int = FEWEST_OF_A_CLASS) -> NDArray[np.intp]:
    """About `count` positions, in order, spread over the outcomes in proportion. No class is lost."""
    if len(y) <= count:
        return np.arange(len(y))
    shuffled = np.random.default_rng(0).permutation(len(y))
    if y.dtype != "category":
        return np.sort(shuffled[:count])
    codes = y.array.codes[shuffled]
    sizes = np.bincount(codes)
    floor = np.clip(count // (2 * len(sizes)), 1, fewest)
    return np.sort(shuffled[among_first(codes, np.maximum(np.round(sizes * count / len(y)), floor))])


def among_first(codes: NDArray[np.integer], quotas: NDArray[np.number]) -> NDArray[np.bool_]:
    """Which entries come before their code has used up its quota."""
    early, left = np.zeros(len(codes), bool), quotas.copy()
    for start in range(0, len(codes), CHUNK):
        chunk = codes[start : start + CHUNK]
        open_ = np.flatnonzero(left[chunk] > 0)
        early[start + open_] = pd.Series(open_).groupby(chunk[open_]).cumcount() < left[chunk[open_]]
        left -= np.bincount(chunk, minlength=len(left))
    return early
