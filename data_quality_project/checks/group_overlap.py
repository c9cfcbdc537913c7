import numpy as np

from ..data.fingerprints import held_in
from ..data.profile import Profile
from ..data.splitting.sides import Split
from ..evaluation.structure.subjects import subjects_in
from .check import Fault, NotApplicable, Outcome, check


@check(
    "split",
    measure="share of test rows whose subject is in training",
    remedy="Name the subject column under `group` and let the project make the split, "
    "so that all rows of a subject fall on one side.",
)
def group_overlap(profile: Profile, *, min_likeness: float = 0.5, max_share: float = 0.05) -> Outcome:
    """When one subject has rows on both sides, a model scores by recognising it and fails on new subjects.

    A declared `group` that occurs on both sides fails, except under a time split that we make. With a `test`
    file or `split: {by: random}`, it looks for a column whose values each mark a few training rows that
    resemble each other, in the other columns or in the target. Their likeness must reach `min_likeness`,
    where 0 is unrelated rows and 1 identical ones; a name such as `patient_id` needs much less. It warns if
    over `max_share` of the test rows have such a subject in training.
    """
    split, study = profile.split, profile.study
    if split.method == "time":
        raise NotApplicable("The split is by time, so subjects may return, as they will in use.")
    if study.group:
        rows = _seen(split, study.group)
        share = len(rows) / len(split.test)
        message = f"{study.group} is on both sides: {len(rows):,} test rows share theirs with training."
        faults = [Fault(message, [study.group], share, 0, "fail", test_rows=rows)] if len(rows) else []
        return Outcome(faults, f"No value of {study.group} is on both sides.", 0, 0)
    if study.repeats_are_real:
        raise NotApplicable("The study declares no group, and that repeats are real.")
    if split.method == "group":
        return Outcome([], "Each run of like rows is on one side.", 0, 0)

    is_sought = split.method == "random" and study.split.by == "auto"  # The split has looked for them.
    names = (
        [] if is_sought else [name for name in split.train.frame if name not in (study.target, study.time)]
    )
    for name in subjects_in(split.train, names, min_likeness) if names else ():
        rows = _seen(split, name)
        if (share := len(rows) / len(split.test)) > max_share:
            count = split.train.frame[name].nunique()
            message = (
                f"{name} looks like a subject: rows that share one of its {count:,} "
                f"values are alike, and {share:.0%} of the test rows share one with training."
            )
            return Outcome([Fault(message, [name], share, max_share, test_rows=rows, fix={"group": name})])
    return Outcome([], "No column names subjects that the split should keep apart.", 0, max_share)


def _seen(split: Split, name: str) -> np.ndarray:
    return np.flatnonzero(held_in(split.test.frame[name], split.train.frame[name]))
