import numpy as np

from ..data.profile import Profile
from .check import Fault, NotApplicable, Outcome, check
from .finding import Status
from .wording import percent

QUOTED_CLASSES = 5
"""More names than this make a message hard to read."""


@check(
    "table",
    measure="rarest class over commonest",
    remedy="Judge the model by `roc_auc`, `average_precision` or `balanced_accuracy` and by the rare class's "
    "recall, not by accuracy. Collect more rows of the rare class, or merge it with a like one.",
    without_codes=True,
    needs_target=True,
)
def class_imbalance(profile: Profile, *, min_ratio: float = 0.1) -> Outcome:
    """A model can score well by never predicting a rare class.

    A class with under `min_ratio` of the training rows of the commonest is a note, or under `accuracy` a
    warning. It also warns when a class has no test row, so that the score says nothing of it, or no training
    row, so that it is never predicted.
    """
    target = profile.schema.target
    if profile.schema.task == "regression":
        raise NotApplicable("The target is a number, so it has no classes.")
    train, test = profile.train[target], profile.test[target]
    old, new = train.levels.align(test.levels, fill_value=0)
    seen = old[old > 0].sort_values(kind="stable")
    ratio, faults = seen.iloc[0] / seen.iloc[-1], []
    if ratio < min_ratio:
        message = (
            f"{target} is {seen.index[0]!r} in only {seen.iloc[0]:,.0f} training rows "
            f"({percent(seen.iloc[0] / train.rows)}); always predicting {seen.index[-1]!r} is right in "
            f"{percent(seen.iloc[-1] / train.rows)}."
        )
        rare = np.flatnonzero(train.holds(seen.index[seen < min_ratio * seen.iloc[-1]]))
        status: Status = "warn" if profile.study.metric == "accuracy" else "note"
        faults.append(Fault(message, [target], ratio, min_ratio, status, rare))
    for counts, side, consequence in (
        (new, "test", "the score says nothing of it"),
        (old, "training", "it is never predicted"),
    ):
        if test.rows and (absent := list(counts.index[counts == 0])):
            listed = " or ".join(map(repr, absent[:QUOTED_CLASSES]))
            if len(absent) > QUOTED_CLASSES:
                listed += f" or {len(absent) - QUOTED_CLASSES} more"
            old_rows, new_rows = np.flatnonzero(train.holds(absent)), np.flatnonzero(test.holds(absent))
            message = f"No {side} row has {target} {listed}, so {consequence}."
            faults.append(Fault(message, [target], train_rows=old_rows, test_rows=new_rows, kind="absent"))
    summary = (
        f"The rarest of {len(seen)} classes has {percent(seen.iloc[0] / train.rows)} of the training rows."
    )
    classes = [{"class": name, "train": int(old[name]), "test": int(new[name])} for name in old.index]
    return Outcome(faults, summary, ratio, min_ratio, {"classes": classes})
