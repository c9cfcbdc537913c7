"""The time split: the past trains, the future tests, and the boundary only moves forward."""

import re

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..cluster.frames import Frame
from ..errors import InputError
from ..study import Study
from ..tables.schema import Schema


def instants(frame: Frame, study: Study) -> NDArray[np.float64]:
    """The time column as numbers, NaN where it is missing. Dates become microseconds."""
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
    dated = schema.kind(str(study.time)) == "date"
    try:
        if dated and str(gap).lstrip("-").replace(".", "").isdigit():
            raise ValueError("no unit")
        span = re.sub(r"\d ?[dw]\b", lambda unit: unit[0].upper(), str(gap))  # pandas wants 7D and 2W
        width = pd.Timedelta(span) / pd.Timedelta("1us") if dated else float(gap)
        if not width >= 0:
            raise ValueError("negative")
    except ValueError:
        wanted = "a span such as `7 days`" if dated else "a positive number"
        raise InputError(f"split.gap: {gap!r} does not suit {study.time!r}; give {wanted}.") from None
    return width


def boundary(times: NDArray[np.float64], study: Study, earlier: float | None) -> float:
    """The first instant of the test rows. It is a value, so rows that tie fall on one side."""
    values, counts = np.unique(times[~np.isnan(times)], return_counts=True)
    if len(values) < 2:
        raise InputError(f"time: {study.time!r} needs at least two different values to split on.")
    before = counts.cumsum()[:-1] / counts.sum()
    found = float(values[1 + np.abs(before - (1 - study.split.test_size)).argmin()])
    if earlier is not None and earlier > values[-1]:
        raise InputError(
            f"time: every row is older than this study's last split, and the boundary never moves back. "
            f"To start again, set `split: {{seed: {study.split.seed + 1}}}`."
        )
    return found if earlier is None else max(found, earlier)
