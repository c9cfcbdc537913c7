from dataclasses import replace

from ..evaluation.scored import Scored
from .check import Fault, Outcome, check
from .wording import figure, score

CLEAR_SKILL = 0.1
"""Where the baseline is 0 and perfect is 1."""


@check(
    "score",
    measure="lead over the baseline, at the low end of its interval",
    remedy="Do not rely on this model yet. Add rows, or columns that bear on the target; "
    "if the score is below the baseline, look for a shift between training and test rows.",
)
def beats_baseline(scored: Scored, *, least_lead: float = 0.0) -> Outcome:
    """Guards against a model that has learned nothing. A score can look respectable and still be no better
    than always guessing the commonest class or the mean.

    The model and the baseline, which sees only the training targets, are scored on the same test rows. The
    check warns unless the whole 95% interval of the model's lead lies above `least_lead`. A lead that is
    merely uncertain is a note if the model also has a clear one in every fold of the training rows.
    """
    result = scored.evaluation
    lead = result.gain_interval[0]
    if result.metric == "r2" and result.interval and result.interval[0] > 0:  # No constant scores above 0.
        lead = max(lead, result.interval[0])
    ours, baseline = (score(value, result.metric) for value in (result.score, result.baseline))
    figures = f"{result.metric} is {ours} against {baseline} for the baseline"
    if lead > least_lead:
        return Outcome([], f"{figures}, a significant lead.", lead, least_lead)
    if scored.metric.sign * (result.score - result.baseline) <= 0:
        verdict = "the model is no better"
    elif lead > 0:
        verdict = f"the lead may be as small as {figure(lead)}"
    else:
        verdict = f"on {result.rows:,} test rows that lead is not significant"
    fault = Fault(f"{figures}: {verdict}.", observed=lead, limit=least_lead)
    folds = scored.cross_validation.fold_scores if scored.cross_validation else []
    if not least_lead and len(folds) > 2 and min(map(scored.skill, [result.score, *folds])) > CLEAR_SKILL:
        fault = replace(
            fault, status="note", message=f"{fault.message} It leads in all {len(folds)} folds too."
        )
    return Outcome([fault], "")
