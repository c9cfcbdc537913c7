"""Measuring what the treatment of missing values did to the training rows."""

import numpy as np
import pandas as pd

from ...modeling.columns import Matrix, are_flags, matrix, numeric, picked
from ...modeling.rows import TrainingRows
from ...modeling.target import target_columns

SAMPLED_ROWS = 50_000
"""Enough to measure a variance or a correlation to two digits."""
MEASURED_COLUMNS = 200
"""Each costs a pass over the table, so only those with the most missing values are measured."""


def fill_costs(before: TrainingRows, after: TrainingRows) -> pd.DataFrame:
    """For each filled column: its variance, and its strongest correlation, before and after the fill."""
    after = after.each_draw()[0]
    sample = np.random.default_rng(0).permutation(len(after))[:SAMPLED_ROWS]
    names = [name for name in numeric(before.X) if name in after.X]
    given = matrix(before.X.iloc[np.searchsorted(before.origin, after.origin[sample])], names)
    filled, seen = matrix(after.X.iloc[sample], names), ~np.isnan(given)
    z = _standard(filled)
    varied = (np.nanstd(given, axis=0) > 0) & ~are_flags(np.nan_to_num(given))
    missing = (~seen).sum(axis=0) * varied
    table = []
    for n in np.argsort(-missing, kind="stable")[: min(MEASURED_COLUMNS, np.count_nonzero(missing))]:
        observed = _correlations(z, n, seen[:, n].astype(np.float64))
        partner = np.abs(observed).argmax()
        table.append(
            {
                "column": names[n],
                "observed rows": int(seen[:, n].sum()),
                "share missing": missing[n] / len(sample),
                "variance before": np.nanvar(given[:, n], ddof=1),
                "variance after": filled[:, n].var(ddof=1),
                "partner": names[partner] if partner != n else "",
                "correlation before": observed[partner],
                "correlation after": np.mean(z[:, n] * z[:, partner]) if partner != n else 0.0,
            }
        )
    return pd.DataFrame(table)


def drop_shifts(before: TrainingRows, after: TrainingRows) -> pd.DataFrame:
    """How far dropping rows moved the mean of each number and of the target, with its standard error.

    Both are in standard deviations of the column. The largest shift comes first.
    """
    names, y = numeric(before.X), target_columns(before.y)[0]
    z = _standard(np.column_stack([matrix(before.X, names), y]))
    kept = np.isin(before.origin, after.origin)
    seen, seen_kept = (~np.isnan(z)).sum(axis=0), (~np.isnan(z[kept])).sum(axis=0)
    measured = seen_kept > 0
    table = {
        "column": picked([*names, *[before.train.study.target] * y.shape[1]], measured),
        "shift": np.nanmean(z[kept][:, measured], axis=0),
        "standard error": np.sqrt(1 / seen_kept[measured] - 1 / seen[measured]),
    }
    return pd.DataFrame(table).sort_values("shift", key=abs, ascending=False).drop_duplicates("column")


def _standard(values: Matrix) -> Matrix:
    spread = np.nanstd(values, axis=0)
    return (values - np.nanmean(values, axis=0)) / np.where(spread > 0, spread, 1)


def _correlations(z: Matrix, column: int, counted: Matrix) -> Matrix:
    """Of one column with each of the others, over the `counted` rows."""
    weights = counted / counted.sum()
    means = weights @ z
    variances = np.einsum("i,ij,ij->j", weights, z, z) - means**2
    covariances = (weights * z[:, column]) @ z - means[column] * means
    correlations = np.where(variances > 1e-12, covariances / np.sqrt(variances * variances[column]), 0)
    correlations[column] = 0
    return np.nan_to_num(correlations)
