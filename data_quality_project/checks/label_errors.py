import numpy as np

from ..io.values.words import spell
from ..modeling.fitted import Fitted
from .check import Fault, NotApplicable, Outcome, check
from .finding import Status


@check(
    "fitted",
    measure="share of labels that seem wrong at random",
    remedy="Review the listed rows, worst first, and correct the wrong labels at their source.",
)
def label_errors(fitted: Fitted, *, most_wrong: float = 0.03) -> Outcome:
    """Guards against wrong labels among the training rows. It lists those that out-of-fold predictions
    contradict, worst first, each with the likelier label. No label is changed, and no test label is read.

    A class is contradicted if its probability is under 0.2 and under half its share of the rows. A number is
    contradicted five robust standard deviations from its prediction. Any noisy target has such rows, so they
    are a note. It warns if a strong classifier errs on over `most_wrong` of the rows that it is surest of,
    and hardly less there than on the next surest.
    """
    doubts, train = fitted.doubts, fitted.split.train
    if not doubts.rows:
        raise NotApplicable("The training rows could not be cross-validated.")
    if not doubts.count:
        return Outcome([], f"None of {doubts.rows:,} labels is contradicted.", doubts.floor, most_wrong)
    first, target = doubts.suspects[0], train.schema.target
    label, likelier = (
        each if isinstance(each, str) else spell(float(f"{each:.4g}"))
        for each in (first.label, first.likelier)
    )
    message = (
        f"Out-of-fold predictions contradict {doubts.count:,} of {doubts.rows:,} training labels. "
        f"The worst is row {first.row}, where {target} is {label} and {likelier} is likelier."
    )
    status: Status = "warn" if doubts.floor > most_wrong else "note"
    rows = np.flatnonzero(train.frame.index.isin([suspect.row for suspect in doubts.suspects]))
    fault = Fault(message, [target], doubts.floor, most_wrong, status, rows)
    return Outcome([fault], details={"suspects": [suspect.model_dump() for suspect in doubts.suspects]})
