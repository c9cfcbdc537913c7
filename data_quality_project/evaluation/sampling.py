"""Fewer training rows, for refits whose answer barely changes with more."""

from ..data.splitting.sampling import sample_rows
from ..data.splitting.sides import Train

FEWEST_ROWS = 500


def sampled(train: Train, rows: int, cells: int) -> Train:
    """In memory, and whole if it is within both bounds. A sample finds its own groups and copies again."""
    count = min(rows, max(cells // len(train.features), FEWEST_ROWS))
    return (
        train.fitted
        if min(len(train), train.most_fitted) <= count
        else train.sample(sample_rows(train.y, count))
    )
