"""What stands beside a number: a currency, a percent sign, a unit of measure, or the colons of a clock."""

import re
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .words import DECIMAL, Floats, extracted, matching

PERCENT = "%"
WORKBOOK_PERCENT = "<percent cells>"
"""A workbook holds 12% as 0.12, and so does whatever is exported from it. Such a bare number counts as 12."""
FRACTION = "<fractions>"
"""Among bare numbers between -1 and 1, 12% counts as 0.12."""
BITS = "<bits>"
"""Among zeros and ones, `yes` counts as 1."""
DURATION = "<h:mm>"
SHORT_DURATION = "<m:ss>"
"""Both are read as seconds. They differ in what they make of `12:34`."""
DURATIONS = (DURATION, SHORT_DURATION)

CURRENCY = r"(?:US|[ACR])?\p{Sc}|USD|EUR|GBP|CHF|JPY|INR|CAD|AUD|(?:kr|Rs)\.?|zł"
NUMBER_START = rf"(?s)[^A-Za-z\d]*(?:{CURRENCY})?[^A-Za-z\d]*\d.*"
"""A quick way to rule out codes such as `L12`. The patterns below are slow to compile."""
SPAN = r"-?\d+(\.\d+)? days?(,? \+?\d\d?:\d\d:\d\d(\.\d+)?)?|(\d+(h|m|min|s) ?){2,3}"
_PART_OF_SPAN = r"\d+(h|m|min|s)"
CLOCK = (
    r"(?P<sign>-?)(?P<a>\d{1,4}):(?P<b>[0-5]\d)(?::(?P<c>[0-5]\d))?(?P<part>[.,]\d+)? ?(?P<half>[AaPp][Mm])?"
)
_SIGNS = {"USD": "$", "US$": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹", "CAD": "C$", "AUD": "A$"}
_SPACE = r"[ \x{a0}\x{202f}\x{2009}]"
_WORD = r"[\p{L}°/][\p{L}°/²³]{0,11}(?: \p{L}{1,3})?[23]?"
_AFFIX = (
    rf"^[-+(\x{{2212}}]? ?(?P<before>{CURRENCY})?{_SPACE}?[-+(]?[\d.,{DECIMAL}'\x{{2019}}\p{{Zs}}]*\d"
    rf"(?:[eE][-+]?\d+)?{_SPACE}?(?P<after>{CURRENCY}|%|{_WORD})?\.?\)?$"
)
_MULTIPLIER = r"(?i)[kmb]|bn|mn"
_ORDINAL = r"st|nd|rd|th"


def units_of(texts: pa.Array) -> pd.Series:
    """The unit of each text that is a number, in one spelling; empty if it is bare, and NaN if no number."""
    affixes = extracted(texts, _AFFIX)
    written = affixes["before"] + affixes["after"]
    units = written.map({unit: _spelling(unit) for unit in written.dropna().unique()}).astype("str")
    return units.mask(matching(texts, SPAN) | matching(texts, CLOCK), DURATION)


def main_unit(texts: pa.Array, counts: NDArray[Any]) -> str:
    """The unit of most rows or, where most are bare, the commonest currency."""
    if matching(texts, rf"-?[\d.,{DECIMAL}]*").all():
        return ""
    units = units_of(texts)
    rows = pd.Series(counts).groupby(units).sum().sort_values(ascending=False, kind="stable")
    marked = rows.drop("", errors="ignore")
    if marked.empty:
        return ""
    unit = str(marked.index[0])
    if is_currency(unit):
        return unit
    most = marked.iloc[0] > rows.sum() / 2
    if unit == PERCENT and matching(texts, f".*{DECIMAL}.*%").any():
        return WORKBOOK_PERCENT if most else FRACTION  # Formatted or not, its cells are on one scale.
    if not most or re.fullmatch(_ORDINAL, unit) or ("" in rows and re.fullmatch(_MULTIPLIER, unit)):
        return ""  # `5k` beside `800` is no unit.
    return SHORT_DURATION if unit == DURATION and _count_minutes(texts) else unit


def bare_unit(numbers: Floats) -> str:
    """What numbers without a unit are, if nearly all lie between -1 and 1."""
    sizes = np.abs(numbers)
    if np.count_nonzero(sizes <= 1) <= 10 * np.count_nonzero(sizes > 1):
        return ""
    return FRACTION if ((sizes > 0) & (sizes < 1)).any() else BITS


def is_currency(unit: str) -> bool:
    return bool(matching(pa.array([unit]), CURRENCY)[0])


def trimmed(texts: pa.Array, unit: str | None) -> pa.Array:
    """The fast path: without the `unit` wherever it is spelled just so, beside a plain number."""
    if not unit or not re.fullmatch(r"[^\d\s<.]+", unit):
        return texts
    number, literal = r"\d([\d.,]*\d)?", rf"\Q{unit}\E"
    pattern = f"{number} ?{literal}|{literal}{number}" if is_currency(unit) else f"{number} ?{literal}"
    return pc.if_else(matching(texts, pattern), pc.utf8_trim(texts, f"{unit} "), texts)


def without_unit(texts: pa.Array, units: pd.Series, unit: str | None) -> pa.Array:
    """The texts that may stand in a column of this `unit`, without theirs. The others become empty."""
    accepted = {"", PERCENT if unit == WORKBOOK_PERCENT else unit}
    if unit in (None, "", FRACTION, BITS):
        accepted |= {PERCENT, *filter(is_currency, units.dropna().unique())}
    bare = pc.replace_substring_regex(texts, rf"^([-+(\x{{2212}}]?) ?(?:{CURRENCY}){_SPACE}?", r"\1")
    bare = pc.replace_substring_regex(bare, rf"(\d){_SPACE}?(?:{CURRENCY}|%|{_WORD})\.?(\)?)$", r"\1\2")
    kept = pc.if_else((units.fillna("") == "").to_numpy(), texts, bare)
    return pc.if_else((units.isna() | units.isin(accepted)).to_numpy(), kept, "")


def seconds(texts: pa.Array, unit: str | None) -> Floats:
    """Of `3 days 01:00:00` and `1h 4m` and, in a column of durations, of `00:12:34` and `1:05 pm`."""
    spans = pd.Series(texts, dtype="str").where(matching(texts, f"{SPAN}|{_PART_OF_SPAN}"))
    in_days = pd.to_timedelta(spans, errors="coerce").dt.total_seconds().to_numpy()
    if unit is None:
        return in_days
    clock = extracted(texts, f"^{CLOCK}$")
    first, second, third, part = (
        pd.to_numeric(clock[name].str.replace(",", "."), errors="coerce") for name in ("a", "b", "c", "part")
    )
    half = clock["half"].str.lower()
    first = first.where(half == "", first % 12 + 12 * (half == "pm"))
    in_minutes = third.isna() & (half == "") & (part.notna() | (unit == SHORT_DURATION))
    total = (60 * first + second) * np.where(in_minutes, 1, 60) + third.fillna(0) + part.fillna(0)
    return total.where(clock["sign"] != "-", -total).fillna(pd.Series(in_days)).to_numpy("float64")


def _count_minutes(texts: pa.Array) -> bool:
    """Whether clocks of two fields are race times: they run past 24, or far past the hours of the rest."""
    clock = extracted(texts, f"^{CLOCK}$")
    if (clock["half"].str.len() > 0).any():
        return False
    first = pd.to_numeric(clock["a"])
    short, hours = first[clock["c"] == ""], first[clock["c"].str.len() == 2]
    return bool((short > 24).mean() > 0.1 or short.median() > 2 * hours.max() + 1)


def _spelling(unit: str) -> str:
    if unit in _SIGNS or is_currency(unit):
        return _SIGNS.get(unit, unit)
    if len(unit) != 2 or unit[0] not in "mM" or not unit[1].isupper():  # `MW` is not `mW`.
        unit = unit.casefold()
    return unit.removesuffix("s") if len(unit) > 2 and "/" not in unit else unit
