"""A column as text: its distinct spellings, so that each is parsed once however often it occurs."""

import datetime
import decimal
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]
Fields = dict[str, pd.Series]

EXACT_INTEGERS = 2**53
"""Whole numbers above this do not all have a float of their own."""
SAMPLE_SIZE = 200
"""Enough values to tell whether parsing a whole column is worth the time."""

MARKERS = ("NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "#N/A", "\\N")
"""What programs write for a missing value. Among words, one of these may also be a real value."""
MISSING_WORDS = pa.array(
    sorted(
        {m.lower() for m in MARKERS}
        | {"", "none", "nil", "nat", "n.a.", "?", "-", "--", "\u2013", "\u2014", "."}
    )
)
"""What counts as missing, in any letter case, among numbers, booleans and dates."""
PLACEHOLDER = r"(?i)unknown|missing|not (available|applicable|known)|#[a-z/0]+[!?]"
"""What people and spreadsheets write where a value should be."""
DECIMAL = "\u2396"
"""Stands for the decimal point of a number that had a type before it was spelled out beside text. No
convention can take it for a thousands separator."""
TRUTHS = dict.fromkeys(("true", "t", "yes", "y"), 1.0) | dict.fromkeys(("false", "f", "no", "n"), 0.0)


@dataclass(frozen=True)
class Percent:
    """A number that a workbook shows as a percentage."""

    fraction: float

    def __str__(self) -> str:
        return f"{100 * self.fraction:.15g}%"


@dataclass(frozen=True, eq=False)
class Words:
    levels: pa.Array
    """The spellings, without outer spaces. Trimming may have made some of them equal."""
    codes: NDArray[Any]
    """For each row, its position in `levels`; -1 for an empty cell."""

    @classmethod
    def of(cls, column: pd.Series) -> Self:
        if isinstance(column.dtype, pd.CategoricalDtype):
            codes, levels = column.array.codes, column.array.categories
        else:
            codes, levels = column.array.factorize() if column.dtype == "str" else pd.factorize(column)
        if levels.dtype == "str" or levels.dtype.kind in "iu":
            texts = arrow(levels)
        else:
            texts = pa.array((spell(level, DECIMAL) for level in levels), pa.large_string())
        return cls(pc.utf8_trim_whitespace(texts), codes)

    @cached_property
    def counts(self) -> NDArray[np.intp]:
        return np.bincount(self.codes.astype(np.intp) + 1, minlength=len(self.levels) + 1)[1:]

    @cached_property
    def mean_missing(self) -> Mask:
        """The levels that mean a missing value if the column does not hold words."""
        return among(pc.ascii_lower(self.levels), MISSING_WORDS)

    def without(self, dropped: Mask) -> Words:
        """The cells at the `dropped` levels become empty."""
        if not dropped.any():
            return self
        positions = np.where(dropped, -1, np.cumsum(~dropped) - 1)
        return Words(self.levels.filter(~dropped), self.spread(positions, -1))

    def spread(self, by_level: NDArray[Any], empty: Any) -> NDArray[Any]:
        """One value a row, from one value a level."""
        return np.append(by_level, np.array(empty, by_level.dtype))[self.codes]

    def categorical(self) -> pd.Categorical:
        positions, categories = pd.factorize(pd.array(self.levels, dtype="str"), sort=True)
        codes = self.spread(positions.astype(np.min_scalar_type(-len(categories) - 1)), -1)
        return pd.Categorical.from_codes(codes, pd.Index(categories), validate=False)

    def strings(self) -> Any:
        return pd.array(self.levels, dtype="str").take(self.codes, allow_fill=True)


def plain(column: pd.Series, point: str = ".") -> pd.Series:
    """The column as numbers, booleans, instants, strings or a categorical of strings, with nothing lost.

    Numbers that have to become strings get the decimal `point`.
    """
    dtype = column.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        if dtype.categories.dtype == "str":
            return column
    elif isinstance(dtype, pd.SparseDtype):
        return plain(column.sparse.to_dense(), point)
    elif dtype.kind in "fiubM" or dtype == "str":
        return column
    elif isinstance(dtype, pd.StringDtype) or dtype.kind == "U":
        return column.astype("str")
    cells = column if dtype == np.dtype(object) else column.astype(object)
    held = pd.api.types.infer_dtype(cells)
    if held in ("floating", "integer", "mixed-integer-float") and cells.dropna().abs().max() < EXACT_INTEGERS:
        return pd.Series(cells.to_numpy("float64", na_value=np.nan), column.index)
    with suppress(UnicodeEncodeError):
        if held == "string":
            return cells.astype("str")
    return cells.map(partial(spell, point=point), na_action="ignore").astype("str")


def spell(value: object, point: str = ".") -> str:
    """A value as a person would type it: `1` and never `1.0`."""
    if isinstance(value, float | np.floating) and float(value).is_integer() and abs(float(value)) < 1e18:
        return str(int(value))
    if isinstance(value, float | np.floating | decimal.Decimal):
        return str(value).replace(".", point)
    if isinstance(value, Percent):
        text = str(value).replace(".", point)
        return text if point == "." or point in text else text.replace("%", f"{point}0%")
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, datetime.timedelta):
        return str(pd.Timedelta(value))
    encoded = value if isinstance(value, bytes) else str(value).encode(errors="backslashreplace")
    return encoded.decode(errors="backslashreplace")  # Truncated JSON may hold a lone surrogate.


def with_points(texts: pa.Array) -> pa.Array:
    """As the user would see them."""
    return pc.replace_substring(texts, DECIMAL, ".")


def arrow(strings: Any) -> pa.Array:
    array = pa.array(getattr(strings, "array", strings))
    return (array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array).cast(pa.large_string())


def sample(values: Any, size: int = SAMPLE_SIZE) -> Any:
    """Some `size` of `values`, evenly spaced."""
    step = len(values) // size
    return values if step < 2 else values.take(np.arange(size) * len(values) // size)


def whole(numbers: Floats) -> bool:
    return bool((numbers == np.floor(numbers)).all())


def matching(texts: pa.Array, pattern: str) -> Mask:
    """Which of `texts` match `pattern` from end to end."""
    return pc.match_substring_regex(texts, f"^(?:{pattern})$").to_numpy(zero_copy_only=False)


def extracted(texts: pa.Array, pattern: str) -> Fields:
    """What each named group of `pattern` matches; NaN for a text that does not match."""
    found = pc.extract_regex(texts, pattern)
    return {group.name: pd.Series(pc.struct_field(found, group.name), dtype="str") for group in found.type}


def among(texts: pa.Array, choices: Any) -> Mask:
    choices = choices if isinstance(choices, pa.Array) else pa.array(list(choices), pa.string())
    return pc.is_in(texts, choices).to_numpy(zero_copy_only=False)


def truths(texts: pa.Array) -> Floats:
    """1 or 0 for each text that spells a boolean, and NaN for the rest."""
    positions = pc.index_in(pc.ascii_lower(texts), pa.array(list(TRUTHS))).fill_null(-1)
    return np.array([*TRUTHS.values(), np.nan])[positions.to_numpy()]
