"""What a user should be told about a later table that was read without a fault."""

from collections.abc import Iterator

import numpy as np

from .column import Column
from .values.column import Values
from .values.units import PERCENT

_WAYS = {
    ("number", False): "a decimal point",
    ("number", True): "a decimal comma",
    ("date", False): "the month first",
    ("date", True): "the day first",
}


def remarks_on(values: Values, trained: Column, read: Column, from_pandas: bool) -> Iterator[str]:
    """`trained` is the column as training had it, and `read` as it was adapted to this table."""
    name, before, now = values.name, trained.notation.other_way, read.notation.other_way
    if before is not None and now is not None and before != now and values.is_text:
        yield f"{name} was read with {_WAYS[trained.kind, now]}, unlike in training."
    floats = values.floats
    if (
        trained.notation.unit == PERCENT
        and floats is not None
        and 0 < np.nanmax(np.abs(floats), initial=0) <= 1
    ):
        yield f"{name} held percentages in training, so 0.5 counts as 0.5%. If it means 50%, multiply by 100."
    if from_pandas and trained.lookalikes and values.cells.isna().any():
        yield (
            f"{name} has missing values, and pandas reads its category {trained.lookalikes[0]!r} as one. "
            'To keep it, read the file with `keep_default_na=False, na_values=[""]`.'
        )
