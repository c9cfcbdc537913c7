"""What earlier splits of a study decided, so that no row changes side as the table grows."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ...config.settings import digest
from ...config.study import Study
from .sides import Split

Earlier = Callable[[], list[Split]]
"""Loads some earlier splits that were made under a ledger, oldest first. That is slow, and seldom needed."""


@dataclass(frozen=True)
class Ledger:
    columns: list[str] = field(default_factory=list)
    """The columns whose values tell one row, or one group, from another."""
    in_test: pd.Series = field(default_factory=lambda: pd.Series([], np.array([], np.uint64), bool))
    """Each key seen so far, and whether it is a test key."""
    boundary: float | None = None
    """Under a time split, where the test rows begin."""


def ledger_name(study: Study) -> str:
    """A different way of splitting starts a ledger of its own."""
    time = study.time or study.is_ordered or None
    group = study.group or study.is_grouped or None
    return digest(time, group, study.split.test_size, study.split.seed, study.repeats_are_real)
