"""Rows, subjects and times that lie on both sides of the split."""

import numpy as np
import pandas as pd

from .case import Case, Forms, Planted, in_test

COPIED_SHARE, FEWEST_MEASURES, SUBJECTS = 0.01, 3, 500
"""Copies are planted only in tables with this many measures: in others they cannot be told from chance."""


def copies(case: Case) -> Forms:
    if len(case.measures) < FEWEST_MEASURES:
        return
    frame, rng = case.frame, case.rng
    rows = frame[: round(COPIED_SHARE * case.rows)]
    decimals = {n: int(np.ceil(np.log10(20 / frame[n].std()))) for n in case.measures}
    field = rng.choice(frame.columns.drop(case.target), len(rows))[:, None] == frame.columns.to_numpy()
    others = frame.sample(len(rows), random_state=rng, ignore_index=True)
    noisy = {n: rows[n] + rng.normal(0, 0.002 * frame[n].std(), len(rows)) for n in case.measures}
    for form, disguised in {
        "exact": rows,
        "rounded": rows.round(decimals),
        "blanked": rows.mask(field),
        "edited": rows.mask(field, others),
        "jittered": rows.assign(**noisy),
        "relabelled": rows.assign(**{case.target: others[case.target]}),
    }.items():
        table = pd.concat([frame, disguised], ignore_index=True)
        yield Planted(f"{form} copy, fresh id", ("duplicates_across_split",), table.assign(row=table.index))


def subjects(case: Case) -> Forms:
    rng, people, count = case.rng, case.frame[:SUBJECTS], min(SUBJECTS, case.rows)
    for form, visits, names in (
        ("two visits", 2, np.arange(count)),
        ("2 to 10 visits", rng.integers(2, 11, count), rng.choice(10**6, count, replace=False)),
        ("a few return", rng.choice([1, 1, 1, 3], count), [f"u{n}@x" for n in range(count)]),
    ):
        table = people.assign(ref=names).loc[people.index.repeat(visits)]
        table = table.sample(frac=1, random_state=rng, ignore_index=True)
        table[case.measures] = table[case.measures] * rng.lognormal(0, 0.15, table[case.measures].shape)
        yield Planted(f"subjects, {form}", ("group_overlap",), table, ["ref"])
    alike = np.argsort(case.number + rng.normal(0, 0.7 * case.number.std(), case.rows)).argsort() // 6
    table = case.frame.assign(ref=rng.permutation(case.rows)[alike])
    yield Planted("subjects, alike in outcome only", ("group_overlap",), table, ["ref"])


def times(case: Case) -> Forms:
    hours = np.arange(case.rows)
    for form, at in (
        ("three late training rows", np.where(hours < 3, case.rows - 5, hours)),
        ("two days of overlap", hours - 48 * in_test(case.frame)),
    ):
        table = case.frame.assign(at=pd.Timestamp("2020") + pd.to_timedelta(at, "h"))
        yield Planted(form, ("time_order",), table, time="at")
