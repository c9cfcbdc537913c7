import numpy as np
import pandas as pd

from ..data.profile import Profile
from .check import Fault, NotApplicable, Outcome, check
from .stats.leakage.shapes import Shape, shapes

SAMPLE_CELLS = 600_000
"""Bounds the time. In more rows than this allows, one row seldom moves a correlation."""
FEWEST_SAMPLED = 2000
"""However wide the table, so many rows are read."""
FEWEST_ROWS = 8
"""In fewer, every row moves the correlation."""
NOTABLE = 0.05
"""A correlation that is not significant at this level, with or without a row, misleads no one."""


@check(
    "table",
    measure="change in correlation",
    remedy="Plot the column against the target. Verify the one row, or use a model that can bend.",
    without_codes=True,
    restates=("outliers",),
    needs_target=True,
)
def misleading_summary(
    profile: Profile, *, point_change: float = 0.15, curve_gain: float = 0.25, alpha: float = 0.001
) -> Outcome:
    """A correlation with the target can rest on one row or hide a curve, as in Anscombe's quartet.

    It sets each numeric feature against a numeric or two-class target. It warns when leaving out one
    outlying row moves the correlation by `point_change`, or when a polynomial explains `curve_gain` more of
    the target's variance than a line does. Either must be significant at `alpha`, corrected for the number
    of columns. A curve is only a note unless the model is `linear`. A large table is sampled.
    """
    split, names, target = profile.split, profile.features("number"), profile.schema.target
    if profile.schema.task == "multiclass" or not names:
        raise NotApplicable("It needs a numeric feature, and a target that is numeric or has two classes.")
    sides = [split.train] if split.method == "given" else [split.train, split.test]
    total = sum(map(len, sides))
    step = 1 + total // max(SAMPLE_CELLS // len(names), FEWEST_SAMPLED)
    table = pd.concat([side.fetch(np.arange(0, len(side), step), [*names, target]) for side in sides])
    if len(table) < FEWEST_ROWS:
        raise NotApplicable(f"It needs {FEWEST_ROWS} rows.")
    y = table[target] if profile.schema.task == "regression" else table[target] == table[target].iloc[0]
    positions = np.concatenate(
        [np.arange(0, len(side), step) + n * len(sides[0]) for n, side in enumerate(sides)]
    )

    def judge(name: str, shape: Shape) -> Fault | None:
        change, gain = abs(shape.correlation - shape.without_point), shape.curve_r2 - shape.correlation**2
        opening = f"The correlation of {name} with {target}, {shape.correlation:.2f},"
        notable = shape.correlation_p * len(names) <= NOTABLE
        if change >= point_change and notable and shape.point_p * len(names) <= alpha:
            row, cut = positions[shape.point], len(split.train)
            message = f"{opening} rests on one row: without it, it is {shape.without_point:.2f}."
            if row < cut:
                return Fault(message, [name], change, point_change, train_rows=[row])
            return Fault(message, [name], change, point_change, test_rows=[row - cut])
        # Any good predictor of two classes is a step, so there only a curve that turns back misleads.
        hidden = profile.schema.task == "regression" or shape.correlation**2 < gain / 4
        if gain >= curve_gain and hidden and shape.curve_p * len(names) <= alpha:
            message = (
                f"{opening} hides a curve: a line explains {shape.correlation**2:.0%} of the variance "
                f"and a curve {shape.curve_r2:.0%}."
            )
            return Fault(
                message,
                [name],
                gain,
                curve_gain,
                "warn" if split.study.model == "linear" else "note",
                kind="curve",
            )
        return None

    found = map(judge, names, shapes(table[names].to_numpy(), y.to_numpy(float)), strict=True)
    sampled = f", in a sample of {len(table):,} rows" if step > 1 else ""
    return Outcome(
        [fault for fault in found if fault],
        f"No correlation with the target rests on one row or hides a curve{sampled}.",
        details={"rows_examined": len(table)},
    )
