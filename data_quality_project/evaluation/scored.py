"""What a score check is given, and the record of each use of a test set."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..config.settings import digest
from ..data.fingerprints import row_hashes
from ..data.splitting.sides import Holdout, Split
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
    chain: Chain
    cross_validation: CrossValidation
    evaluation: Evaluation
    earlier: list[Use] = field(default_factory=list)
    """The study's uses before this one, oldest first."""

    @property
    def metric(self) -> Metric:
        return METRICS[self.evaluation.metric]

    @cached_property
    def use(self) -> Use:
        return use_of(self.chain, self.split, self.evaluation)

    def skill(self, score: float) -> float:
        """`score` on the scale where the baseline is 0 and a perfect score is 1."""
        return self.metric.skill(score, self.evaluation.baseline)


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
        sketch=" ".join(f"{row:x}" for row in np.unique(row_hashes(split.test.frame))[:SKETCHED_ROWS]),
    )


def on_these_rows(uses: list[Use], test: Holdout) -> list[Use]:
    """The uses whose test rows are all, or mostly, among those of `test`."""
    if all(use.test == test.fingerprint for use in uses):
        return uses
    here = pd.Index(row_hashes(test.frame))

    def overlaps(use: Use) -> bool:
        found = [int(row, 16) in here for row in use.sketch.split()]
        return bool(found) and sum(found) >= SAME_TEST_SET * len(found)

    return [use for use in uses if use.test == test.fingerprint or overlaps(use)]
