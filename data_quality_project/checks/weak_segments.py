from ..evaluation.results import Segment
from ..evaluation.scored import Scored
from ..evaluation.segments import FEWEST_ROWS
from .check import Fault, NotApplicable, Outcome, check
from .wording import figure


@check(
    "score",
    measure="loss in the segment over loss elsewhere",
    remedy="Do not trust predictions for these rows. See whether their labels or values were recorded "
    "differently, and add rows or columns that tell them apart.",
    restates=("distribution_shift", "disguised_missing"),
)
def weak_segments(
    scored: Scored, *, largest_ratio: float = 2.0, least_gain: float = 0.1, significance: float = 0.01
) -> Outcome:
    """Guards against a good average that hides a kind of row on which the model fails, such as one region or
    the oldest customers.

    Test rows are divided by each column's categories, fifths and missing values. The check warns of a segment
    whose loss is over `largest_ratio` times that of the other rows, and which saves under `least_gain` of the
    baseline's loss. Its p-value, corrected for groups and for the search, must be under `significance`.
    It is only a note while the model still beats the baseline there.
    """
    result = scored.evaluation
    if result.rows < 2 * FEWEST_ROWS:
        raise NotApplicable(f"{result.rows} test rows are too few to divide into segments.")
    weak = [
        segment
        for segment in result.segments
        if segment.loss > largest_ratio * segment.loss_elsewhere
        and segment.loss > (1 - least_gain) * segment.baseline_loss
        and segment.p_value < significance
    ]
    loss = "error in probability" if result.classes else "mean error"
    faults = [_fault(segment, loss, largest_ratio) for segment in weak]
    return Outcome(
        faults,
        "No segment was found where the model does no better than the baseline and far worse than elsewhere.",
    )


def _fault(segment: Segment, loss: str, limit: float) -> Fault:
    message = (
        f"Where {segment.column} {segment.where} ({segment.rows:,} test rows) the {loss} is "
        f"{figure(segment.loss)}, against {figure(segment.loss_elsewhere)} elsewhere and "
        f"{figure(segment.baseline_loss)} for the baseline."
    )
    ratio = segment.loss / segment.loss_elsewhere if segment.loss_elsewhere else None
    return Fault(
        message, [segment.column], ratio, limit, "warn" if segment.loss > segment.baseline_loss else "note"
    )
