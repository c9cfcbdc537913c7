"""Sorting whole columns of a partitioned table, a few to a worker, into files that can be searched.

Not `dask.dataframe`, whose quantiles are approximate and whose sort shuffles rows between workers.
"""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..io.frames import Dtypes, Floats, Ordered
from . import parts
from .parts import SelectedRows, batched
from .scratch import whole_file

if TYPE_CHECKING:
    from .partitioned import Partitioned


BYTES_A_VALUE = 12
"""Eight for the float, and room for the part that is being read."""


def sorted_columns[T](
    frame: Partitioned,
    folder: Path,
    as_floats: Callable[[pd.Series], Floats],
    describe: Callable[[str, Ordered], T],
) -> dict[str, T]:
    """See `LazyFrame.sort_columns`."""
    numbered = list(enumerate(frame.dtypes.items()))
    tasks = batched(numbered, lambda _: len(frame), parts.PART_CELLS)
    task = partial(_sorted, frame.selection.by_part, len(frame), folder, as_floats, describe)
    answers = frame.engine.map(task, tasks, needs=BYTES_A_VALUE * len(frame))
    return {name: answer for some in answers for name, answer in some.items()}


def _sorted[T](
    selected: list[SelectedRows],
    rows: int,
    folder: Path,
    as_floats: Callable[[pd.Series], Floats],
    describe: Callable[[str, Ordered], T],
    columns: list[tuple[int, tuple[str, str]]],
) -> dict[str, T]:
    dtypes = dict(column for _, column in columns)
    paths = [folder / f"{number}.floats" for number, _ in columns]
    counts = list(_written(selected, rows, dtypes, as_floats, paths))
    return {
        name: describe(name, partial(_mapped, path, count))
        for name, path, count in zip(dtypes, paths, counts, strict=True)
    }


def _written(
    selected: list[SelectedRows],
    rows: int,
    dtypes: Dtypes,
    as_floats: Callable[[pd.Series], Floats],
    paths: list[Path],
) -> Iterator[int]:
    """Yields how many numbers each file holds before its NaNs."""
    values, at = np.empty((len(dtypes), rows)), 0
    for frame in (frame for each in selected for frame in each.frames(dtypes)):
        for column, name in zip(values, dtypes, strict=True):
            column[at : at + len(frame)] = as_floats(frame[name])
        at += len(frame)
    values.sort()
    for column, path in zip(values, paths, strict=True):
        with whole_file(path) as unfinished:
            column.tofile(unfinished)
        yield int(column.searchsorted(np.nan))


def _mapped(path: Path, count: int) -> Floats:
    return np.asarray(np.memmap(path, np.float64, "r"))[:count]
