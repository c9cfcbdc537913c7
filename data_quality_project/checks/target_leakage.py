from ..data.profile import Profile
from .check import Fault, Outcome, check
from .stats.leakage.joint import joint_leaks
from .stats.leakage.means import mean_leaks
from .stats.leakage.search import Leak, LeakSearch, Limits
from .stats.leakage.single import single_leaks

LISTED_COLUMNS = 10
"""The details list so many of the strongest columns, since people can spot a leak by its name."""
EXACT = 0.999
"""Such a column is the target itself, which a waiver of a strong predictor does not cover."""


@check(
    "table",
    measure="share of the target given away",
    remedy="If a column is not known when the prediction is made, list it under `unavailable`. "
    "If it is known and honestly this good, waive the check for that column.",
    without_codes=True,
    needs_target=True,
)
def target_leakage(
    profile: Profile,
    *,
    near_exact: float = 0.98,
    strong: float = 0.9,
    strong_for_classes: float = 0.75,
    gap_or_word: float = 0.5,
    identifier: float = 0.2,
    given_away: float = 0.08,
) -> Outcome:
    """A column that was filled in after the outcome gives a splendid score and a useless model.

    It sorts a sample of the training rows by each column, and by the best formulas of two or three columns.
    The score is the share of the target that a row's neighbour then explains. It fails at `near_exact`, and
    warns at `strong` (`strong_for_classes` for classes) unless two other columns do nearly as well and err
    in the same rows, as measurements of one thing do. A missing value or a word warns at `gap_or_word`.
    An identifier's order counts from `identifier`, and is only a note unless the split is given.

    It also finds the target cut into bins or copied into some rows, means of the target that were taken
    before the split, and levels or a sharp-edged range that hold a single outcome and `given_away` of its
    rows, or a quarter of that for a rare class. All evidence must be significant, allowing for how much was
    tried. In a time series, a column must explain clearly more than time itself does.
    """
    search = LeakSearch(profile.split.train)
    limits = Limits(
        near_exact,
        strong_for_classes if search.target.classes else strong,
        gap_or_word,
        identifier,
        given_away,
    )
    means = {leak.columns[0]: leak for leak in mean_leaks(search, profile.split)}
    leaks = [
        *means.values(),
        *(leak for leak in single_leaks(search, limits) if leak.columns[0] not in means),
    ]
    leaks += joint_leaks(search, limits, [leak.columns[0] for leak in leaks if leak.fails])

    def is_handled(leak: Leak) -> bool:
        """No model sees an identifier, and our own split does not follow its order."""
        return leak.is_usual or (
            profile.split.method != "given" and search.kind(leak.columns[0]) == "identifier"
        )

    sampled = f", in a sample of {len(search.rows):,} training rows" if search.is_sample else ""
    faults = [
        Fault(
            f"{leak.how}{sampled}.",
            leak.columns,
            leak.strength,
            leak.limit,
            "fail" if leak.fails else "note" if is_handled(leak) else "warn",
            train_rows=search.rows[leak.rows] if len(leak.rows) else search.rows,
            kind="exact" if leak.strength >= EXACT else "",
            fix={"unavailable": leak.columns},
        )
        for leak in sorted(leaks, key=lambda leak: -leak.strength)
    ]
    best = sorted(search.scores.items(), key=lambda entry: -entry[1])[:LISTED_COLUMNS]
    details = {
        "rows_examined": len(search.rows),
        "strongest": [
            {"column": name, "explains": round(float(score), 3)} for name, score in best if score > 0
        ],
    }
    summary = f"No column, missing value, word or formula gives the target away{sampled}."
    return Outcome(faults, summary, best[0][1] if best else None, near_exact, details)
