"""Numbers as people write them."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from . import units
from .two_ways import Evidence, TwoWays
from .words import DECIMAL, MARKERS, Floats, among, arrow, matching, sample

ZERO_PADDED = r"0\d+(\.\d+)?"
_TIDYING = (
    (r"[\x{a0}\x{202f}\x{2009}\x{2019}']", " "),
    (r"^[\x{2212}\x{2013}]", "-"),
    (r"^\((.*)\)$|^(\d.*\d|\d)-$", r"-\1\2"),
)


def plain_numbers(column: pd.Series) -> tuple[Floats, set[str]] | None:
    """The fast path, for strings that a program wrote: their values, and the `MARKERS` among them.

    None unless Arrow can read every cell and no leading zero is lost. The point is taken as the decimal mark.
    """
    texts, markers = arrow(column), set()
    if _cast(sample(texts), MARKERS) is None:  # Arrow is slow to fail on a whole column
        return None
    if (marked := among(texts, MARKERS)).any():
        markers = set(texts.filter(marked).unique().to_pylist())
    values = _cast(texts, tuple(markers))
    if values is None or pc.any(pc.and_(pc.greater_equal(texts, "00"), pc.less(texts, "0:"))).as_py():
        return None
    return values, markers


def _cast(texts: pa.Array, markers: tuple[str, ...]) -> Floats | None:
    try:
        texts = pc.if_else(among(texts, markers), None, texts) if markers else texts
        return texts.cast(pa.float64()).to_numpy(zero_copy_only=False, writable=True)
    except pa.ArrowInvalid:
        return None


def plain_evidence(column: pd.Series) -> Evidence:
    """What the strings of `plain_numbers` say about their decimal mark, judged by a sample."""
    texts = arrow(column)
    dotted = texts.filter(pc.match_substring(texts, "."))
    few = sample(dotted, 1000)
    values = few.cast(pa.float64()).to_numpy()
    grouped = np.where(matching(few, r"[-+]?[1-9]\d{0,2}\.\d{3}"), 1000 * values, np.nan)
    return Evidence(
        few, TwoWays(values, grouped), np.full(len(few), len(dotted) / max(len(few), 1)), len(texts)
    )


def read_numbers(texts: pa.Array, unit: str | None = None) -> TwoWays:
    """Allows thousands separators, an accountant's brackets, and the column's `unit`."""
    texts = units.trimmed(texts, unit)
    written, bare = pd.Series("", range(len(texts)), "str"), texts
    if not matching(texts, rf"-?[\d.,{DECIMAL}]*").all():
        written = units.units_of(texts)
        bare = units.without_unit(texts, written, unit)
        for pattern, replacement in _TIDYING:
            bare = pc.replace_substring_regex(bare, pattern, replacement)
    both = np.array([_read(bare, decimal=".", thousands=","), _read(bare, decimal=",", thousands=".")])
    if unit == units.FRACTION:
        both = np.where(written == units.PERCENT, shifted(both, -2), both)
    elif unit == units.WORKBOOK_PERCENT:
        both = np.where(written == units.PERCENT, both, shifted(both, 2))
    elif unit in units.DURATIONS:  # A bare number could count days, minutes or seconds, unless it is 0.
        both = np.where(both == 0, both, units.seconds(texts, unit))
    elif unit is None and (spans := (written == units.DURATION).to_numpy()).any():
        both[:, spans] = units.seconds(texts.filter(spans), unit)
    return TwoWays(*both)


def shifted(numbers: Floats, places: int) -> Floats:
    """With the decimal point moved, so that 0.07 gives 7 and not 7.000000000000001."""
    return np.strings.mod("%.15g", numbers * 10.0**places).astype(float)


def _read(texts: pa.Array, decimal: str, thousands: str) -> Floats:
    texts = pc.replace_substring(texts, DECIMAL, decimal)
    grouped = rf"[1-9]\d{{0,2}}([{thousands} ]\d{{3}})+|[1-9]\d?(,\d\d)+,\d{{3}}"
    grouped = grouped if thousands == "," else grouped.partition("|")[0]
    digits = rf"(\d+|{grouped})([{decimal}]\d*)?|[{decimal}]\d+"
    fits = matching(texts, rf"[-+]?(({digits})([eE][-+]?\d+)?|(?i:inf|infinity))")
    bare = texts.filter(fits)
    for old, new in ((thousands, ""), (" ", ""), (decimal, ".")):
        bare = pc.replace_substring(bare, old, new)
    values = np.full(len(texts), np.nan)
    values[fits] = bare.cast(pa.float64()).to_numpy()
    return values
