"""What may tell the time in a table: a date, a number, or the order of the rows."""

import numpy as np
import pandas as pd

from ...data.duplicates.matching import Floats
from ...data.likeness import MOST_COMPARED, MOST_PAIRS, Comparable, at_random
from ...data.splitting.sides import Side
from ...io.kinds import named

MOST_MISSING = 0.05
"""A time split leaves out the rows that have no time."""
FEWEST_TIMES = 5
"""Fewer cannot give a test period and a backtest."""
FIRST_YEAR = 1800
"""Years, 202403 and Unix times lie above this. A month alone may be of any year."""
SORTED = 0.9
"""In a sorted column, this share of the changes from row to row go one way."""
IN_ORDER = 0.95
"""A table is in order of a column whose ranks correlate this well with the rows' places."""
APART = 0.02
"""Rows this share of the table apart are near enough that sorting by any column makes them alike."""

_TRAIT = r"(.* )?(birth\w*|dob|born|built|build|founded|remod\w*|model|expir\w*|due)( .*)?"
_CALENDAR = r"(.* )?(year|yr|date|timestamp|epoch|yyyymm)( .*)?|month|week|quarter"
_ELAPSED = r"(.* )?(time|t|ts|day|week|month|quarter|period|wave|step|tick|trend|season|round)( .*)?"


def time_in(side: Side, names: list[str]) -> str | None:
    """The column among `names` that most likely says when a row was recorded.

    No statistic can tell a birth date from a trend, so this goes by names and by the table's order.
    """
    found = {}
    for name in names:
        kind = side.schema.kind(name)
        by_name = kind == "number" and named(name, f"{_CALENDAR}|{_ELAPSED}")
        if not (kind == "date" or by_name) or named(name, _TRAIT):
            continue
        column = side.frame[name]
        count = column.nunique()
        if count >= FEWEST_TIMES and column.isna().mean() <= MOST_MISSING:
            in_order = abs(column.rank().corr(column.index.to_series())) >= IN_ORDER
            if kind == "date" or in_order or (named(name, _CALENDAR) and column.min() >= FIRST_YEAR):
                found[name] = kind == "date", in_order, count
    return max(found, key=found.__getitem__, default=None)


def follows_time(side: Side, name: str) -> float:
    """How alike the target is in rows that are next to each other in time."""
    times = side.frame[name]
    order = at_random(np.flatnonzero(times.notna()))
    order = order[times.iloc[order].to_numpy().argsort(kind="stable")]
    return Comparable.of(side.y).likeness(order[1:], order[:-1], at_random(order[1:]))


def serial_likeness(side: Side) -> tuple[float, Floats]:
    """How alike consecutive rows are, beyond what sorting does: in the target, and in each feature."""
    rows = np.arange(min(len(side), 2 * MOST_PAIRS))
    lag = max(round(APART * len(rows)), 2 * FEWEST_TIMES)
    first = side.fetch(rows, [side.schema.target, *side.features[:MOST_COMPARED]])
    target, *features = (
        0 if _is_sorted(column) else Comparable.of(column).likeness(rows[lag:], rows[lag:] - 1, rows[:-lag])
        for _, column in first.items()
    )
    return target, np.array(features)


def _is_sorted(column: pd.Series) -> bool:
    """Either way. Codes are numbered as they first appear, so a table sorted by them has them rise."""
    column = column.dropna()
    steps = np.diff(column.to_numpy() if column.dtype.kind in "fM" else pd.factorize(column)[0]).astype(float)
    rises, falls = (steps > 0).sum(), (steps < 0).sum()
    return bool(max(rises, falls) >= SORTED * (rises + falls))
