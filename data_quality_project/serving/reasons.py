"""Why a row got its prediction, in the table's own columns."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from ..data.splitting.sampling import sample_rows
from ..data.splitting.sides import Train
from ..evaluation.results import Evaluation
from ..modeling.chain import Chain

STAND_INS = 8
"""A cell is replaced in turn by so many training values, evenly spread over its column."""
MOST_COLUMNS = 20
"""Only the most important are tried."""


@dataclass(frozen=True)
class Reasons:
    """A column's effect is how far the answer moves when its cell is replaced by ordinary values."""

    count: int
    stand_ins: pd.DataFrame

    @classmethod
    def of(cls, count: int, train: Train, evaluation: Evaluation) -> Self:
        names = [each.column for each in evaluation.importance[: max(count, MOST_COLUMNS)]] or train.features
        rows = train.fetch(sample_rows(train.y, 1000), names)
        at = ((np.arange(STAND_INS) + 0.5) * len(rows) / STAND_INS).astype(int)
        return cls(count, pd.DataFrame({name: rows[name].sort_values().array[at] for name in names}))

    def columns(self, chain: Chain, inputs: pd.DataFrame, output: np.ndarray) -> dict[str, np.ndarray]:
        """The columns that most raise the predicted class, or that move a number most."""
        rows = np.arange(len(inputs))
        predicted = (
            (rows, pd.Index(chain.classes_).get_indexer(chain.decide(output))) if output.ndim > 1 else rows
        )

        def effect(name: str) -> np.ndarray:
            cells = self.stand_ins[name].array
            others = (
                chain.output(inputs.assign(**{name: cells[np.full(len(rows), n)]})) for n in range(STAND_INS)
            )
            return (output - sum(others) / STAND_INS)[predicted]

        effects = np.column_stack([effect(name) for name in self.stand_ins])
        ranked = np.argsort(-effects if output.ndim > 1 else -np.abs(effects), axis=1, kind="stable")
        found: dict[str, np.ndarray] = {}
        for place, at in enumerate(ranked.T[: self.count], 1):
            found |= {
                f"reason_{place}": np.array(self.stand_ins.columns)[at],
                f"effect_{place}": effects[rows, at],
            }
        return found
