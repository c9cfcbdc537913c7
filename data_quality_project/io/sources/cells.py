"""What every reader returns, and the rules for column names."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import pandas as pd

from ...config.errors import InputError
from ...config.reading import ReadOptions
from ..conventions import Conventions
from .limits import require_few_columns

UNNAMED = "Unnamed: "
"""With its position, the name of a column that has none. pandas names it so too."""
SAVED_INDEX = (f"{UNNAMED}0", "__index_level_")


@dataclass(frozen=True)
class Cells:
    frame: pd.DataFrame
    """Named by strings and indexed by row position, from 0."""
    how: dict[str, str]
    """How the source was read: format, encoding, delimiter and so on."""
    declared: Conventions = field(default_factory=Conventions)
    layout: pd.DataFrame = field(default_factory=pd.DataFrame)
    """The rows below the header that hold no data, indexed by position among all the rows there."""

    @property
    def columns(self) -> list[str]:
        return list(self.frame)

    def with_layout(self, frame: pd.DataFrame) -> pd.DataFrame:
        """`frame`, which has our rows and begins with our columns, with the layout rows put back."""
        if self.layout.empty:
            return frame
        rows = pd.RangeIndex(len(frame) + len(self.layout))
        whole = frame.set_axis(rows.difference(self.layout.index)).reindex(rows)
        for name, cells in self.layout.dropna(axis="columns", how="all").items():
            position = self.columns.index(name)
            whole.isetitem(position, whole.iloc[:, position].astype(object).fillna(cells))
        return whole


def column_names(header: Iterable[object], options: ReadOptions) -> list[str]:
    names = [str(name).strip().strip("\ufeff") or f"{UNNAMED}{n}" for n, name in enumerate(header)]
    require_few_columns(len(names))
    repeated = [name for name, count in Counter(names).items() if count > 1]
    if repeated and options.repeated_names == "refuse":
        raise InputError(
            f"The header repeats the name {', '.join(map(repr, repeated[:5]))}. Rename the duplicate, or set "
            f"`read: {{repeated_names: number}}` to call it {repeated[0] + '_2'!r}."
        )
    taken, seen = set(names), Counter[str]()
    for position, name in enumerate(names):
        seen[name] += 1
        if seen[name] > 1:
            while f"{name}_{seen[name]}" in taken:
                seen[name] += 1
            names[position] = f"{name}_{seen[name]}"
    return names


def named_frame(frame: pd.DataFrame, options: ReadOptions) -> pd.DataFrame:
    """`frame` as `Cells` holds it. A named index becomes columns, as it does in a saved file."""
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = (frame.reset_index(levels) if levels else frame).reset_index(drop=True)
    header = (" ".join(map(str, name)) if isinstance(name, tuple) else name for name in frame.columns)
    return frame.set_axis(column_names(header, options), axis="columns")


def listed(numbers: list[int], most: int = 20) -> str:
    shown = ", ".join(map(str, numbers[:most]))
    return f"{shown} and {len(numbers) - most} more" if len(numbers) > most else shown
