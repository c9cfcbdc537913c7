"""95% intervals by the block jackknife: leave out one block of dependent rows at a time."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from ..data.splitting.by_time import instants
from ..data.splitting.sides import Positions, Side
from .metrics import Metric
from .predictions import Floats, Predictions
from .results import Interval

UPPER_TAIL = 0.975
MOST_BLOCKS = 200
FEWEST_BLOCKS = 30
CELLS_SCORED = 8_000_000
"""Big test sets get fewer blocks, so that rows times blocks stays near this."""
STRETCHES = 8
"""Few and long, so that what lingers in time stays within one."""
FEWEST_STRETCHES = 4
FEWEST_GROUPS = 2
FREEDOM_PER_BLOCK = 4
"""Twice Satterthwaite's figure, since Wilson's form and the logarithm already allow for some of the skew."""
NEGLIGIBLE = 1e-12
WIDEST = 1000.0
"""An error is known to within this factor at worst, which keeps the interval's ends finite."""


@dataclass(frozen=True)
class Blocks:
    of_row: Positions
    """For each row, a number from 0. Rows of different blocks are taken to be independent."""
    method: str

    @property
    def count(self) -> int:
        return int(self.of_row.max()) + 1


@dataclass(frozen=True)
class Estimate:
    interval: Interval
    gain_interval: Interval


def blocks_of(side: Side, rows: Positions) -> Blocks:
    """Stretches of time if there is a time column; otherwise groups, or records with their copies."""
    units = pd.factorize(side.units[rows])[0]
    count, kind = units.max() + 1, "groups" if side.study.group else "records"
    if count < FEWEST_GROUPS:
        units, count, kind = np.arange(len(rows)), len(rows), "rows, which are all of one group"
    if side.study.time:
        began = pd.Series(instants(side.frame, side.study)[rows]).groupby(units).transform("min")
        place = (began.rank(method="min", na_option="bottom") - 1) / len(rows)
        stretches = pd.factorize(np.floor(place * STRETCHES))[0]
        if stretches.max() + 1 >= FEWEST_STRETCHES:
            return Blocks(stretches, f"jackknife over {stretches.max() + 1} stretches of time")
        kind += ", since there are too few different times"
    most = int(np.clip(CELLS_SCORED // len(rows), FEWEST_BLOCKS, MOST_BLOCKS))
    return Blocks(
        np.random.default_rng(0).permutation(count)[units] % most, f"jackknife over {count:,} {kind}"
    )


def replicates(metric: Metric, predictions: Predictions, blocks: Blocks) -> Floats:
    """The score without each block in turn; NaN where the other blocks have no score."""
    if metric.judges_decisions:  # With many classes, copying the probabilities would take most of the time.
        predictions = replace(predictions, proba=predictions.proba[:, :0])
    kept = (np.flatnonzero(blocks.of_row != block) for block in range(blocks.count))
    return np.array([metric(predictions[rows]) for rows in kept], float)


def score_interval(metric: Metric, predictions: Predictions, without: Floats) -> Interval:
    """The interval around a score, from its `replicates`. It never leaves the metric's range."""
    score, (low, high) = metric.compute(predictions), sorted((metric.best, metric.worst))
    if math.isinf(metric.worst):
        return _error_interval(metric, score, without)
    share, error = (score - low) / (high - low), standard_error(without) / (high - low)
    if metric.name == "balanced_accuracy":
        error = max(error, _error_of_recalls(predictions))
    trials = _effective_rows(metric, predictions)
    if np.isnan(without).any():  # One block holds all of a class.
        trials = 2
    elif error > NEGLIGIBLE and 0 < share < 1:
        trials = share * (1 - share) / error**2
    ends = wilson(share, trials, _quantile(without))
    return low + ends[0] * (high - low), low + ends[1] * (high - low)


def estimate(metric: Metric, predictions: Predictions, guessed: Predictions, blocks: Blocks) -> Estimate:
    """The intervals of a score, and of its lead over the baseline's `guessed` on the same rows."""
    without = replicates(metric, predictions, blocks)
    interval, baseline = score_interval(metric, predictions, without), metric.compute(guessed)
    leads = without - replicates(metric, guessed, blocks)
    if np.isnan(leads).any() or standard_error(leads - without) < NEGLIGIBLE:
        # The baseline is the same in every block, so all the doubt is the score's own.
        low, high = sorted(metric.sign * (end - baseline) for end in interval)
        return Estimate(interval, (low, high))
    lead = metric.sign * (metric.compute(predictions) - baseline)
    margin = _quantile(leads) * standard_error(leads)
    return Estimate(interval, (lead - margin, lead + margin))


def wilson(share: float, trials: float, quantile: float = 1.96) -> Interval:
    """Wilson's interval for a share."""
    pull = quantile**2 / trials
    centre, margin = share + pull / 2, math.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return max(0.0, min(share, (centre - margin) / (1 + pull))), min(
        1.0, max(share, (centre + margin) / (1 + pull))
    )


def standard_error(without: Floats) -> float:
    known = without[~np.isnan(without)]
    return math.sqrt((len(known) - 1) * known.var()) if len(known) else 0.0


def _error_interval(metric: Metric, score: float, without: Floats) -> Interval:
    """The distance from a perfect score is positive and skewed, so work with its logarithm."""
    distance, others = abs(score - metric.best), np.abs(without - metric.best)
    if distance == 0:
        return score, score
    logs = np.log(np.maximum(others, distance / WIDEST))
    known = np.count_nonzero(~np.isnan(logs)) > 1
    margin = min(_quantile(without) * standard_error(logs) if known else math.inf, math.log(WIDEST))
    low, high = sorted(metric.best - metric.sign * distance * math.exp(end) for end in (-margin, margin))
    return low, high


def _error_of_recalls(predictions: Predictions) -> float:
    """A small class that is found always, or never, shows the jackknife no spread; yet its recall is unsure.

    This is the binomial error of the mean recall, with half a hit and half a miss added to each class.
    """
    confusion = predictions.confusion
    rows = confusion.sum(axis=1)
    recalls = ((confusion.diagonal() + 0.5) / (rows + 1))[rows > 0]
    return math.sqrt((recalls * (1 - recalls) / rows[rows > 0]).sum()) / len(recalls)


def _effective_rows(metric: Metric, predictions: Predictions) -> float:
    """What bounds the doubt where every block agrees: Kish's sample size, if classes weigh the same."""
    if metric.name in ("accuracy", "brier"):
        return len(predictions)
    counts = np.unique(predictions.actual, return_counts=True)[1]
    return len(counts) ** 2 / (1 / counts).sum()


def _quantile(without: Floats) -> float:
    """Student's, with fewer degrees of freedom where a few blocks hold most of the variance."""
    known, freedom = without[~np.isnan(without)], float(len(without) - 1)
    if len(known) and np.ptp(known) > 0:
        shares = np.square((known - known.mean()) / np.ptp(known))
        freedom = min(freedom, FREEDOM_PER_BLOCK * shares.sum() ** 2 / np.square(shares).sum())
    return float(stdtrit(max(freedom, 1), UPPER_TAIL))
