"""Leaks through two or three columns, none of which gives the target away alone."""

from collections.abc import Collection, Iterator

import numpy as np

from ....data.duplicates.matching import Floats
from ....modeling.extremes import Extremes
from .formulas import Formula, promising_formulas
from .sample import Leak, Limits, Sample, is_peer

WEAK_PART = 0.2
"""Parts that explain no more than this each, and much together, cancel as honest predictors seldom do."""
GOOD_PART = 0.55
"""Measurements this good may separate classes cleanly, as wing and tail do species, so they only warn."""


def joint_leaks(sample: Sample, limits: Limits, known: Collection[str]) -> list[Leak]:
    """Formulas over the numbers and dates that are not `known` leaks. No column is named twice."""
    names = [n for n in sample.columns if n not in known and sample.kind(n) in ("number", "date", "boolean")]
    if len(names) < 2:
        return []
    table = np.array([sample.values[name] for name in names]).T
    if extremes := Extremes.of(np.sort(table, axis=0)):  # One such cell would decide every correlation.
        table[extremes.ends(table) != 0] = np.nan
    found: list[Leak] = []
    for formula in promising_formulas(table, sample.target):
        rivals = [leak for leak in found if {names[c] for c in formula.columns} & set(leak.columns)]
        if any(rival.near_exact for rival in rivals):
            continue
        leak = next(_leaks_of(formula, table, names, sample, limits), None)
        if leak and (leak.near_exact or not rivals):
            found = [*(other for other in found if all(other is not rival for rival in rivals)), leak]
    return found


def _leaks_of(
    formula: Formula, table: Floats, names: list[str], sample: Sample, limits: Limits
) -> Iterator[Leak]:
    values, tries = formula.of(table), len(names) ** (len(formula.columns) - 1)
    for event, outcome in sample.target.readings.items():
        if (score := sample.where_present(values, outcome, tries)) < limits.strong:
            continue
        parts = np.where(np.isnan(values), np.nan, table[:, formula.columns].T)
        alone = max(sample.where_present(part, outcome) for part in parts)
        exact = score >= limits.near_exact and not event
        if not is_peer(alone, score) and (exact or alone <= WEAK_PART):
            how = (
                f"The formula {formula.written(names)} explains {score:.1%} of {sample.about(event)}, "
                f"though none of its columns explains more than {alone:.0%}"
            )
            fails = exact and not (outcome.classes and alone >= GOOD_PART)
            yield Leak([names[column] for column in formula.columns], how, score, limits.strong, fails)
