from collections import Counter

from ..modeling.fitted import Fitted
from ..modeling.step import SUMMARY_ROWS
from .check import Fault, NotApplicable, Outcome, check


@check(
    "fitted",
    measure="agreement between folds, from 0 for random picks to 1",
    remedy="Do not report these columns as the ones that matter. Lower `select.k`, or gather more rows. "
    "The score itself is honest, since each fold selects afresh.",
)
def selection_stability(fitted: Fitted, *, agreement: float = 0.5) -> Outcome:
    """Guards against trusting a list of selected columns that is mostly luck. With many columns and few
    rows some always look useful, and other rows would have picked others.

    It takes the share of selected columns that two folds of cross-validation have in common, averaged over
    the pairs of folds and corrected for what random picks would share. It names the columns that the
    final model uses though most folds passed them over.
    """
    if fitted.split.study.pipeline is not None:
        raise NotApplicable("The pipeline does its own selecting.")
    selector, folds = fitted.part("selector"), fitted.fold_selections
    if len(selector.columns) == len(selector.inputs):
        raise NotApplicable("Every column is kept.")
    if len(folds) < 2:
        raise NotApplicable("There are too few folds to compare.")
    votes = Counter(name for fold in folds for name in fold)
    shared = sum(count * (count - 1) for count in votes.values()) / (votes.total() * (len(folds) - 1))
    expected = len(selector.columns) / len(selector.inputs)
    observed = (shared - expected) / (1 - expected)
    message = (
        f"Two folds share {shared:.0%} of their selected columns; random picks would share {expected:.0%}."
    )
    shaky = fitted.sources([name for name in selector.columns if votes[name] <= len(folds) / 2], "selector")
    table = [{"column": name, "folds": count} for name, count in votes.most_common(SUMMARY_ROWS)]
    faults = [Fault(message, shaky, observed, agreement)] if observed < agreement else []
    return Outcome(faults, message, observed, agreement, {"selected": table})
