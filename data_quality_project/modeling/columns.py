"""Working on many columns at once."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Matrix = NDArray[np.floating]

LARGEST = 1e100
"""Larger numbers count as this one, so that their squares can still be summed."""


def of_kind(X: pd.DataFrame, dtype_kinds: str) -> list[str]:
    """The names of the columns of a NumPy kind: `M` for dates, `O` for categories and text."""
    return [
        name for name, dtype in zip(X.columns.tolist(), X.dtypes, strict=True) if dtype.kind in dtype_kinds
    ]


def numeric(X: pd.DataFrame) -> list[str]:
    """The names of the columns of numbers and booleans."""
    return of_kind(X, "fiub")


def matrix(X: pd.DataFrame, names: list[str]) -> Matrix:
    """A private copy of some numeric columns."""
    return X[names].to_numpy(np.float64).clip(-LARGEST, LARGEST)


def with_matrix(X: pd.DataFrame, names: list[str], values: Matrix) -> pd.DataFrame:
    """`X` with the columns `names` replaced or added."""
    block = pd.DataFrame(values, index=X.index, columns=names, copy=False)
    order = list(dict.fromkeys([*X.columns.tolist(), *names]))
    return pd.concat([X.drop(columns=names, errors="ignore"), block], axis=1)[order]


def quantiles(values: Matrix, shares: Sequence[float]) -> Matrix:
    """`np.nanquantile` down the columns, in one sort and with no loop over them. NaN for a blank column."""
    return sorted_quantiles(np.sort(values, axis=0), shares)


def sorted_quantiles(ordered: Matrix, shares: Sequence[float]) -> Matrix:
    """`quantiles` of columns that are sorted already."""
    places = np.outer(shares, np.maximum((~np.isnan(ordered)).sum(axis=0) - 1, 0))
    below = np.take_along_axis(ordered, np.floor(places).astype(np.intp), axis=0)
    above = np.take_along_axis(ordered, np.ceil(places).astype(np.intp), axis=0)
    return below + (above - below) * (places % 1)


def are_flags(values: Matrix) -> NDArray[np.bool_]:
    """Which columns hold nothing but 0 and 1."""
    return np.asarray(((values == 0) | (values == 1)).all(axis=0))


def picked(names: Sequence[str], wanted: Iterable[bool]) -> list[str]:
    return [name for name, keep in zip(names, wanted, strict=True) if keep]


def unused(names: Iterable[str], taken: Collection[str]) -> list[str]:
    """`names`, each with `'` added until it differs from `taken` and from the ones before it."""
    seen, made = set(taken), []
    for name in names:
        while name in seen:
            name += "'"
        seen.add(name)
        made.append(name)
    return made


def days(dates: pd.Series) -> Matrix:
    """Dates as days since 1970, NaN where missing."""
    return (dates.to_numpy() - np.datetime64(0, "us")) / np.timedelta64(1, "D")
