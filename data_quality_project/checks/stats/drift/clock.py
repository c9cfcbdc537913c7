"""Columns that tell the time. Later rows differ in them by construction, which is no shift."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ....data.column_profile import ColumnProfile
from ....data.profile import Profile, sampled_columns, shared

PROBED_ROWS = 2000
IN_STEP = 0.99
"""The share of steps forward in time on which a counter does not fall back."""
ROWS_PER_PERIOD = 3


@shared
def clock_columns(profile: Profile) -> set[str]:
    """Under a time order, or in a batch: dates, counters, and parts of the calendar such as the month."""
    time = profile.study.time
    if not time and not profile.is_batch:
        return set()
    found = {*profile.features("date"), *([time] if time else [])}
    if not time:
        return found
    rows = np.argsort(profile.train[time].values, kind="stable")[: profile.train[time].present]
    names = profile.features("number", "boolean", "category")
    probed = rows[:: max(1, len(rows) // PROBED_ROWS)]
    sample = sampled_columns(profile.split.train, probed, list(dict.fromkeys([time, *names])))
    periods = _periods(sample[time])
    for name in names:
        column = sample[name]
        values = (column.codes if column.kind == "category" else column.values).astype(float)
        if values.size and (values == values[0]).all():
            tells = _is_the_year(column, profile.train[time])
        else:
            tells = _counts_up(values) or any(_fixed_by(period, values) for period in periods)
        if tells:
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
    crowded = len(values) >= ROWS_PER_PERIOD * (1 + (~same_period).sum())
    return bool(crowded and same_period.any() and (np.diff(values[order])[same_period] == 0).all())


def _counts_up(values: NDArray[np.float64]) -> bool:
    steps = np.diff(values)
    rises, falls = (steps > 0).sum(), (steps < 0).sum()
    return bool(rises > 1 and rises >= IN_STEP * (rises + falls))


def _is_the_year(column: ColumnProfile, time: ColumnProfile) -> bool:
    """A column with one value in the training rows may be the year, about to turn."""
    first = column.series.iloc[0]
    return time.kind == "date" and str(first).removesuffix(".0") == time.spell(time.ordered[-1])[:4]
