"""95% intervals by the block jackknife: leave out one block of dependent rows at a time.

SciPy's `bootstrap` would need thousands of scorings where this needs 200, and it knows nothing of groups or
time. Under a time split, the interval also takes in how the score moves from one period to the next.
`benchmarks/coverage.py` measures how often these intervals hold the true score.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from ..data.splitting.by_time import instants
from ..data.splitting.sides import Positions, Side
from .metrics import Metric
from .predictions import Floats, Predictions
from .results import Interval

MOST_BLOCKS = 200
FEWEST_BLOCKS = 30
ROWS_SCORED = 8_000_000
"""Between those two bounds, a test set gets as many blocks as keep rows times blocks near this."""
PERIODS = 8
"""Blocks of time are few and long, so that autocorrelation stays within a block."""
FEWEST_BACKTESTS = 2
"""With fewer earlier periods, nothing is known of how the score moves."""
NEGLIGIBLE = 1e-12
"""A standard error below this is rounding."""
WIDEST = 1000.0
"""An error's interval reaches at most this factor each way, which keeps its ends finite."""


@dataclass(frozen=True)
class Blocks:
    of_row: Positions
    """For each row, a number from 0. Rows of different blocks are taken to be independent."""
    method: str

    @property
    def count(self) -> int:
        return int(self.of_row.max()) + 1


@dataclass(frozen=True)
class Backtest:
    """The scores of the periods before the test rows, oldest first."""

    scores: list[float]
    rows: float
    """The rows in each."""

    def movement(self, scale: Callable[[Floats], Floats], score: float, error: float, rows: int) -> float:
        """The standard deviation of the true score's step from one period to the next, on `scale`.

        That is the mean squared successive difference, less what the sampling `error` on `rows` explains.
        """
        steps = np.diff(scale(np.array([*self.scores, score])))
        return math.sqrt(max(0, np.square(steps).mean() - 2 * error**2 * rows / self.rows))


