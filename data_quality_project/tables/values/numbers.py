"""Numbers as people write them."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .two_ways import TwoWays
from .words import MARKERS, Floats, among, arrow, matching, sample

ZERO_PADDED = r"0\d+(\.\d+)?"
_CURRENCY = r"(?:US|[ACR])?\p{Sc}|USD|EUR|GBP|CHF|JPY|INR|CAD|AUD|kr\.?|zł"
_DURATION = r"-?\d+ days( \+?\d\d:\d\d:\d\d(\.\d+)?)?"
_TIDYING = (
    (r"[\x{a0}\x{202f}\x{2009}\x{2019}']", " "),
    (r"^[\x{2212}\x{2013}]", "-"),
    (rf"^([-+(]?) ?(?:{_CURRENCY}) ?| ?(?:{_CURRENCY}|%)(\)?)$", r"\1\2"),
    (r"^\((.*)\)$", r"-\1"),
)


def plain_numbers(column: pd.Series) -> tuple[Floats, set[str]] | None:
    """The fast path, for strings that a program wrote: their values, and the gap markers among them.

    None unless Arrow can read every cell, and reading it so can be neither wrong nor lossy.
    """
    texts, markers = arrow(column), set()
    if _cast(sample(texts), MARKERS) is None:  # Arrow is slow to fail on a whole column
        return None
    if (marked := among(texts, MARKERS)).any():
        markers = set(texts.filter(marked).unique().to_pylist())
    values = _cast(texts, tuple(markers))
    if values is None or pc.any(pc.and_(pc.greater_equal(texts, "00"), pc.less(texts, "0:"))).as_py():
        return None
    dotted = texts.filter(pc.match_substring(texts, "."))
    if len(dotted) and matching(sample(dotted), r"[-+]?[1-9]\d{0,2}\.\d{3}").all():
        return None
    return values, markers


def _cast(texts: pa.Array, markers: tuple[str, ...]) -> Floats | None:
    try:
        texts = pc.if_else(among(texts, markers), None, texts) if markers else texts
        return texts.cast(pa.float64()).to_numpy(zero_copy_only=False, writable=True)
    except pa.ArrowInvalid:
        return None


def read_numbers(texts: pa.Array, currency: str | None = None) -> TwoWays:
    """Allows thousands separators, currency and percent signs, and an accountant's brackets."""
    if len(texts) and matching(texts[:1], _DURATION)[0]:
        spans = pd.to_timedelta(
            pd.Series(texts, dtype="str").where(matching(texts, _DURATION)), errors="coerce"
        )
        seconds = spans.dt.total_seconds().to_numpy()
        return TwoWays(seconds, seconds)
    if not matching(texts, r"-?[\d.,]*").all():
        texts = _in_one_currency(texts, currency)
        for pattern, replacement in _TIDYING:
            texts = pc.replace_substring_regex(texts, pattern, replacement)
    return TwoWays(_read(texts, decimal=".", thousands=","), _read(texts, decimal=",", thousands="."))


def main_currency(texts: pa.Array) -> str:
    """The commonest currency sign; empty if there is none."""
    counts = pd.Series(_signs(texts), dtype="str").value_counts()
    return str(counts.index[0]) if len(counts) else ""


def _in_one_currency(texts: pa.Array, currency: str | None) -> pa.Array:
    """Amounts in a column's rarer currencies cannot be set beside the rest, and are unreadable."""
    others = pc.not_equal(_signs(texts), currency or main_currency(texts)).fill_null(False)
    return pc.if_else(others, "", texts)


def _signs(texts: pa.Array) -> pa.Array:
    return pc.struct_field(pc.extract_regex(texts, r"(?P<sign>\p{Sc})"), "sign")


def _read(texts: pa.Array, decimal: str, thousands: str) -> Floats:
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
