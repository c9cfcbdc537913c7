from collections.abc import Iterator

import pandas as pd

from ..config.treatments import Impute
from ..modeling.fitted import Fitted
from ..modeling.quiet import quietly
from ..modeling.step import SUMMARY_ROWS
from .check import Fault, NotApplicable, Outcome, check
from .finding import Status
from .stats.distortion import drop_shifts, fill_costs

STANDARD_ERRORS = 4
"""A smaller change can be sampling noise, since every column is tested."""


@check(
    "fitted",
    measure="share of variance lost, change of correlation, or shift in standard deviations",
    remedy="With missing indicators the model can still tell a fill from a value, but do not read spreads or "
    "correlations off the filled column. `impute: stochastic` or `multiple` keeps both and drops no rows; "
    "`extras: [imputation_comparison]` scores every method on this table.",
)
def imputation_distortion(
    fitted: Fitted, *, variance_lost: float = 0.35, correlation_change: float = 0.1, shift: float = 0.2
) -> Outcome:
    """Guards against a treatment of missing values that changes what the table says. A constant fill
    shrinks a column's variance and weakens its correlations. Dropping incomplete rows can leave a sample
    unlike the rows to be predicted.

    It compares each numeric column's variance and strongest correlation before and after the fill, on up
    to 50,000 training rows. If rows were dropped, it measures how far the mean of each number and of the
    target moved. A correlation or mean must move by four standard errors. Stochastic and multiple fills are
    reported but not judged, and a fill beside a missing-value indicator is only a note.
    """
    if fitted.split.study.pipeline is not None:
        raise NotApplicable("The pipeline treats missing values itself.")
    before = fitted.rows_before("imputer")
    if not before.X.isna().to_numpy().any():
        raise NotApplicable("No feature has missing values among the training rows.")
    after = fitted.rows_after("imputer")
    with quietly(before.X.size):
        costs, dropped = fill_costs(before, after), len(before) - int((after.draw == 0).sum())
        shifts = drop_shifts(before, after) if dropped else pd.DataFrame()
    faults = list(_fill_faults(costs, fitted.split.study.impute, variance_lost, correlation_change))
    for row in shifts.to_dict("records"):
        if abs(row["shift"]) > max(shift, STANDARD_ERRORS * row["standard error"]):
            message = (
                f"Dropping {dropped:,} of {len(before):,} training rows as incomplete moved the mean of "
                f"{row['column']} by {row['shift']:+.2f} standard deviations."
            )
            faults.append(
                Fault(
                    message, [row["column"]], abs(row["shift"]), shift, fix={"impute": {"method": "median"}}
                )
            )
    worst = float((1 - costs["variance after"] / costs["variance before"]).max()) if len(costs) else 0.0
    return Outcome(
        faults,
        f"No fill cost more than {max(worst, 0):.0%} of a column's variance; {dropped:,} rows were dropped.",
        observed=worst,
        limit=variance_lost,
        details={
            "fills": costs.head(SUMMARY_ROWS).to_dict("records"),
            "rows dropped": dropped,
            "shifts": shifts.head(SUMMARY_ROWS).to_dict("records"),
        },
    )


def _fill_faults(
    costs: pd.DataFrame, impute: Impute, most_lost: float, most_change: float
) -> Iterator[Fault]:
    for row in costs.to_dict("records"):
        name, was, now = row["column"], row["correlation before"], row["correlation after"]
        if impute.method_for(name) in ("stochastic", "multiple"):
            continue
        lost, change = 1 - row["variance after"] / row["variance before"], abs(now - was)
        moved = change > max(most_change, STANDARD_ERRORS * (1 - was**2) / row["observed rows"] ** 0.5)
        if lost > most_lost or moved:
            message = f"Filling {row['share missing']:.0%} of {name} cost {lost:.0%} of its variance"
            if moved:
                message += f" and took its correlation with {row['partner']} from {was:.2f} to {now:.2f}"
            observed, limit = (lost, most_lost) if lost > most_lost else (change, most_change)
            status: Status = "note" if impute.indicators else "warn"
            fix = {"impute": {"columns": {name: "stochastic"}}}
            yield Fault(f"{message}.", [name], observed, limit, status, fix=fix)