def blocks_of(side: Side, rows: Positions) -> Blocks:
    """Periods of time if there is a time column; otherwise groups, or records with their copies."""
    units = pd.factorize(side.units[rows])[0]
    count, kind = units.max() + 1, "groups" if side.study.is_grouped else "records"
    if count < 2:
        units, count, kind = np.arange(len(rows)), len(rows), "rows, which are all of one group"
    if side.study.is_ordered:
        began = pd.Series(instants(side.frame, side.study)[rows]).groupby(units).transform("min")
        place = (began.rank(method="min", na_option="bottom") - 1) / len(rows)
        periods = pd.factorize(np.floor(place * PERIODS))[0]
        if periods.max() + 1 >= PERIODS // 2:
            return Blocks(periods, f"jackknife over {periods.max() + 1} periods of time")
        kind += ", since there are too few different times"
    most = int(np.clip(ROWS_SCORED // len(rows), FEWEST_BLOCKS, MOST_BLOCKS))
    block_of_unit = np.random.default_rng(0).permutation(count) % most
    return Blocks(block_of_unit[units], f"jackknife over {count:,} {kind}")


def replicates(metric: Metric, predictions: Predictions, blocks: Blocks) -> Floats:
    """The score without each block in turn; NaN where the other blocks have no score."""
    if metric.judges_decisions:  # With many classes, copying the probabilities would take most of the time.
        predictions = replace(predictions, proba=predictions.proba[:, :0])
    kept = (np.flatnonzero(blocks.of_row != block) for block in range(blocks.count))
    return np.array([metric(predictions[rows]) for rows in kept], float)


def score_interval(
    metric: Metric, predictions: Predictions, without: Floats, backtest: Backtest | None = None
) -> Interval:
    """The interval around a score, from its `replicates`. A bounded score is treated as a proportion.

    Wilson's interval, on as many trials as give the jackknife's standard error, never leaves the range.
    """
    score, (low, high) = metric.compute(predictions), sorted((metric.best, metric.worst))
    if math.isinf(metric.worst):
        return _error_interval(metric, score, without, len(predictions), backtest)
    share, error = (score - low) / (high - low), standard_error(without) / (high - low)
    if metric.name == "balanced_accuracy":
        error = max(error, _error_of_recalls(predictions))
    if backtest:
        movement = backtest.movement(lambda scores: scores / (high - low), score, error, len(predictions))
        error = math.hypot(error, movement)
    trials = _effective_rows(metric, predictions)
    if np.isnan(without).any():  # One block holds all of a class.
        trials = 2
    elif error > NEGLIGIBLE and 0 < share < 1:
        trials = share * (1 - share) / error**2
    ends = wilson(share, trials, _quantile(without))
    return low + ends[0] * (high - low), low + ends[1] * (high - low)


def intervals_of(
    metric: Metric,
    predictions: Predictions,
    baseline: Predictions,
    blocks: Blocks,
    backtest: Backtest | None = None,
) -> tuple[Interval, Interval]:
    """The interval of the score, and that of its lead over the baseline on the same rows."""
    without = replicates(metric, predictions, blocks)
    interval, baseline_score = (
        score_interval(metric, predictions, without, backtest),
        metric.compute(baseline),
    )
    if backtest:  # One lucky period does not speak for the next.
        usual = float(np.median(backtest.scores))
        interval = (
            (min(interval[0], usual), interval[1])
            if metric.sign > 0
            else (interval[0], max(interval[1], usual))
        )
    leads = without - replicates(metric, baseline, blocks)
    if np.isnan(leads).any() or standard_error(leads - without) < NEGLIGIBLE:
        # The baseline scores the same without any block, so only the model's score is uncertain.
        ends = score_interval(metric, predictions, without)
        low, high = sorted(metric.sign * (end - baseline_score) for end in ends)
        return interval, (low, high)
    lead = metric.sign * (metric.compute(predictions) - baseline_score)
    margin = _quantile(leads) * standard_error(leads)
    return interval, (lead - margin, lead + margin)


def wilson(share: float, trials: float, quantile: float = 1.96) -> Interval:
    """Wilson's interval for a proportion. SciPy's takes neither fractional trials nor Student's quantile."""
    pull = quantile**2 / trials
    centre = (share + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    # Rounding must not put an end outside 0 to 1, or on the wrong side of the share.
    return max(0.0, min(share, centre - margin)), min(1.0, max(share, centre + margin))


def standard_error(without: Floats) -> float:
    known = without[~np.isnan(without)]
    return math.sqrt((len(known) - 1) * known.var()) if len(known) else 0.0


def _error_interval(
    metric: Metric, score: float, without: Floats, rows: int, backtest: Backtest | None
) -> Interval:
    """The distance from a perfect score is positive and skewed, so work with its logarithm."""
    distance = abs(score - metric.best)
    if distance == 0:
        return score, score

    def logs(scores: Floats) -> Floats:
        return np.log(np.maximum(np.abs(scores - metric.best), distance / WIDEST))

    error = standard_error(logs(without)) if np.count_nonzero(~np.isnan(without)) > 1 else math.inf
    if backtest:
        error = math.hypot(error, backtest.movement(logs, score, error, rows))
    margin = min(_quantile(without) * error, math.log(WIDEST))
    low, high = sorted(metric.best - metric.sign * distance * math.exp(end) for end in (-margin, margin))
    return low, high


def _error_of_recalls(predictions: Predictions) -> float:
    """A small class that is found always, or never, shows the jackknife no spread; yet its recall is unsure.

    This is the binomial error of the mean recall, with half a hit and half a miss added to each class.
    """
    right, rows, _ = predictions.class_counts
    recalls = ((right + 0.5) / (rows + 1))[rows > 0]
    return math.sqrt((recalls * (1 - recalls) / rows[rows > 0]).sum()) / len(recalls)


def _effective_rows(metric: Metric, predictions: Predictions) -> float:
    """The trials to assume if the replicates do not vary: Kish's sample size, where classes weigh alike."""
    if metric.name in ("accuracy", "brier"):
        return len(predictions)
    counts = np.unique(predictions.actual, return_counts=True)[1]
    return len(counts) ** 2 / (1 / counts).sum()


def _quantile(without: Floats) -> float:
    """Student's 97.5% quantile, with fewer degrees of freedom if a few blocks hold most of the variance."""
    known, freedom = without[~np.isnan(without)], float(len(without) - 1)
    if len(known) and np.ptp(known) > 0:
        shares = np.square((known - known.mean()) / np.ptp(known))
        # Twice Satterthwaite's estimate, since Wilson's form and the logarithm allow for some of the skew.
        freedom = min(freedom, 4 * shares.sum() ** 2 / np.square(shares).sum())
    return float(stdtrit(max(freedom, 1), 0.975))
