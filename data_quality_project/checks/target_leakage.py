from ..data.profile import Profile
from .check import Fault, Outcome, check
from .stats.leakage.joint import joint_leaks
from .stats.leakage.sample import Limits, Sample
from .stats.leakage.single import single_leaks

LISTED_COLUMNS = 10


@check(
    "table",
    measure="share of the target given away",
    remedy="If a column is not known when the prediction is made, list it under `unavailable`. "
    "If it is known and honestly this good, waive the check for that column.",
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
    """A column that was filled in after the outcome gives a splendid score and a model that is useless.

    It reads training rows only, a sample of at most 20,000 plus some of each rare class. Rows are sorted by
    each column, its gaps, its most telling words, and the best sums, differences, products and ratios of
    two or three columns; the score is the share of the target that a row's neighbour then explains.
    It fails at `near_exact`. It warns at `strong` (`strong_for_classes` for classes) unless other columns
    do nearly as well; at `gap_or_word` for a gap or a word; at `identifier` for the order of an identifier;
    when a column is the target cut into bins, which fails if the bins are fine enough to be `strong`;
    when it follows a numeric target exactly in part of the rows; and when levels or a sharp-edged range hold
    one outcome only and `given_away` of its rows (twice that for one end of a numeric target, three times
    for a majority class), unless another measurement tells those rows about as well as the target does.
    All evidence must be beyond chance, given the number of columns, words and formulas tried.
    """
    sample = Sample(profile.split.train)
    limits = Limits(
        near_exact,
        strong_for_classes if sample.target.classes else strong,
        gap_or_word,
        identifier,
        given_away,
    )
    leaks = single_leaks(sample, limits)
    leaks += joint_leaks(sample, limits, [leak.columns[0] for leak in leaks if leak.near_exact])
    sampled = f" in a sample of {len(sample.rows):,} training rows" if sample.partial else ""
    faults = [
        Fault(
            f"{leak.how}{sampled and ','}{sampled}.",
            leak.columns,
            leak.strength,
            leak.limit,
            "fail" if leak.near_exact else "warn",
            train_rows=sample.rows[leak.rows],
            fix={"unavailable": leak.columns},
        )
        for leak in sorted(leaks, key=lambda leak: -leak.strength)
    ]
    best = sorted(sample.scores.items(), key=lambda entry: -entry[1])[:LISTED_COLUMNS]
    details = {
        "rows_examined": len(sample.rows),
        "strongest": [
            {"column": name, "explains": round(float(score), 3)} for name, score in best if score > 0
        ],
    }
    summary = f"No column, gap, word or formula gives the target away{sampled}."
    return Outcome(faults, summary, best[0][1] if best else None, near_exact, details)
