import numpy as np

from ..data.fingerprints import held_in
from ..data.profile import Profile
from ..data.splitting.sides import Split
from .check import Fault, NotApplicable, Outcome, check
from .stats.leakage.subjects import find_subject


@check(
    "split",
    measure="share of test rows whose subject is in training",
    remedy="Name the subject column under `group` and let the project make the split, "
    "so that all rows of a subject fall on one side.",
)
def group_overlap(profile: Profile, *, min_likeness: float = 0.5, max_share: float = 0.05) -> Outcome:
    """When one subject has rows on both sides, a model scores by recognising it and fails on new subjects.

    A declared `group` that occurs on both sides fails. With none declared, it looks for a column whose
    values each mark a few training rows that resemble each other, in the other columns or in the target.
    Their likeness must reach `min_likeness`, where 0 is unrelated rows and 1 identical ones. A column with a
    name such as `patient_id` needs much less. It warns when over `max_share` of the test rows have such a
    subject in training.
    """
    split, study = profile.split, profile.study
    if study.group:
        rows = _seen(split, study.group)
        share = len(rows) / len(split.test)
        message = f"{study.group} is on both sides: {len(rows):,} test rows share theirs with training."
        faults = [Fault(message, [study.group], share, 0, "fail", test_rows=rows)] if len(rows) else []
        return Outcome(faults, f"No value of {study.group} is on both sides.", 0, 0)
    if study.repeats_are_real:
        raise NotApplicable("The study declares no group, and that repeats are real.")
    if split.method == "time":
        raise NotApplicable("The split is by time, so subjects may return, as they will in use.")

    names = [n for n in split.train.frame if n not in (study.target, study.time)]
    names = [n for n in names if profile.schema.kind(n) not in ("date", "boolean")]
    subject = find_subject(split.train, names, min_likeness)
    if subject is None:
        return Outcome([], "No column names subjects that repeat.", 0, max_share)
    rows = _seen(split, subject.column)
    share, count = len(rows) / len(split.test), split.train.frame[subject.column].nunique()
    message = (
        f"{subject.column} looks like a subject, and {share:.0%} of the test rows share one with training: "
        f"it has {count:,} values, whose rows are {subject.target_likeness:.0%} alike in the target "
        f"and {subject.feature_likeness:.0%} in the other columns."
    )
    if share <= max_share:
        return Outcome([], message, share, max_share)
    return Outcome(
        [Fault(message, [subject.column], share, max_share, test_rows=rows, fix={"group": subject.column})],
        "",
    )


def _seen(split: Split, name: str) -> np.ndarray:
    return np.flatnonzero(held_in(split.test.frame[name], split.train.frame[name]))
