"""What a batch is judged against: the source's own periods of its length, then the earlier batches."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from pydantic import BaseModel

from ...io.frames import Floats, Frame, gathered, stacked, without_unused_levels
from ...io.schema import Schema
from ..arrays import Positions
from ..fingerprints import Hashes, cell_hashes, numbered_ties, row_hashes, table_fingerprint
from ..splitting.by_time import instants
from ..splitting.sides import Side
from .measures import TABLE, Periods

HOUR = 3600e6
DAY = 24 * HOUR
MOST_PERIODS = 400
"""A little over a year of days."""
NEARLY_WHOLE = 0.7
"""The source's last period counts if its rows reach this far into it."""
MOST_ROWS = 100_000
MOST_CELLS = 2_000_000
"""A larger source, or batch, is measured on a sample."""
SKETCHED_ROWS = 128
"""The smallest hashes of a batch's rows are kept, which show its overlap with another to about 5%."""
MOST_LEVELS = 2000
"""A batch's new levels are remembered up to this many a column."""


class Trace(BaseModel):
    """One measure of one column in the latest periods, ending with the batch."""

    column: str
    measure: str
    values: list[float]


class Period(BaseModel):
    """What is remembered of a batch. It holds hashes and figures, and no rows."""

    name: str
    arrived: float
    """When its file was written, in seconds."""
    rows: int
    fingerprint: str
    """Of its rows without their target."""
    sketch: list[int]
    start: float | None
    span: float | None
    """Its first instant, and the time from there to its last."""
    levels: dict[str, list[int]] = {}
    """The hashes of the levels that the source lacks."""
    measures: dict[str, dict[str, float]] = {}
    """By column, those that later batches are forecast from."""
    unusual: list[str] = []
    """The columns that were reported. They never widen what counts as ordinary."""
    traces: list[Trace] = []

    @classmethod
    def of(cls, name: str, arrived: float, batch: Side) -> Self:
        inputs = _without_target(batch.frame, batch.schema)
        times = _times(batch)
        ends = np.quantile(times, [0.01, 0.99], method="nearest").tolist() if len(times) else []
        return cls(
            name=name,
            arrived=arrived,
            rows=len(batch),
            fingerprint=table_fingerprint(inputs),
            sketch=np.sort(numbered_ties(row_hashes(inputs)))[:SKETCHED_ROWS].tolist(),
            start=ends[0] if ends else None,
            span=ends[1] - ends[0] if ends else None,
        )

    def share_in(self, other: Period) -> float:
        """The share of its rows that `other` has too."""
        shown = [row for row in self.sketch if row <= other.sketch[-1] or other.rows <= SKETCHED_ROWS]
        return len(set(shown) & set(other.sketch)) / len(shown) if len(shown) >= min(10, self.rows) else 0.0


@dataclass(frozen=True)
class Past:
    batch: Period
    earlier: Sequence[Period]
    known: Mapping[str, Hashes]
    """For each category, the levels of the source and of the earlier batches."""
    now: pd.Series
    """The batch's measures, by column and measure."""
    before: pd.DataFrame
    """The same for each earlier period, oldest first, indexed by its start."""
    ordinary: pd.DataFrame
    """Which of those values were not reported."""
    source: pd.Series
    """The measures of the source's last period or, if it has none, of some of its rows."""
    is_timed: bool
    """Whether `before` begins with periods of the source."""
    length: float | None
    """That of a period, if the time is a date."""

    @classmethod
    def of(cls, batch: Side, period: Period, source: Side, earlier: Sequence[Period]) -> Self:
        """`source` is the released table, whole."""
        of_row, starts, length = _periods_of(source, period, earlier)
        categories = [name for name in _watched(source) if source.schema.kind(name) == "category"]
        told = {n: np.array([h for p in earlier for h in p.levels.get(n, ())], np.uint64) for n in categories}
        known = {name: np.append(_levels(source.frame[name]), told[name]) for name in categories}
        new = {n: np.setdiff1d(_levels(batch.frame[n]), known[n])[:MOST_LEVELS].tolist() for n in categories}
        own, now = _measured(batch, source, of_row, known, is_timed := bool(len(starts)))
        now[TABLE, "resent"] = max(map(period.share_in, earlier), default=0.0)
        if is_timed:  # Batches that have since joined the source count once.
            since = [p for p in earlier if p.start is None or not p.start <= starts[-1]]
            before, ordinary = _history(own.set_axis(starts[own.index]), since)
        else:
            before, ordinary = _history(own[:0], earlier)
        period = period.model_copy(update={"levels": new})
        return cls(period, earlier, known, now, before, ordinary, own.iloc[-1], is_timed, length)


