"""How often a category should show a level that training never saw."""

import numpy as np
from numpy.typing import NDArray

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
