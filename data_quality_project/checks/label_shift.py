import numpy as np

from ..data.profile import Profile
from .check import Fault, NotApplicable, Outcome, check
from .stats.drift.departures import VALUES, against_history
from .stats.drift.encoding import MIN_ROWS
from .stats.drift.one_column import compare
from .stats.drift.ordinary import as_drift
from .stats.drift.rates import Rate, least_change, rate_changed


@check(
    "split",
    measure="change in a class's share, or share of rows moved",
    remedy="Check that both sides were sampled and labelled the same way. If the change is real, predicted "
    "probabilities and the decision threshold are off by it: retrain on rows like the new ones.",
    on_batches=True,
    without_codes=True,
    needs_target=True,
)
def label_shift(
    profile: Profile, *, min_change: float = 0.05, min_moved: float = 0.1, alpha: float = 0.002
) -> Outcome:
    """Guards against an outcome that is distributed differently in the test rows than in the training rows.
    The model's probabilities, its threshold and most scores all depend on that distribution.

    A class's share must move by `min_change` (a fifth of that if it doubles or halves) and pass Fisher's
    exact test. A numeric target is tested for location, spread and shape, and `min_moved` of the rows must
    have moved. `alpha` is the significance level, allowing for groups, copies and time order.
    """
    target, side = profile.schema.target, profile.test_name
    pair = compare(profile, target)
    if not pair.judgeable:
        raise NotApplicable(f"Fewer than {MIN_ROWS} training or {side} rows have a target.")
    summary = f"The target's distribution does not differ significantly between training and {side} rows."
    if profile.schema.task == "regression":
        faults = []
        if pair.moved >= min_moved and pair.is_significant(profile, alpha):
            message = pair.describe(target, side)
            faults.append(Fault(message, [target], pair.moved, min_moved, test_rows=pair.surplus_rows()))
        return Outcome(_judged(profile, faults), summary, pair.moved, min_moved)

    train, test = pair.train, pair.test
    old_counts, new_counts = train.levels.align(test.levels, fill_value=0)
    changes = (new_counts / test.present - old_counts / train.present).abs()
    # Of two classes, each mirrors the other, and the rarer tells more.
    classes = [old_counts.idxmin()] if len(changes) == 2 else changes.sort_values(ascending=False).index
    faults = []
    for name in classes:
        old, new = Rate(old_counts[name], train.present), Rate(new_counts[name], test.present)

        def flags(name: str = name) -> tuple[np.ndarray, np.ndarray]:
            return train.holds([name]), np.where(test.is_missing, np.nan, test.holds([name]))

        if rate_changed(profile, old, new, flags, min_change, alpha / len(classes)):
            message = f"{target} is {name!r} in {new} of {side} rows and {old} of training rows."
            rows = np.flatnonzero(test.holds([name]))
            faults.append(
                Fault(
                    message,
                    [target],
                    changes[name],
                    least_change(old.share, new.share, min_change),
                    test_rows=rows,
                )
            )
    return Outcome(_judged(profile, faults), summary, changes.max(), min_change)


def _judged(profile: Profile, faults: list[Fault]) -> list[Fault]:
    return against_history(profile, as_drift(profile, faults), [profile.schema.target], VALUES)
