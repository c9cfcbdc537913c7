"""Gaps, wrong values and shifts in the table's own columns."""

import numpy as np
import pandas as pd

from .case import Case, Forms, Planted

GAPS, SHIFT = ("missingness_shift",), ("distribution_shift",)
WRONG = ("disguised_missing", "outliers")


def gaps(case: Case) -> Forms:
    x, test = case.measure(), case.test
    yield case.changed("gaps triple", GAPS, x.mask(case.some(np.where(test, 0.15, 0.05))))
    yield case.changed("gaps halve", GAPS, x.mask(case.some(np.where(test, 0.2, 0.4))))
    causes = {"the target": case.yes}
    if case.categories:
        kind = case.category()
        causes["a category"] = (kind == kind.mode()[0]).to_numpy()
        yield case.changed("gaps in a category", GAPS, kind.mask(test & case.some(0.1)))
    for name, cause in causes.items():
        rate = min(0.15, 0.8 * cause.mean())
        for side, rows in (("test", test), ("train", ~test)):
            lost = case.some(np.where(rows, cause * rate / cause.mean(), rate))
            yield case.changed(f"gaps follow {name} in {side}", GAPS, x.mask(lost))


def wrong_values(case: Case) -> Forms:
    for code, share in ((9999, 0.02), (-1, 0.04), (0, 0.08), (999, 0.01)):
        x = case.measure()
        if not x.min() <= code <= x.max():
            yield case.changed(f"{code} for a gap", WRONG, x.mask(case.some(share), code))
    x = case.measure()
    yield case.changed("zeros in test", WRONG + SHIFT, x.mask(case.test & case.some(0.12), 0))
    for factor, share in ((1000, 0.08), (100, 0.01), (0.001, 0.02), (-1, 0.01)):
        x = case.measure()
        if factor > 1 or x.min() > 0:
            yield case.changed(f"{share:.0%} times {factor}", WRONG, x.mask(case.some(share), x * factor))


def shifts(case: Case) -> Forms:
    rng, test = case.rng, case.test
    for form, change in {
        "moved": lambda x: x - 0.5 * (x.quantile(0.75) - x.quantile(0.25)),
        "wider": lambda x: x.median() + 1.7 * (x - x.median()),
        "narrower": lambda x: x.median() + 0.5 * (x - x.median()),
        "capped": lambda x: x.clip(upper=x.quantile(0.8)),
        "two humps": lambda x: x.mean() + x.std() * rng.normal(rng.choice([-0.95, 0.95], len(x)), 0.3),
        "a fifth moved far": lambda x: x + 3 * x.std() * case.some(0.2),
    }.items():
        x = case.measure()
        yield case.changed(form, SHIFT, x.mask(test, change(x)))
    ties = case.frame.drop(columns=case.target).corr("spearman", numeric_only=True).abs()
    strongest = ties.mask(np.eye(len(ties), dtype=bool)).max()[case.measures]
    if strongest.max() > 0.4:
        x = case.frame[strongest.idxmax()]
        yield Planted("misaligned", SHIFT, case.frame.assign(**{x.name: x.mask(test, rng.permutation(x))}))
    if case.categories:
        kind = case.category().astype(str)
        usual = kind.mode()[0]
        yield case.changed("one level grows", SHIFT, kind.mask(test & case.some(0.45), usual))
        renamed = kind.mask(test & (kind == usual), "new")
        yield case.changed("one level renamed", (*SHIFT, "unseen_categories"), renamed)
    odds = np.where(case.yes, 3.5, 1)[test]
    drawn = case.frame[test].sample(test.sum(), replace=True, weights=odds, random_state=rng)
    yield Planted("label shift", ("label_shift",), pd.concat([case.frame[~test], drawn], ignore_index=True))
