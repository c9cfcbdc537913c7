from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.special import bdtrc

from ..data.splitting.sides import Split
from ..modeling.columns import Matrix, matrix, numeric
from ..modeling.fitted import Fitted
from ..modeling.step import SUMMARY_ROWS
from .check import Fault, NotApplicable, Outcome, check

if TYPE_CHECKING:
    from ..modeling.chain import Chain

SIGNIFICANCE = 1e-3
"""For all the columns together, so that a wide table raises no more false alarms than a narrow one."""
ALLOWANCE = 10
"""About 2 in n new values fall outside the range of n training values. This many in n is still ordinary."""
EXTREME_SHARE = 0.001
"""The share of a column's values that is left out to see whether they set its scale."""
FEWEST_ROWS = 5
"""Among fewer rows, any one value can set the scale."""
SPREADS: dict[str, Callable[[Matrix], float]] = {"standard": np.std, "minmax": np.ptp}
"""The scales that an extreme can set, and what each divides by."""


@check(
    "fitted",
    measure="share of test rows outside the training range, or times that extremes widen the scale",
    remedy="Mend extremes that are errors, or cap real ones under `outliers`. For values outside the range, "
    "train on rows that cover it: scaled values are not clipped, and the model is guessing there.",
    restates=("disguised_missing", "outliers", "distribution_shift", "expectations"),
)
def scaling_range(fitted: Fitted, *, outside_share: float = 0.05, crush: float = 5.0) -> Outcome:
    """Guards against a scale that does not fit the data. Outside the training range a model can only
    extrapolate, and one extreme training value can squeeze the rest of its column into a point.

    It counts each numeric column's test values beyond the training minimum and maximum, allowing for the few
    that any split puts there. That is a note under a time or group split, whose score allows for it. The time
    column is exempt. Under standard or min-max scaling, it also compares each column's scale with and
    without its most extreme 0.1% of values, or its most extreme one. That is a note if the model may use
    trees, which no scale affects.
    """
    if fitted.split.study.pipeline is not None:
        raise NotApplicable("The pipeline does its own scaling.")
    split, rows = fitted.split, fitted.rows_before("scaler")
    known, flags = split.schema.columns, fitted.part("imputer").estimator.marks_
    numbers = [n for n in numeric(rows.X) if n not in known or known[n].kind == "number"]
    if not (names := [name for name in numbers if name not in flags and name != split.study.time]):
        raise NotApplicable("No feature is a number.")
    train = matrix(rows.X, names)
    beyond = partial(_beyond, fitted.fitting.chain, names, train.min(axis=0), train.max(axis=0))
    outside = split.test.by_rows(beyond)
    shares = outside.mean(axis=0)
    faults = [
        Fault(
            f"{names[n]} is outside its training range, {train[:, n].min():.6g} to {train[:, n].max():.6g}, "
            f"in {shares[n]:.1%} of test rows.",
            [names[n]],
            shares[n],
            outside_share,
            "note" if split.method in ("time", "group") else "warn",
            kind="outside",
            test_rows=np.flatnonzero(outside[:, n]),
        )
        for n in np.flatnonzero(shares > outside_share)
        if _p_value(outside[:, n], split) < SIGNIFICANCE / len(names)
    ]
    if isinstance(scale := split.study.scale, str) and scale in SPREADS and len(train) >= FEWEST_ROWS:
        crushed = _crushed(train, names, split.train.fitted_rows[rows.origin], scale, crush)
        has_trees = split.study.model in ("auto", "boosting", "forest")
        faults += [replace(fault, status="note") if has_trees else fault for fault in crushed]
    worst = np.argsort(-shares, kind="stable")[: min(SUMMARY_ROWS, np.count_nonzero(shares))]
    return Outcome(
        faults,
        f"In {len(names):,} numeric columns, at most {shares.max():.1%} of test values are outside the "
        "training range, and no extreme sets a scale.",
        observed=shares.max(),
        limit=outside_share,
        details={"outside": [{"column": names[n], "test rows": int(outside[:, n].sum())} for n in worst]},
    )


def _beyond(chain: Chain, names: list[str], low: Matrix, high: Matrix, rows: pd.DataFrame) -> np.ndarray:
    values = matrix(chain.transform(rows, "scaler"), names)
    return (values < low) | (values > high)


def _p_value(outside: np.ndarray, split: Split) -> float:
    """A binomial test of how many values are out of range. A group, or a row's copies, counts once."""
    units = split.test.units
    usual = min(ALLOWANCE / (split.train.fitted.units.max() + 1), 1)
    return float(bdtrc(len(np.unique(units[outside])) - 1, units.max() + 1, usual))


def _crushed(
    train: Matrix, names: list[str], origin: np.ndarray, scale: str, limit: float
) -> Iterator[Fault]:
    count, spread = max(1, int(EXTREME_SHARE * len(train))), SPREADS[scale]
    for name, values in zip(names, train.T, strict=True):
        order = np.argpartition(np.abs(values - values.mean()), -count)
        rest, extremes = values[order[:-count]], order[-count:]
        if np.ptp(rest) > 0 and (times := spread(values) / spread(rest)) > limit:
            yield Fault(
                f"Extremes such as {max(values[extremes], key=abs):.6g} widen the {scale} scale of {name} "
                f"{times:,.0f} times, squeezing its other values together.",
                [name],
                times,
                limit,
                train_rows=np.unique(origin[extremes]),
                fix={"outliers": {"columns": {name: "cap"}}},
            )
