"""Every lesson, in the order that `dq lessons` shows them."""

from collections.abc import Iterator

from . import anscombe, by_hand, leaks, missing
from .figures import Figure

LESSONS = [
    leaks.selection,
    leaks.unsupervised,
    leaks.copies,
    missing.mechanisms,
    missing.mean_fill,
    by_hand.outliers,
    by_hand.scales,
    by_hand.rare_class,
    by_hand.made_features,
    anscombe.quartet,
]


def run_lessons(quick: bool = False) -> Iterator[Figure]:
    """A quick run simulates a tenth of the seeds, with wider tolerances."""
    for lesson in LESSONS:
        yield from lesson(quick)
