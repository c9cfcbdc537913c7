"""What each measure of a batch should have been, going by the periods before it, and how far off it is.

A measure is forecast from its latest values, from a longer stretch, or from the same weekday, whichever has
done best, and with its trend. The errors of the same forecast in earlier periods say how far off an
ordinary period can be.
"""

import warnings

import numpy as np
import pandas as pd

from ....data.periods.measures import QUANTILES
from ....data.periods.past import DAY, Past
from ....data.profile import Profile, shared
from ....io.frames import Floats
from .time_like import time_like_columns

FEWEST_PERIODS = 3
"""Fewer show nothing of what is usual."""
RECENT = 5
"""A forecast is the median of so many values, so that an odd period or two does not bend it."""
LONG = 60
"""The same for a measure that soon returns to its level, as the weather does."""
LEEWAY = 1.5
"""An ordinary period may be off by this many times the largest earlier errors."""
LARGEST = 0.98
"""The quantile that stands for those, since the source may have had an outage of its own."""
NOISE = 3.0
"""The standard errors allowed for a batch's own number of rows."""
LEAST_SHARE = 0.2
"""The least change in a share that matters, as Cohen's h: from none to 1%, or from 50% to 60%."""
LEAST_SHIFT = 0.1
"""The same for a quantile, as a part of the column's range."""
LEAST_VOLUME = 1.5
"""The same for the number of rows, as a factor."""
LEAST_RELATION = 0.3
"""The same for a correlation."""
ONLY_RISES = ("new", "commonest", "moved", "repeats", "resent")
WEEK, YEAR = 7 * DAY, 364 * DAY
_NOTHING = pd.DataFrame([], pd.MultiIndex.from_arrays([[], []]), ["value", "expected", "excess"], float)


@shared
def usual(profile: Profile) -> pd.DataFrame:
    """For each column and measure that has a history: its `value`, what was `expected`, and its `excess`,
    which passes 1 where it is further off than ordinary periods are."""
    past = profile.past
    if past is None:
        return _NOTHING
    known = past.now.notna() & (past.ordinary.sum() >= FEWEST_PERIODS)
    known &= ~known.index.isin(time_like_columns(profile), level=0) | known.index.isin(["missing"], level=1)
    if not known.any():
        return _NOTHING
    now, before = past.now[known], past.before.loc[:, known]
    values = np.vstack([before.to_numpy(), now.to_numpy()])
    units, least, noise = np.array([_yardstick(profile, past, *key) for key in now.index]).T
    measures = now.index.get_level_values(1)
    with warnings.catch_warnings(action="ignore"):  # NumPy's, of a slice with no values.
        scaled = _scaled(values, measures, units)
        forecasts = _forecasts(scaled, past)
        errors = scaled - forecasts
        earlier = np.where(past.ordinary.loc[:, known], np.abs(errors[:-1]), np.nan)
        largest = np.nan_to_num(np.nanquantile(earlier, LARGEST, axis=0))
        few = 1 + RECENT / before.count().to_numpy()  # A few periods seldom include an unusual one.
        allowed = np.hypot(LEEWAY * few * largest, NOISE * noise + least)
        off = np.where(measures.isin(ONLY_RISES), errors[-1], np.abs(errors[-1]))
        off = np.fmin(off, _off_last_year(scaled, past))
    nearest = np.nan_to_num(np.abs(scaled[:-1] - forecasts[-1]), nan=np.inf).argmin(axis=0)
    expected = values[nearest, np.arange(len(now))]
    return pd.DataFrame({"value": now, "expected": expected, "excess": np.nan_to_num(off / allowed)})


def _yardstick(profile: Profile, past: Past, name: str, measure: str) -> tuple[float, float, float]:
    """The size from which a number is taken by its logarithm; the least change; and its standard error."""
    if measure == "rows":
        return 1.0, np.log(LEAST_VOLUME), 1 / np.sqrt(past.before[name, measure].median())
    rows = len(profile.split.test) if not name or measure == "missing" else profile.test[name].present
    noise = 1 / np.sqrt(max(rows, 1))
    if measure == "relation":
        return 1.0, LEAST_RELATION, noise
    if measure not in QUANTILES:
        return 1.0, LEAST_SHARE, noise
    ordered = profile.train[name].ordered
    values = ordered[:: max(1, len(ordered) // 1000)]
    unit = np.quantile(np.abs(values[values != 0]), 0.1) if values.any() else 1.0
    scaled = np.arcsinh(values / unit) if len(values) else np.zeros(1)
    spread, steps = np.ptp(np.quantile(scaled, [0.01, 0.99])), np.diff(np.unique(scaled))
    step = np.median(steps) if len(steps) else LEAST_SHIFT
    return unit, max(LEAST_SHIFT * spread, step), spread * noise / 2


def _scaled(values: Floats, measures: pd.Index, units: Floats) -> Floats:
    """On scales where a step means about as much at any level."""
    shares = 2 * np.arcsin(np.sqrt(values))
    sizes = np.arcsinh(values / units)
    return np.where(
        measures == "relation", values, np.where(measures.isin([*QUANTILES, "rows"]), sizes, shares)
    )


def _forecasts(values: Floats, past: Past) -> Floats:
    """Each period's values from those before it. The last row is the batch."""
    lag = max(1, min(7, (len(values) - 1) // 2))
    slope = np.nan_to_num(np.nanmedian(values[lag:-1] - values[: -lag - 1], axis=0)) / lag
    trend = np.arange(len(values))[:, None] * slope * (len(values) > 2 * RECENT)
    level = pd.DataFrame(values - trend)

    def median_of(rows: pd.DataFrame, count: int) -> pd.DataFrame:
        return rows.ffill().rolling(count, min_periods=1).median().shift()

    forecasts = [median_of(level, RECENT), median_of(level, LONG)]
    if past.length and past.length <= DAY and past.batch.start is not None:
        starts = np.append(past.before.index, past.batch.start)
        place = np.round((starts - past.batch.start) / past.length) % round(WEEK / past.length)
        weekly = pd.concat(median_of(rows, RECENT) for _, rows in level.groupby(place))
        weekly = weekly.reindex(level.index)
        weekly.loc[:, weekly.iloc[-1].isna() | (weekly.count() <= RECENT)] = np.nan  # Too few weeks so far.
        forecasts.append(weekly)
    best = np.argmin([(level - each)[:-1].abs().mean().fillna(np.inf) for each in forecasts], axis=0)
    return np.choose(best, forecasts) + trend


def _off_last_year(values: Floats, past: Past) -> Floats:
    """How far the batch is from the nearest of the periods around it a year before, such as a holiday."""
    if not past.length or past.batch.start is None:
        return np.full(values.shape[1], np.nan)
    then = np.abs(past.before.index.to_numpy() - (past.batch.start - YEAR - DAY / 2)) <= past.length
    return np.fmin.reduce(np.abs(values[:-1][then] - values[-1]), axis=0, initial=np.inf)
