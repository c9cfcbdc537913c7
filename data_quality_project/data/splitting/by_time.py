"""The time split: the past trains, the future tests, and the boundary moves forward as the table grows."""

import re

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...config.errors import InputError
from ...config.study import Study
from ...io.frames import Frame
from ...io.schema import Schema
from .jumps import jumps
from .ledger import Earlier
from .usable import FEWEST_ROWS


def instants(frame: Frame, study: Study) -> NDArray[np.float64]:
    """The time column as numbers, NaN where it is missing. Dates become microseconds."""
    if study.split.by == "order":
        return np.asarray(frame.index, float)
    column = frame[study.time]
    if column.dtype.kind == "M":
        return np.where(column.isna(), np.nan, column.to_numpy("M8[us]").view(np.int64))
    if column.dtype.kind != "f":
        raise InputError(
            f"time: {study.time!r} holds neither dates nor numbers, so it cannot be put in order."
        )
    return column.to_numpy()


def gap_width(schema: Schema, study: Study) -> float:
    """`split.gap` in the units of `instants`."""
    gap = study.split.gap
    if not gap:
        return 0.0
    dated = study.time is not None and schema.kind(study.time) == "date"
    try:
        if dated and str(gap).lstrip("-").replace(".", "").isdigit():
            raise ValueError("no unit")
        span = re.sub(r"\d ?[dw]\b", lambda unit: unit[0].upper(), str(gap))  # pandas wants 7D and 2W
        width = pd.Timedelta(span) / pd.Timedelta("1us") if dated else float(gap)
        if not width >= 0:
            raise ValueError("negative")
    except ValueError:
        wanted = "a span such as `7 days`" if dated else "a positive number"
        raise InputError(
            f"split.gap: {gap!r} does not suit {study.time or 'rows'!r}; give {wanted}."
        ) from None
    return width


def boundary(times: NDArray[np.float64], study: Study, remembered: float | None, earlier: Earlier) -> float:
    """The first instant of the test rows. It is a value, so rows that tie fall on one side.

    It stays at `remembered` or later, while that leaves half the wanted test rows, or as many as the last
    split had. Otherwise the rows that set it have been redated or withdrawn, and it starts again.
    """
    values, counts = np.unique(times[~np.isnan(times)], return_counts=True)
    if len(values) < 2:
        raise InputError(f"time: {study.time!r} needs at least two different values to split on.")
    before = counts.cumsum()[:-1] / counts.sum()
    found = float(values[1 + np.abs(before - (1 - study.split.test_size)).argmin()])
    if remembered is None or remembered <= found:
        return found
    enough = int((times >= found).sum()) / 2
    for last in earlier()[-1:]:
        enough = min(enough, max(len(last.test), FEWEST_ROWS))
    return remembered if (times >= remembered).sum() >= enough else found


def is_credible(start: float, times: NDArray[np.float64], study: Study) -> bool:
    """Whether a boundary is worth remembering: no jump comes before it, or the study accepts the jump."""
    waived = any(waiver.check == "time_order" for waiver in study.waivers)
    return waived or all(start < after for _, after in jumps(times))
