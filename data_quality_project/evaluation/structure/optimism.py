"""How much of a cross-validated score is lost once the folds respect a structure."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from ...config.study import Study
from ...data.arrays import Positions
from ...data.fingerprints import mix, row_hashes
from ...data.splitting.folds import folds
from ...data.splitting.sampling import among_first
from ...data.splitting.sides import Side, Train
from ...data.splitting.structure import Structure
from ...modeling.model import UNSTOPPED
from ..intervals import FEWEST_BLOCKS, Blocks, replicates, standard_error
from ..metrics import METRICS
from ..predictions import Predictions
from ..trial import Trial

MOST_ROWS = 4000
MOST_CELLS = 150_000
"""An optimism that matters shows in a sample of this size."""
FEWEST_ROWS = 1000
ROWS_OF_A_SUBJECT = 40
"""A sample keeps so many rows of a subject, so that it holds many subjects."""
FOLDS = 3
LEAST_DROP = 0.025
"""A smaller drop in r2 or AUC misleads nobody."""
STANDARD_ERRORS = 3
SMALL_FITS = 1.4
"""Fits on half of the rows vary too. On simulated independent rows, that widens the error so many times."""


@dataclass(frozen=True)
class Optimism:
    """Two scores of the same rows: with folds that ignore a structure, and with folds that respect it."""

    metric: str
    claimed: float
    honest: float
    error: float
    """The standard error of their difference, if the structure did not matter."""

    @property
    def drop(self) -> float:
        return self.claimed - self.honest

    @property
    def matters(self) -> bool:
        return self.drop > max(LEAST_DROP, STANDARD_ERRORS * self.error)

    def __str__(self) -> str:
        return f"{self.metric} falls from {self.claimed:.2f} to {self.honest:.2f}"


class Probe:
    """Cross-validates boosting under default settings, so that no recipe changes the split."""

    def __init__(self, side: Side) -> None:
        self.side = side
        self.metric = METRICS["r2" if side.schema.task == "regression" else "roc_auc"]
        self.size = int(np.clip(MOST_CELLS // len(side.features), FEWEST_ROWS, MOST_ROWS))
        self._order = row_hashes(side.frame[[*side.features, side.schema.target]]).argsort(kind="stable")
        self._predictions = cache(self._out_of_fold)

    def optimism(self, structure: Structure, against: Structure | None = None) -> Optimism | None:
        """None if the folds of either cannot be scored."""
        rows = tuple(self._sample(structure))
        # Forward folds fit on about half of the rows, and so must their control, or it would win by size.
        count = 2 if not against and self._study(structure).is_ordered else FOLDS
        found = [
            self._predictions(against or Structure(), rows, count),
            self._predictions(structure, rows, FOLDS),
        ]
        if not (found[0] and found[1]):
            return None
        _, first, second = np.intersect1d(found[0][0], found[1][0], return_indices=True)
        claimed, honest = found[0][1][first], found[1][1][second]
        scores = self.metric(claimed), self.metric(honest)
        if scores[0] is None or scores[1] is None:
            return None
        blocks = Blocks(np.random.default_rng(0).permutation(len(first)) % FEWEST_BLOCKS, "rows")
        drops = replicates(self.metric, claimed, blocks) - replicates(self.metric, honest, blocks)
        error = standard_error(drops) * (SMALL_FITS if count < FOLDS else 1)
        return Optimism(self.metric.name, scores[0], scores[1], error)

    def _sample(self, structure: Structure) -> Positions:
        """Whole subjects, or rows from all times. It does not depend on the order of the source."""
        rows = self._order
        if len(rows) > self.size and (structure.group or structure.by == "runs"):
            groups = replace(self.side, study=self._study(structure)).groups[rows]
            kept = among_first(groups, np.full(groups.max() + 1, ROWS_OF_A_SUBJECT))
            first = np.unique(groups[kept], return_index=True, return_inverse=True)
            rows = rows[kept][mix(first[1][first[2]].astype(np.uint64)).argsort(kind="stable")]
        return rows[: self.size]

    def _out_of_fold(
        self, structure: Structure, rows: tuple[int, ...], count: int
    ) -> tuple[Positions, Predictions] | None:
        """The structure decides the folds alone: every fit sees the same columns."""
        side = self.side
        train = Train(side.frame, side.schema, self._study(Structure())).part(np.array(rows))
        made = folds(replace(train, study=self._study(structure)), count)
        trial = Trial.run(train, made, [UNSTOPPED])
        if len(trial.scored) < FOLDS - 1:
            return None
        return np.concatenate(trial.scored), Predictions.joined(trial.held_out[UNSTOPPED])

    def _study(self, structure: Structure) -> Study:
        study = self.side.study
        left_out = sorted(study.withheld - {study.target})
        plain = Study(
            source="", target=study.target, ignore=left_out, repeats_are_real=study.repeats_are_real
        )
        return structure.applied_to(plain)
