"""Fewer training rows, for refits whose answer barely changes with more."""

from ..data.splitting.sampling import sample_rows
from ..data.splitting.sides import Train

FEWEST_ROWS = 500
"""However wide the table, a refit on fewer rows would say little."""


def sampled(train: Train, rows: int, cells: int) -> Train:
    """At most `rows` rows and about `cells` cells of `train`, in memory."""
    count = min(rows, max(cells // len(train.features), FEWEST_ROWS))
    if min(len(train), train.most_fitted) <= count:
        return train.fitted
    return train.sample(sample_rows(train.y, count))
