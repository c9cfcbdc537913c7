"""Leaks through two or three columns, none of which gives the target away alone."""

from collections.abc import Collection, Iterator

import numpy as np

from .formulas import promising_formulas
from .sample import Leak, Limits, Sample, is_peer
from .target import Target

WEAK_PART = 0.2
"""Parts that explain no more than this each, and much together, cancel as honest predictors seldom do."""
GOOD_PART = 0.55
"""Measurements this good may separate classes cleanly, as wing and tail do species, so they only warn."""


def joint_leaks(sample: Sample, limits: Limits, known: Collection[str]) -> Iterator[Leak]:
    """Formulas over the numbers and dates that are not `known` leaks. No column is named twice."""
    names = [n for n in sample.columns if n not in known and sample.kind(n) in ("number", "date", "boolean")]
    if len(names) < 2:
        return
    table, named = np.array([sample.values[name] for name in names]).T, set[int]()
    outcomes = {sample.name: sample.target}
    if sample.target.distinct > 2:
        for event, held in sample.target.events.items():
            outcomes[f"whether {sample.name} {event}"] = Target(
                held * 1.0, ["no", "yes"], sample.target.units
            )
    for formula in promising_formulas(table, sample.target):
        if named.intersection(formula.columns):
            continue
        values, tries = formula.of(table), len(names) ** (len(formula.columns) - 1)
        for what, outcome in outcomes.items():
            if (score := sample.where_present(values, outcome, tries)) < limits.strong:
                continue
            parts = np.where(np.isnan(values), np.nan, table[:, formula.columns].T)
            alone = max(sample.where_present(part, outcome) for part in parts)
            whole, exact = outcome is sample.target, score >= limits.near_exact
            if is_peer(alone, score) or (alone > WEAK_PART and not (whole and exact)):
                continue
            how = f"{formula.written(names)} explains {score:.1%} of {what}; its best part, {alone:.0%}"
            fails = whole and exact and not (outcome.classes and alone >= GOOD_PART)
            yield Leak([names[c] for c in formula.columns], f"Together, {how}", score, limits.strong, fails)
            named.update(formula.columns)
            break
