from ..evaluation.results import ClassResult
from ..evaluation.scored import Scored
from .check import Fault, NotApplicable, Outcome, check


@check(
    "score",
    measure="share of a rare class that is found",
    remedy="Collect more rows of the class or merge it with a like one. A `threshold` or `metric: accuracy` "
    "that favours the common class has this effect too.",
)
def rare_class_recall(scored: Scored, *, least_recall: float = 0.2, rare_below: float = 0.7) -> Outcome:
    """Guards against a model that overlooks a rare class. The rare class is often the one that matters, and
    missing all of it barely dents an overall score.

    A class is rare if it has under `rare_below` of an even share of the training rows. The check warns if the
    model never predicts it, if no test row has it, or if its recall is under `least_recall` with the whole
    interval under a half.
    """
    classes = scored.evaluation.classes
    if not classes:
        raise NotApplicable("The target is a number, so there are no classes.")
    rare = [result for result in classes if result.train_share < rare_below / len(classes)]
    if not rare:
        return Outcome([], f"None of the {len(classes)} classes is rare.")
    faults = [
        Fault(message, observed=result.recall, limit=least_recall)
        for result in rare
        if (message := _neglect(result, least_recall))
    ]
    lowest = min((result.recall or 0.0) for result in rare)
    return Outcome(faults, f"The model finds {lowest:.0%} or more of each rare class.", lowest, least_recall)


def _neglect(result: ClassResult, least_recall: float) -> str | None:
    name = f"{result.label!r} ({result.train_share:.1%} of training rows)"
    if result.recall is None or result.recall_interval is None:
        return f"No scored test row is {name}, so nothing is known of how well it is found."
    if result.recall >= least_recall:
        return None
    if result.precision is None:
        return f"The model never predicts {name}, though the test rows hold {result.rows:,}."
    if result.recall_interval[1] < 0.5:
        return f"The model finds {result.recall:.0%} of the {result.rows:,} test rows that are {name}."
    return None
