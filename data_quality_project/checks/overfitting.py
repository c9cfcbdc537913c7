from ..evaluation.scored import Scored
from .check import Fault, NotApplicable, Outcome, check
from .wording import figure


@check(
    "score",
    measure="skill lost from training to test rows, where the baseline is 0 and perfect is 1",
    remedy="The test score stands, but a simpler model may beat it: try `model: linear`, fewer columns with "
    "`select`, or more rows. If cross-validation scored well, look for a shift between the sides instead.",
)
def overfitting(scored: Scored, *, largest_drop: float = 0.3) -> Outcome:
    """Guards against a model that has memorised its training rows. Its explanations mislead, and its
    predictions are less stable than a simpler model's.

    Scores are put on a scale where the baseline is 0 and a perfect score is 1. The check notes a score on
    training rows that is more than `largest_drop` above the best end of the test score's interval.
    """
    result = scored.evaluation
    if result.train_score is None:
        raise NotApplicable("The training rows have no score.")
    drop = scored.skill(result.train_score) - min(scored.skill_interval[1], 1)
    message = (
        f"{result.metric} is {figure(result.train_score)} on training rows "
        f"and {figure(result.score)} on test rows"
    )
    if scored.cross_validation and (folded := scored.cross_validation.score) is not None:
        message += f"; cross-validation gave {figure(folded)}"
    faults = (
        [Fault(f"{message}.", observed=drop, limit=largest_drop, status="note")]
        if drop > largest_drop
        else []
    )
    return Outcome(faults, f"{message}.", drop, largest_drop)
