"""Finding rows that are copies of one record, as opposed to rows that merely coincide."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..study import Study
from .fingerprints import row_hashes
from .schema import Schema


@dataclass(frozen=True)
class Copies:
    record: NDArray[np.intp]
    """For each row, a number that it shares with its copies and with no other row."""


def find_copies(frame: pd.DataFrame, schema: Schema, study: Study) -> Copies:
    """Which rows of a typed frame are copies. The answer does not depend on the order of the rows."""
    return Copies(pd.factorize(row_hashes(frame))[0])
