"""Work on a typed frame, written once: a DataFrame is a table of one part, with this process as its worker.

Both kinds have `len`, `index`, `take`, iteration over names, and `[]` with a name, a list or a mask.
What is sent to workers must not close over a frame.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, TypeAlias, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..distributed.partitioned import Partitioned
from ..distributed.parts import Dtypes, concatenated, with_dtypes, without_unused_levels

Frame: TypeAlias = pd.DataFrame | Partitioned
Item = TypeVar("Item")
T = TypeVar("T")


def by_rows(frame: Frame, work: Callable[[pd.DataFrame], NDArray[Any]], needs: int = 0) -> NDArray[Any]:
    """One entry a row. It must not depend on which other rows `work` is given."""
    return frame.by_rows(work, needs) if isinstance(frame, Partitioned) else work(frame)


def by_parts(frame: Frame, work: Callable[[pd.DataFrame], T], needs: int = 0) -> Iterator[T]:
    """One answer a part, for the caller to add up."""
    return frame.by_parts(work, needs) if isinstance(frame, Partitioned) else iter([work(frame)])


def beside(frame: Frame, task: Callable[[Item], T], items: Iterable[Item], needs: int = 0) -> Iterator[T]:
    """`task` of each item, on the workers that `frame` has."""
    return frame.cluster.map(task, items, needs) if isinstance(frame, Partitioned) else map(task, items)


def gathered(frame: Frame) -> pd.DataFrame:
    """In this process's memory. For samples."""
    return frame.to_pandas() if isinstance(frame, Partitioned) else frame


def is_missing(frame: Frame, name: str) -> NDArray[np.bool_]:
    return by_rows(frame[[name]], lambda part: part[name].isna().to_numpy())


def stacked(first: Frame, second: Frame) -> Frame:
    """The rows of one, then of the other. If both are of one table, the index still names its rows."""
    if isinstance(first, Partitioned):
        return first.followed_by(second)
    return concatenated([first, second]).set_axis(first.index.append(second.index))


def retyped(frame: Frame, dtypes: Dtypes) -> Frame:
    return replace(frame, dtypes=dtypes) if isinstance(frame, Partitioned) else with_dtypes(frame, dtypes)


def compact(frame: Frame) -> Frame:
    """Without the levels that these rows do not hold. Rows that are gathered from parts never have any."""
    return frame if isinstance(frame, Partitioned) else without_unused_levels(frame)
