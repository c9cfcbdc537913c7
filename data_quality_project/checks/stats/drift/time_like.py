"""Columns that tell the time. Later rows differ in them by construction, which is no shift."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ....data.column_profile import ColumnProfile
from ....data.profile import Profile, sampled_columns, shared

PROBED_ROWS = 2000
"""Spread over the training period, this many rows show whether a column follows the time."""
MIN_RISES = 0.99
"""Of a counter's changes over time, this share are rises. A few rows may be out of order."""
ROWS_PER_PERIOD = 3
"""With fewer rows in each period, any column could seem fixed by the period."""


@shared
def time_like_columns(profile: Profile) -> set[str]:
    """Under a time order, or in a batch: dates, counters, and parts of the calendar such as the month."""
    time = profile.study.time
    if not time and not profile.is_batch:
        return set()
    found = set(profile.features("date"))
    if not time:
        return found
    found.add(time)
    rows = np.argsort(profile.train[time].values, kind="stable")[: profile.train[time].present]
    names = profile.features("number", "boolean", "category")
    probed = rows[:: max(1, len(rows) // PROBED_ROWS)]
    sample = sampled_columns(profile.split.train, probed, list(dict.fromkeys([time, *names])))
    periods = _periods(sample[time])
    for name in names:
        column = sample[name]
        values = (column.codes if column.kind == "category" else column.values).astype(float)
        if values.size and (values == values[0]).all():
            is_time_like = _is_the_year(column, profile.train[time])
        else:
            is_time_like = _counts_up(values) or any(_fixed_by(period, values) for period in periods)
        if is_time_like:
            found.add(name)
    return found


def _periods(time: ColumnProfile) -> list[NDArray[np.integer]]:
    """Ways to name each row's place in the calendar."""
    if time.kind != "date":
        return [pd.factorize(time.values)[0]]
    dates = time.series.dt
    week = dates.isocalendar().week.astype(int)
    return [part.to_numpy() for part in (dates.year * 12 + dates.month, week, dates.day, dates.day_of_week)]


def _fixed_by(period: NDArray[np.integer], values: NDArray[np.float64]) -> bool:
    order = np.argsort(period, kind="stable")
    same_period = np.diff(period[order]) == 0
    enough = len(values) >= ROWS_PER_PERIOD * (1 + (~same_period).sum())
    return bool(enough and same_period.any() and (np.diff(values[order])[same_period] == 0).all())


def _counts_up(values: NDArray[np.float64]) -> bool:
    steps = np.diff(values)
    rises, falls = (steps > 0).sum(), (steps < 0).sum()
    return bool(rises > 1 and rises >= MIN_RISES * (rises + falls))


def _is_the_year(column: ColumnProfile, time: ColumnProfile) -> bool:
    """A column with one value in the training rows may be the year, about to turn."""
    first = column.series.iloc[0]
    return time.kind == "date" and str(first).removesuffix(".0") == time.spell(time.ordered[-1])[:4]
