"""Columns that give the target away."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from .case import Case, Forms, Planted

Columns = Iterator[tuple[str, dict[str, object]]]


def leaks(case: Case) -> Forms:
    for kind in (_target_copies, _formulas, _partial):
        for form, columns in kind(case):
            yield Planted(form, ("target_leakage",), case.frame.assign(**columns), list(columns))


def _standard(case: Case) -> np.ndarray:
    return (case.number - case.number.min()) / case.number.std()


def _days(days: np.ndarray) -> pd.DatetimeIndex:
    return pd.Timestamp("2020") + pd.to_timedelta(np.round(days), "D")


def _target_copies(case: Case) -> Columns:
    rng, rows, z = case.rng, case.rows, _standard(case)
    rank = np.lexsort([rng.random(rows), z]).argsort()
    band = pd.qcut(z, 4, labels=False, duplicates="drop") if case.numeric else case.number.astype(int)
    yield "noisy and transformed", {"a": np.exp((z + rng.normal(0, 0.25, rows)) / 3)}
    yield "binned", {"a": np.array(list("QXBM"))[band]}
    yield "coded, with mistakes", {"a": np.where(case.some(0.05), rng.permutation(band), band) * 7 % 5}
    yield "coded in many levels", {"a": [f"c{n}" for n in rng.permutation(80)[band * 20 + rank % 20]]}
    yield "copy on half the rows", {"a": np.where(case.some(0.5), np.log1p(z), np.nan)}
    yield "copy among noise", {"a": np.where(case.some(0.6), z, rng.permutation(z))}
    yield "identifier in order", {"a": [f"T{7 * n}" for n in rank]}
    yield "number in order", {"a": 100_000 + rank}
    yield "identifier's prefix", {"a": [f"{'AR'[int(y)]}-{n:06}" for n, y in enumerate(case.yes)]}
    yield "date in order", {"a": _days(rank / rows * 700 + rng.normal(0, 10, rows))}


def _formulas(case: Case) -> Columns:
    rng, rows, z = case.rng, case.rows, _standard(case)
    base, other, real = rng.lognormal(3, 1, rows), rng.lognormal(1, 0.6, rows), case.measure()
    factor, opened = 1 + 0.3 * z + rng.uniform(0, 0.02, rows), rng.integers(900, size=rows)
    yield "ratio", {"a": base, "b": base * factor}
    yield "product", {"a": base, "b": factor / base}
    yield "product of three", {"a": base, "b": other, "c": (base * other * factor).round(2)}
    yield "weighted sum", {"a": base, "b": z - 2.5 * base}
    yield "sum with a real column", {"a": real + 0.1 * real.std() * z}
    yield "ratio to a real column", {"a": real * (1 + 0.05 * z)}
    yield "noisy difference", {"a": base, "b": base + z + rng.normal(0, 0.15, rows)}
    yield "difference with gaps", {"a": base, "b": np.where(case.some(0.3), np.nan, base + z)}
    yield "relative change", {"a": base, "b": 9 * other, "c": 9 * other + base * factor}
    yield "days between dates", {"a": _days(opened), "b": _days(opened + 10 * z)}


def _partial(case: Case) -> Columns:
    rng, rows = case.rng, case.rows
    some, base = case.yes & case.some(0.4), rng.lognormal(3, 1, rows)
    even = rng.uniform(0, 90, rows)
    notes = pd.Series([" ".join(f"w{n}" for n in rng.integers(200, size=7)) for _ in range(rows)])
    yield "amount on some rows", {"a": np.where(some, base.round(2), 0)}
    yield (
        "level on some rows",
        {"a": np.where(case.yes & case.some(0.25), "z", rng.choice([*"abcdef"], rows))},
    )
    yield "flag, with mistakes", {"a": case.some(np.where(case.yes, 0.6, 0.003))}
    yield "top range", {"a": np.where(some, rng.uniform(90, 100, rows), even)}
    yield "inner range", {"a": np.where(some, rng.uniform(40, 50, rows), even + 10 * (even > 40))}
    yield "date on some rows", {"a": _days(even).where(some)}
    yield "gap on some rows", {"a": np.where(some, np.nan, base)}
    yield "gap, with mistakes", {"a": np.where(case.some(np.where(case.yes, 0.95, 0.02)), base, np.nan)}
    yield "word on some rows", {"a": notes + np.where(some, " Refunded.", "")}
