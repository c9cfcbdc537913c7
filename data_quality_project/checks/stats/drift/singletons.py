"""How often a category should show a level that training never saw."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ....data.fingerprints import cell_hashes, held_in
from ....data.profile import Profile


def singleton_rows(profile: Profile, name: str) -> NDArray[np.bool_]:
    """The training rows whose level no other row has or, with groups, no other group.

    By Good and Turing's argument, their share is the share of new rows to expect with an unseen level.
    """
    column = profile.train[name]
    holders = column.levels.to_numpy()
    if profile.study.is_grouped and len(holders):
        pairs = np.unique((profile.split.train.units * len(holders) + column.codes)[~column.is_missing])
        holders = np.bincount(pairs % len(holders), minlength=len(holders))
    if not (holders == 1).any():
        return np.zeros(column.rows, bool)
    return np.append(holders == 1, False)[column.codes]


def unseen_levels(profile: Profile, name: str) -> pd.Series:
    """The test rows at each level that neither the training rows nor an earlier batch had."""
    levels = profile.test[name].levels
    unseen = levels[~held_in(levels.index, profile.train[name].levels.index) & (levels > 0)]
    if not profile.past:
        return unseen
    return unseen[~np.isin(cell_hashes(unseen.index.to_series()), profile.past.known[name])]
