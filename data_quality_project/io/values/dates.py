"""Dates and instants as people write them. Those with a zone are moved to UTC."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .notation import Notation
from .numbers import read_numbers
from .two_ways import TwoWays
from .words import Fields, Mask, arrow, extracted, matching

Instants = NDArray[np.datetime64]
NO_DATE = np.datetime64("NaT", "us")
SERIAL_EPOCH = pd.Timestamp("1899-12-30")
SERIAL_DAYS = (10_000, 80_000)
"""1927 to 2119."""

COMPACT = r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])"
_TIME = r"((T|,? +)\d\d?(:\d\d(:\d\d([.,]\d+)?)?)? ?([AaPp][Mm])? ?(Z|UTC|GMT|[-+]\d\d(:?\d\d)?)?)?"
_YEAR_FIRST = rf"(\d{{4}}[-/.]\d\d?[-/.]\d\d?|{COMPACT}){_TIME}|(19|20)\d\d[-/]\d\d|{COMPACT}T\d{{6}}Z?"
_YEAR_LAST = rf"(\d\d?[-/]\d\d?[-/](\d\d)?\d\d|\d\d?\.\d\d?\.\d{{4}}|\d\d\.\d\d\.\d\d){_TIME}"
_DOTTED = r"\d\d?\.\d\d?\..*"
_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_MONTH = "(?P<month>" + "|".join(f"{name[:3]}(?:{name[3:]})?" for name in _MONTHS) + r"|sept)\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>(?:\d\d)?\d\d)"
_NAMED_MONTHS = [
    rf"(?i)^(?:[a-z]{{3,9}},? )??{date}(?P<time>{_TIME.replace('(', '(?:')})$"
    for date in (
        rf"{_DAY}[-/ ]?{_MONTH}[-/, ]*{_YEAR}",
        rf"{_MONTH}[-/ ]{_DAY}[-/, ]+{_YEAR}",
        rf"(?P<day>){_MONTH}[-/, ]+(?P<year>\d{{4}})",
    )
]
_NUMBERED_MONTH = r"^(?P<a>\d+).(?P<b>\d+).(?P<year>\d+)(?P<time>.*)$"
_YEAR_FIRST_FORMATS = (
    "ISO8601",
    *(
        f"%Y-%m-%d {time} %p{zone}"
        for zone in ("", "%z")
        for time in ("%I:%M:%S", "%I:%M", "%I:%M:%S.%f", "%I")
    ),
)
_TIDYING = (
    (r"^(\d{4})[/.](\d+)[/.]", r"\1-\2-"),
    (r" ?(UTC|GMT)$", "Z"),
    (r"(:\d\d)[.,](\d{1,6})\d*", r"\1.\2"),
    (r",? +", " "),
    (r"(\d)([AaPp][Mm])", r"\1 \2"),
    (r"([Mm]) ([-+Z])", r"\1\2"),
)
EARLIEST_TYPICAL_YEAR = 1945
"""A column's median two-digit year is placed in the century from here: births of `55` are past, and
maturities of `35` are to come."""


def read_dates(texts: pa.Array, notation: Notation) -> TwoWays:
    for zone in (None, "UTC"):
        with suppress(pa.ArrowInvalid):  # the fast path, tried on a few first since Arrow is slow to fail
            texts[:20].cast(pa.timestamp("us", zone))
            values = texts.cast(pa.timestamp("us", zone)).to_numpy(zero_copy_only=False)
            return TwoWays(values, values)
    month_first = np.full(len(texts), NO_DATE)
    if (found := matching(texts, _YEAR_FIRST)).any():
        month_first[found] = _year_first(texts.filter(found))
    for found, fields in _named_months(texts):
        month = fields["month"].str[:3].str.lower().map({m[:3]: str(n) for n, m in enumerate(_MONTHS, 1)})
        month_first[found] = _joined(fields, month, fields["day"].replace("", "1"), notation)
    day_first = month_first.copy()
    if (found := matching(texts, _YEAR_LAST)).any():
        fields = extracted(texts.filter(found), _NUMBERED_MONTH)
        month_first[found] = _joined(fields, fields["a"], fields["b"], notation)
        day_first[found] = _joined(fields, fields["b"], fields["a"], notation)
        if not notation.dotted:
            month_first = np.where(matching(texts, _DOTTED) & ~np.isnat(day_first), day_first, month_first)
    return TwoWays(month_first, day_first)


def date_notation(texts: pa.Array) -> Notation:
    """Whether the dates have dots, and the century that keeps their two-digit years together."""
    numbered = texts.filter(matching(texts, _YEAR_LAST))
    written = [extracted(numbered, _NUMBERED_MONTH), *(fields for _, fields in _named_months(texts))]
    years = pd.concat([fields["year"] for fields in written])
    dotted = bool(2 * matching(numbered, _DOTTED).sum() > len(numbered))
    short = years[years.str.len() == 2].astype(int).to_numpy()
    if not len(short):
        return Notation(dotted=dotted)
    held = np.unique(short)
    spaces = np.diff(held, append=held[0] + 100)
    start = held[spaces.argmax()] + (spaces.max() + 1) // 2
    typical = start + int(np.median((short - start) % 100))
    century = EARLIEST_TYPICAL_YEAR + (typical - EARLIEST_TYPICAL_YEAR) % 100 - typical
    return Notation(dotted=dotted, first_year=int(start + century))


def may_lead_with_the_year(texts: pa.Array) -> bool:
    """Whether texts such as `23-01-15` vary in their last field as days do, and less in their first."""
    short = texts.filter(matching(texts, rf"\d\d[-/.](0[1-9]|1[0-2])[-/.](0[1-9]|[12]\d|3[01]){_TIME}"))
    if len(short) < 0.9 * len(texts):
        return False
    fields = extracted(short, _NUMBERED_MONTH)
    return fields["year"].nunique() > max(fields["a"].nunique(), len(_MONTHS))


def read_serial_dates(texts: pa.Array) -> Instants:
    """A spreadsheet's count of days, which only the column's kind can tell from a number."""
    days = pd.Series(read_numbers(texts, "").either())
    spans = pd.to_timedelta(days.where(days.between(*SERIAL_DAYS)), unit="D").dt.round("s")
    return instants(SERIAL_EPOCH + spans)


def instants(column: pd.Series) -> Instants:
    """A column of any datetime type as microseconds without a zone."""
    if isinstance(column.dtype, pd.ArrowDtype):
        column = pa.array(column).to_pandas(date_as_object=False)
    return (column.dt.tz_convert(None) if column.dt.tz else column).dt.as_unit("us").to_numpy()


def _named_months(texts: pa.Array) -> Iterator[tuple[Mask, Fields]]:
    if matching(texts, r".*[A-Za-z]{3}.*").any():
        for pattern in _NAMED_MONTHS:
            if (found := pc.match_substring_regex(texts, pattern).to_numpy(zero_copy_only=False)).any():
                yield found, extracted(texts.filter(found), pattern)


def _joined(fields: Fields, month: pd.Series, day: pd.Series, notation: Notation) -> Instants:
    first = notation.first_year
    in_full = {f"{year % 100:02}": str(year) for year in range(first, first + 100)}
    year = fields["year"].map(in_full).astype("str").fillna(fields["year"])
    return _year_first(arrow(year + "-" + month + "-" + day + fields["time"]))


def _year_first(texts: pa.Array) -> Instants:
    for pattern, replacement in _TIDYING:
        texts = pc.replace_substring_regex(texts, pattern, replacement)
    strings, values = pd.Series(texts, dtype="str"), np.full(len(texts), NO_DATE)
    twelve_hours = matching(texts, r"(?i).*[ap]m.*")
    for form in _YEAR_FIRST_FORMATS:
        if (left := np.isnat(values) & (twelve_hours == ("%p" in form))).any():
            values[left] = instants(pd.to_datetime(strings[left], format=form, errors="coerce", utc=True))
    return values
