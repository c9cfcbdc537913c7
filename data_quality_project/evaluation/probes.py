"""Refits that ask where a score comes from. They run on a sample, and the final model is left as it is."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..data.splitting.sampling import sample_rows
from ..data.splitting.sides import Holdout, Side
from ..modeling.chain import Choice, fit_chain
from .evaluate import score_rows
from .importance import permutation_importance
from .sampling import sampled
from .scored import Scored

ROWS = 2000
CELLS = 1_000_000
"""A leak shows plainly on a sample of this size."""
ROWS_FOR_SHUFFLED_LABELS = 500
"""Fewer, since that probe refits up to eight times."""


def scores_without_top_columns(scored: Scored, most: int) -> Iterator[tuple[list[str], float, float]]:
    """Refit without the most important column, then also without the one that takes its place, and so on.

    Yields the columns left out, the score without them, and the score with them from the same sample.
    """
    train, test = sampled(scored.split.train, ROWS, CELLS), _test_sample(scored)
    choice, ranked = _quick_choice(scored), scored.evaluation.importance
    whole = score_rows(fit_chain(train, choice), test)
    gone: list[str] = []
    while whole is not None and (left := [each.column for each in ranked if each.column not in gone]):
        gone = [*gone, left[0]]
        train, test = _shuffled(train, left[0], len(gone)), _shuffled(test, left[0], len(gone))
        chain = fit_chain(train, choice)
        if (score := score_rows(chain, test)) is None:
            return
        yield gone, score, whole
        if len(gone) == most:
            return
        ranked = permutation_importance(chain, train, test, scored.metric)[0]


def scores_on_shuffled_labels(scored: Scored, count: int) -> Iterator[float | None]:
    """Test scores of the chain refitted on training rows whose targets are shuffled."""
    train, test = sampled(scored.split.train, ROWS_FOR_SHUFFLED_LABELS, CELLS), _test_sample(scored)
    for seed in range(count):
        chain = fit_chain(_shuffled(train, train.schema.target, seed), _quick_choice(scored))
        yield score_rows(chain, test)


def _quick_choice(scored: Scored) -> Choice:
    assert scored.cross_validation is not None
    return scored.cross_validation.choice.model_copy(update={"quick": True})


def _test_sample(scored: Scored) -> Holdout:
    test, fresh = scored.split.test, np.flatnonzero(scored.split.fresh)
    return replace(test, frame=test.fetch(fresh[sample_rows(test.y.iloc[fresh], ROWS)]))


def _shuffled[AnySide: Side](side: AnySide, name: str, seed: int) -> AnySide:
    """Shuffling takes away all that a column tells, while every setting that names it still works."""
    frame = side.fetch().copy(deep=False)
    frame[name] = frame[name].array.take(np.random.default_rng(seed).permutation(len(frame)))
    return replace(side, frame=frame)
