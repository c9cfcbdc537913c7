import numpy as np
import pandas as pd

from ..data.duplicates.matching import Field, comparable
from ..data.profile import Profile
from .check import Fault, Outcome, check

FEW = 0.005
"""Conflicts in a smaller share of the rows cannot move a score."""


@check(
    "table",
    measure="share of rows whose copy has another label",
    remedy="Decide which label is right and correct the source, or add the column that tells the rows apart.",
    needs_target=True,
)
def conflicting_labels(profile: Profile, *, max_share: float = 0.0) -> Outcome:
    """When one record has two labels, one is wrong, and no model can be right about both.

    It finds copies as `duplicates_across_split` does, and compares their targets, allowing for rounding.
    It reports conflicts in more than `max_share` of the rows: as a note for one record, or under 0.5% of the
    rows. Different people who give the same answers to a short survey are not copies, so their outcomes may
    differ.
    """
    split, target = profile.split, profile.schema.target
    record = split.copies.record
    copied = np.flatnonzero(np.bincount(record)[record] > 1)
    if not len(copied):
        return Outcome([], "No record appears twice, so none has two labels.", 0, max_share)
    values = np.concatenate([comparable(split.train.y), comparable(split.test.y)])
    labels = Field(target, profile.schema.task == "regression", lambda: np.sort(values))
    ends = pd.Series(values[copied]).groupby(record[copied]).agg(["min", "max"])
    conflicts = ends.index[~labels.agree(ends["min"].to_numpy(), ends["max"].to_numpy())]
    rows = np.isin(record, conflicts)
    share = rows.mean()
    message = (
        f"Of the {len(ends):,} records that appear more than once, {len(conflicts):,} differ in {target}."
    )
    if share <= max_share:
        return Outcome([], message, share, max_share)
    train_rows, test_rows = map(np.flatnonzero, np.split(rows, [len(split.train)]))
    return Outcome(
        [
            Fault(
                message,
                [target],
                share,
                max_share,
                "warn" if share > FEW and len(conflicts) > 1 else "note",
                train_rows,
                test_rows,
            )
        ],
        "",
    )
