from ..evaluation.scored import Scored
from .check import Fault, NotApplicable, Outcome, check

FEWEST_ROWS = 30
"""Two bins of fewer rows could show only gross errors."""


@check(
    "score",
    measure="mean difference between predicted probability and observed share",
    remedy="Use the probabilities to rank rows, not as odds. See whether label_shift warns too; "
    "if not, try `model: linear`, whose probabilities are usually truer.",
)
def calibration(scored: Scored, *, largest_gap: float = 0.06) -> Outcome:
    """Guards against probabilities that do not mean what they say. A model can rank rows well while its
    "90%" comes true half the time, and any cost or risk worked out from it is then wrong.

    Test rows are put in up to ten bins by predicted probability. The check warns if predicted and observed
    differ on average by over `largest_gap` (for a rare class, half its share), and by more than sampling
    noise explains.
    """
    result = scored.evaluation
    measured = result.calibration
    if measured is None:
        raise NotApplicable("There are no probabilities.")
    if result.rows < FEWEST_ROWS:
        raise NotApplicable(f"{result.rows} test rows are too few to judge probabilities by.")
    shares = [each.train_share / 2 for each in result.classes if each.label == result.positive]
    limit = max(min([largest_gap, *shares]), measured.noise)
    summary = f"Predicted probabilities are off by {100 * measured.error:.1f} points on average"
    if measured.error <= limit:
        return Outcome([], f"{summary}, over {len(measured.bins)} bins.", measured.error, limit)
    worst = max(measured.bins, key=lambda each: each.rows * abs(each.predicted - each.observed))
    subject = repr(measured.of) if result.positive else measured.of
    message = (
        f"{summary}: where the model gives {subject} {worst.predicted:.0%}, "
        f"it comes true in {worst.observed:.0%} of {worst.rows:,} test rows."
    )
    return Outcome([Fault(message, observed=measured.error, limit=limit)], "")
