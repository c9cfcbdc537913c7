"""Grouping rows that are labelled by numbers, in less memory than pandas takes."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Positions = NDArray[np.intp]


def run_lengths(ordered: NDArray) -> Positions:
    """How often each value of a sorted array occurs."""
    starts = np.flatnonzero(ordered[1:] != ordered[:-1]) + 1
    return np.diff(starts, prepend=0, append=len(ordered))


def least(values: NDArray, units: Positions) -> NDArray:
    """The least value of each unit. Units are numbered from 0."""
    found = np.empty(units.max(initial=-1) + 1, values.dtype)
    found[units] = values
    np.minimum.at(found, units, values)
    return found


def connected(first: Positions, second: Positions) -> Positions:
    """Numbers from 0 that rows share if a chain of equal `first` or `second` numbers links them."""
    from scipy.sparse import coo_array, csgraph  # Slow to import, and few tables need it.

    offset = first.max() + 1
    size = offset + second.max() + 1
    links = coo_array((np.ones(len(first), bool), (first, offset + second)), shape=(size, size))
    return pd.factorize(csgraph.connected_components(links, directed=False)[1][first])[0]


def numbered(rows: Positions) -> Positions:
    """Numbers from 0 in the order of first appearance, for values that are themselves positions."""
    first = _first_places(rows)
    return (first == np.arange(len(rows))).cumsum()[first] - 1


def seen_before(rows: Positions) -> NDArray[np.bool_]:
    """Which positions an earlier entry holds too. A hash table would take several times the room."""
    return _first_places(rows) != np.arange(len(rows))


def _first_places(rows: Positions) -> Positions:
    return least(np.arange(len(rows)), rows)[rows]
