import numpy as np

from ..data.fingerprints import row_hashes
from ..data.splitting.sides import Positions
from ..modeling.fitted import Fitted
from .check import Fault, Outcome, check


@check(
    "fitted",
    measure="steps or test rows that do not belong",
    remedy="Run the whole study again, so that every step is refitted on this split's training rows.",
)
def fitted_on_train_only(fitted: Fitted) -> Outcome:
    """Guards against a model, or a step before it, that learned from anything but this split's training
    rows. Such a model may have seen its test rows, and its score then means nothing.

    Every step records a fingerprint of the rows and settings that it was fitted with, and each record is
    compared with this split. The fitted rows are also searched for test rows. It cannot be waived.
    """
    train, parts = fitted.split.train, fitted.fitting.parts
    faults = [
        Fault(reason, observed=1, limit=0, status="fail")
        for part in parts
        if (reason := part.mismatch(train))
    ]
    if len(seen := _test_rows_fitted(fitted)):
        message = f"{len(seen):,} test rows are among the rows that the model was fitted on."
        faults.insert(0, Fault(message, observed=len(seen), limit=0, status="fail", test_rows=seen))
    records = [{"step": p.step, "rows": p.provenance.count, "fingerprint": p.provenance.rows} for p in parts]
    sample = f"a sample of {len(train.fitted):,} of " if len(train.fitted) < len(train) else ""
    summary = (
        f"All {len(parts)} steps were fitted on {sample}the {len(train):,} training rows and on no others."
    )
    return Outcome(faults, summary, observed=0, limit=0, details={"provenance": records})


def _test_rows_fitted(fitted: Fitted) -> Positions:
    split, used = fitted.split, fitted.fitting.train
    if split.method != "given":  # Both sides are numbered by their place in one table.
        return np.flatnonzero(split.test.frame.index.isin(used.frame.index))
    if used.fingerprint == split.train.fitted.fingerprint:
        return np.array([], np.intp)
    foreign = np.setdiff1d(row_hashes(used.frame), row_hashes(split.train.frame))
    return np.flatnonzero(np.isin(row_hashes(split.test.frame), foreign))
