"""What a score check is given, and the record of each use of a test set."""

import math
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..config.settings import digest
from ..data.fingerprints import row_hashes, table_fingerprint
from ..data.splitting.sides import Split
from .metrics import METRICS, Metric
from .results import Evaluation, Use

if TYPE_CHECKING:  # An audit lists the score checks too, and should not wait for scikit-learn.
    from ..modeling.chain import Chain
    from .cross_validation import CrossValidation

SKETCHED_ROWS = 32
"""A use keeps this many of its test rows' hashes, the lowest, to recognise the test set later."""
SAME_DIGITS = 6
"""Scores that agree this far differ only by the order in which threads added things up."""
SAME_TEST_SET = 0.5
"""An earlier test set counts as this one if at least this share of its rows is still here."""


@dataclass(frozen=True, eq=False)
class Scored:
    split: Split
    chain: Chain | None
    cross_validation: CrossValidation | None
    """Both are None for a model that was fitted elsewhere."""
    evaluation: Evaluation
    earlier: list[Use] = field(default_factory=list)
    """The study's uses before this one, oldest first."""

    @property
    def metric(self) -> Metric:
        return METRICS[self.evaluation.metric]

    @cached_property
    def use(self) -> Use:
        assert self.chain is not None
        return use_of(self.chain, self.split, self.evaluation)

    def skill(self, score: float) -> float:
        """`score` on the scale where the baseline is 0 and a perfect score is 1."""
        return self.metric.skill(score, self.evaluation.baseline)

    @property
    def skill_interval(self) -> list[float]:
        """Lowest first. With no interval, any skill is possible."""
        return sorted(map(self.skill, self.evaluation.interval or ())) or [-math.inf, math.inf]


def use_of(chain: Chain, split: Split, evaluation: Evaluation) -> Use:
    provenance = chain.parts[-1].provenance
    model, inputs = digest(provenance.rows, provenance.settings, chain.model.name, chain.threshold), ""
    if split.study.has_own_estimator:  # Its code is known only by how it scores.
        scores = [evaluation.score, *evaluation.other_metrics.values()]
        model = digest(model, [f"{score:.{SAME_DIGITS}g}" for score in scores])
        inputs = digest(provenance.rows, provenance.settings, split.test.fingerprint)
    return Use(
        model=model,
        inputs=inputs,
        test=split.test.fingerprint,
        settings=provenance.settings,
        metric=evaluation.metric,
        score=evaluation.score,
        targets=_targets(split),
        sketch=" ".join(f"{row:x}" for row in np.unique(row_hashes(split.test.frame))[:SKETCHED_ROWS]),
    )


def on_these_rows(scored: Scored) -> list[Use]:
    """The earlier uses whose test rows could be test rows now: under a random split, any of the table's."""
    now, split = scored.use, scored.split
    sides = [split.train, split.test] if split.method in ("random", "group") else [split.test]
    here = cache(lambda: pd.Index(np.concatenate([row_hashes(side.frame) for side in sides])))

    def overlaps(use: Use) -> bool:
        found = [int(row, 16) in here() for row in use.sketch.split()]
        return bool(found) and sum(found) >= SAME_TEST_SET * len(found)

    return [
        use for use in scored.earlier if use.test == now.test or use.targets == now.targets or overlaps(use)
    ]


def _targets(split: Split) -> str:
    """A digest of the test rows' places in their source, and of their targets."""
    return table_fingerprint(split.test.y.to_frame("y").reset_index(names="row").astype({"row": float}))
