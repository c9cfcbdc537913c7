"""Subjects that have no column: runs of consecutive rows that resemble each other."""

import numpy as np

from ...io.frames import Frame
from ..arrays import Positions
from ..likeness import MOST_COMPARED, Comparable, at_random


def runs_of(frame: Frame, features: list[str]) -> Positions:
    """For each row, a number from 0 for its run in the source's order.

    A run ends where the next row is as unlike as the median pair of rows. So two subjects often share a run,
    which does no harm, and one is seldom cut in two. A column counts the more, the less it changes.
    """
    order = np.argsort(np.asarray(frame.index))
    rows, controls = order[1:], at_random(order[1:])
    step, usual = np.zeros((2, len(rows)))
    for name in features[:MOST_COMPARED] if len(rows) else ():
        column = Comparable.of(frame[name])
        near = column.distances(rows, order[:-1])
        if near.any():
            step += near / near.mean()
            usual += column.distances(rows, controls) / near.mean()
    runs = np.zeros(len(order), np.intp)
    runs[rows] = np.cumsum(step >= np.median(usual)) if len(rows) else 0
    return runs
