"""Joining groups that hold copies of one record, so that both can be kept whole."""

import numpy as np
import pandas as pd

from ..arrays import Positions, connected

ALWAYS_JOINED = 0.2
"""Joined groups with up to this share of the rows fit into one fold, or into a usual test side."""
NEVER_JOINED = 0.5
"""Joined groups with more than this share of the rows would leave too little for the other side."""


def joined(groups: Positions, records: Positions) -> Positions:
    """For each row, its connected component of groups and records. All three are numbered from 0.

    A few copies can chain most groups together, and nothing could then be split. Such a component falls
    back into its groups, and the copies that cross a split are kept out of its score. The more of a
    component's rows are copies, the more that would cost, so the larger the component may be.
    """
    if records.max(initial=-1) + 1 == len(records):
        return groups
    components = connected(groups, records)
    sizes = np.bincount(components)
    copied = np.bincount(components, np.bincount(records)[records] > 1) / sizes
    too_large = sizes / len(groups) > copied.clip(ALWAYS_JOINED, NEVER_JOINED)
    return pd.factorize(np.where(too_large[components], len(sizes) + groups, components))[0]