def _watched(source: Side) -> list[str]:
    return [*source.features, *filter(None, [source.schema.target])] or list(source.schema.columns)


def _measured(
    batch: Side, source: Side, of_row: Positions, known: Mapping[str, Hashes], is_timed: bool
) -> tuple[pd.DataFrame, pd.Series]:
    """The measures of the source's periods, by their number, and those of the batch."""
    names = _watched(source)
    most = min(MOST_ROWS, MOST_CELLS // len(names))
    rows = _sample(np.flatnonzero(of_row >= 0), most if is_timed else min(most, max(len(batch), 1000)))
    rows = rows[of_row[rows].argsort(kind="stable")]
    held, numbers = np.unique(of_row[rows], return_inverse=True)
    own = batch.fetch(_sample(np.arange(len(batch)), most), names)
    frame = gathered(stacked(without_unused_levels(source.fetch(rows, names)), own)).reset_index(drop=True)
    with np.errstate(all="ignore"):
        found = Periods(frame, np.append(numbers, [len(held)] * len(own)), source.schema, known).measures()
    sizes = np.bincount(of_row[of_row >= 0])[held] if source.study.time else np.full(len(held), np.nan)
    found[TABLE, "rows"], found[TABLE, "resent"] = [*sizes, len(batch)], np.nan
    return found[:-1].set_axis(held), found.iloc[-1].copy()


def _history(own: pd.DataFrame, batches: Sequence[Period]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The source's `own` periods followed by the batches, and which of their values are ordinary."""
    keys, shape = own.columns, (len(batches), own.shape[1])
    kept = np.reshape([[p.measures.get(n, {}).get(m, np.nan) for n, m in keys] for p in batches], shape)
    unusual = np.reshape([keys.isin(p.unusual, level=0) for p in batches], shape)
    starts = np.append(own.index, np.array([p.start for p in batches], float))
    before = pd.DataFrame(np.vstack([own, kept]), starts, keys)
    ordinary = before.notna() & (np.vstack([np.zeros(own.shape), unusual]) == 0)
    return before.tail(MOST_PERIODS), ordinary.tail(MOST_PERIODS)


def inputs_fingerprint(frame: Frame, schema: Schema) -> str:
    """Stays the same when labels are added to the rows."""
    return table_fingerprint(_without_target(frame, schema))


def _without_target(frame: Frame, schema: Schema) -> Frame:
    return frame[[name for name in frame if name != schema.target]]


def _periods_of(
    source: Side, batch: Period, earlier: Sequence[Period]
) -> tuple[Positions, Floats, float | None]:
    """Each row's period, or -1; when each period starts; and their length, if the time is a date.

    The periods are as long as the batches, and in step with this one. Without an order there is one period,
    and it has no start.
    """
    study, whole = source.study, (np.zeros(len(source), np.intp), np.empty(0), None)
    if not study.is_ordered or (study.time and batch.start is None):
        return whole
    times = instants(source.frame, study)
    is_date = bool(study.time) and source.schema.kind(str(study.time)) == "date"
    if batch.start is None:
        start, tick, length = float(times.max() + 1), 1.0, float(batch.rows)
    else:
        span = np.quantile([p.span for p in (*earlier, batch) if p.span is not None], 0.5, method="higher")
        ticks = np.diff(np.unique(_times(source)))
        tick = float(np.median(ticks)) if len(ticks) else DAY
        start, length = batch.start, _rounded(float(span), tick, is_date)
    places = np.floor((times - start) / length)
    held = np.unique(places[~np.isnan(places)])[1:]  # The first may be only part of one, and so may the last.
    held = held[start + (held + NEARLY_WHOLE) * length <= np.nanmax(times) + tick][-MOST_PERIODS:]
    if not len(held):
        return whole
    starts = start + held * length if study.time else held * np.nan
    return pd.Index(held).get_indexer(places), starts, length if is_date else None


def _rounded(span: float, tick: float, is_date: bool) -> float:
    """The length of the period that a span stands for: office hours for a day, and five days for a week."""
    length = span + tick
    if not is_date or length <= HOUR / 2:
        return length
    if length <= 4 * HOUR:
        return float(np.ceil(length / HOUR - 0.1) * HOUR)
    days = max(1.0, float(np.ceil(length / DAY - 0.1)))
    return DAY * (7 if 5 <= days < 7 else days)


def _times(side: Side) -> Floats:
    times = instants(side.frame, side.study) if side.study.time else np.empty(0)
    return times[~np.isnan(times)]


def _levels(column: pd.Series) -> Hashes:
    return cell_hashes(pd.Series(column.cat.categories))


def _sample(rows: Positions, most: int) -> Positions:
    return rows if len(rows) <= most else np.sort(np.random.default_rng(0).choice(rows, most, replace=False))
