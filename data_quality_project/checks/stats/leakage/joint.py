"""Leaks through two or three columns, none of which gives the target away alone."""

from collections.abc import Collection

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

from ....data.duplicates.matching import Floats
from ....modeling.extremes import Extremes
from .formulas import Formula, promising_formulas
from .search import Leak, LeakSearch, Limits, is_nearly_as_good
from .target import Target

WEAK_COLUMN = 0.2
"""Columns that explain at most this each, and much together, cancel as honest predictors seldom do."""
EXACT = 0.998
"""A formula that explains less may be an honest law, and only warns."""
FEWEST_ROWS = 20
"""Some formula or other sets apart a class with fewer rows."""
RISES_WITH = 0.9
"""A formula of a number follows it this well in rank. One that merely numbers a grid's cells does not."""


def joint_leaks(search: LeakSearch, limits: Limits, known: Collection[str]) -> list[Leak]:
    """Formulas over the numbers and dates that are not `known` leaks. No column is named twice."""
    names = [n for n in search.columns if n not in known and search.kind(n) in ("number", "date", "boolean")]
    if len(names) < 2:
        return []
    table = np.array([search.values[name] for name in names]).T
    if extremes := Extremes.of(np.sort(table, axis=0)):  # One such cell would decide every correlation.
        table[extremes.ends(table) != 0] = np.nan
    # Least squares needs a number: the target itself, or else each class as 0 or 1.
    target, outcomes = search.target, list(search.target.outcomes.values())
    fitted = outcomes[1:] if target.classes and target.distinct > 2 else [target]
    formulas = [f for y in fitted for f in promising_formulas(table, y.values, is_number=not target.classes)]
    leaks = [leak for formula in formulas if (leak := _judged(formula, table, names, search, limits))]
    found: list[Leak] = []
    for leak in sorted(leaks, key=lambda leak: (not leak.fails, len(leak.columns), -leak.strength)):
        if all(set(leak.columns).isdisjoint(other.columns) for other in found):
            found.append(leak)
    return found


def _judged(
    formula: Formula, table: Floats, names: list[str], search: LeakSearch, limits: Limits
) -> Leak | None:
    values = formula.of(table)
    # Each further column is chosen among all, and its fitted weight can sort the rows in many ways.
    tries = (len(names) * len(values)) ** (len(formula.columns) - 1)
    for event, outcome in search.target.outcomes.items():
        if (score := search.score_where_present(values, outcome, tries)) < limits.strong:
            continue
        if not outcome.classes and spearmanr(values, outcome.values, nan_policy="omit")[0] ** 2 < RISES_WITH:
            continue
        if outcome.classes and np.sort(np.bincount(outcome.values.astype(int)))[-2] < FEWEST_ROWS:
            continue
        parts = np.where(np.isnan(values), np.nan, table[:, formula.columns].T)
        alone = max(search.score_where_present(part, outcome) for part in parts)
        exact, cancels = score >= limits.near_exact and not event, alone <= WEAK_COLUMN
        if not is_nearly_as_good(alone, score) and (exact or cancels):
            how = (
                f"The formula {formula.written(names)} explains {score:.1%} of {search.about(event)}, "
                f"though none of its columns explains more than {alone:.0%}"
            )
            # Good measurements may separate classes cleanly, as wing and tail do species, so they only warn.
            fails = exact and (_is_the_class(values, outcome) if outcome.classes else score >= EXACT)
            columns = [names[column] for column in formula.columns]
            return Leak(
                columns, how, score, limits.strong, fails, is_usual=bool(event) and search.is_easy(columns)
            )
    return None


def _is_the_class(values: Floats, target: Target) -> bool:
    """Whether the formula has no spread within a class, beyond rounding."""
    known = pd.Series(values).dropna()
    return bool(known.groupby(target.values[known.index]).transform("mean").var() >= EXACT * known.var())
