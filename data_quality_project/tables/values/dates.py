"""Dates and instants as people write them. Those with a zone are moved to UTC."""

import warnings
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pandas.tseries.api import guess_datetime_format

from .numbers import read_numbers
from .two_ways import TwoWays
from .words import matching

Instants = NDArray[np.datetime64]
NO_DATE = np.datetime64("NaT", "us")
SERIAL_EPOCH = pd.Timestamp("1899-12-30")
SERIAL_DAYS = (10_000, 80_000)
"""1927 to 2119."""

COMPACT = r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])"
_TIME = r"((T|,? +)\d\d?(:\d\d(:\d\d([.,]\d+)?)?)? ?([AaPp][Mm])? ?(Z|UTC|GMT|[-+]\d\d(:?\d\d)?)?)?"
_YEAR_FIRST = rf"(\d{{4}}[-/.]\d\d?[-/.]\d\d?|{COMPACT}){_TIME}|(19|20)\d\d[-/]\d\d|{COMPACT}T\d{{6}}Z?"
_YEAR_LAST = rf"(\d\d?[-/]\d\d?[-/](\d\d)?\d\d|\d\d?\.\d\d?\.\d{{4}}|\d\d\.\d\d\.\d\d){_TIME}"
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"\d\d?(st|nd|rd|th|\.)?"
_NAMED_MONTH = (
    rf"(?i)([a-z]{{3,9}},? )?"
    rf"(({_DAY}[-/ ]?{_MONTH}[-/, ]*|{_MONTH}[-/ ]{_DAY}[-/, ]+)(\d\d)?\d\d|{_MONTH}[-/, ]+\d{{4}}){_TIME}"
)
_YEAR_FIRST_FORMATS = ("ISO8601", "%Y-%m-%d %I:%M:%S %p", "%Y-%m-%d %I:%M %p", "%Y-%m-%d %I:%M:%S.%f %p")
_TIDYING = (
    (r"^(\d{4})[/.](\d+)[/.]", r"\1-\2-"),
    (r" ?(UTC|GMT)$", "Z"),
    (r"(:\d\d)[.,](\d{1,6})\d*", r"\1.\2"),
    (r",? +", " "),
    (r"(\d)([AaPp][Mm])", r"\1 \2"),
)


def read_dates(texts: pa.Array) -> TwoWays:
    for zone in (None, "UTC"):
        with suppress(pa.ArrowInvalid):  # the fast path, tried on a few first since Arrow is slow to fail
            texts[:20].cast(pa.timestamp("us", zone))
            values = texts.cast(pa.timestamp("us", zone)).to_numpy(zero_copy_only=False)
            return TwoWays(values, values)
    month_first = np.full(len(texts), NO_DATE)
    if (found := matching(texts, _YEAR_FIRST)).any():
        month_first[found] = _year_first(texts.filter(found))
    if (found := matching(texts, _NAMED_MONTH)).any():
        month_first[found] = _named_month(texts.filter(found))
    day_first = month_first.copy()
    if (found := matching(texts, _YEAR_LAST)).any():
        full = _with_century(texts.filter(found))
        for values, order in ((month_first, r"\3-\1-\2"), (day_first, r"\3-\2-\1")):
            values[found] = _year_first(pc.replace_substring_regex(full, r"^(\d+).(\d+).(\d+)", order))
        dotted = matching(texts, r"\d\d?\..*")  # with dots, the day always leads
        month_first[dotted & ~np.isnat(day_first)] = NO_DATE
    return TwoWays(month_first, day_first)


def read_serial_dates(texts: pa.Array) -> TwoWays:
    """A spreadsheet's count of days, which only the column's kind can tell from a number."""
    days = pd.Series(read_numbers(texts).read(other=False))
    spans = pd.to_timedelta(days.where(days.between(*SERIAL_DAYS)), unit="D").dt.round("s")
    values = instants(SERIAL_EPOCH + spans)
    return TwoWays(values, values)


def instants(column: pd.Series) -> Instants:
    """A column of any datetime type as microseconds without a zone."""
    if isinstance(column.dtype, pd.ArrowDtype):
        column = pa.array(column).to_pandas(date_as_object=False)
    return (column.dt.tz_convert(None) if column.dt.tz else column).dt.as_unit("us").to_numpy()


def _with_century(texts: pa.Array) -> pa.Array:
    """Two-digit years run from 1969 to 2068, as in POSIX."""
    for years, century in ((r"69|[7-9]\d", "19"), (r"\d\d", "20")):
        texts = pc.replace_substring_regex(texts, rf"^(\d+\D\d+\D)({years})($|\D)", rf"\1{century}\2\3")
    return texts


def _year_first(texts: pa.Array) -> Instants:
    for pattern, replacement in _TIDYING:
        texts = pc.replace_substring_regex(texts, pattern, replacement)
    return _by_formats(texts, _YEAR_FIRST_FORMATS)


def _named_month(texts: pa.Array) -> Instants:
    with warnings.catch_warnings(action="ignore"):
        guessed = guess_datetime_format(texts[0].as_py())
        return _by_formats(texts, (guessed, "mixed") if guessed else ("mixed",))


def _by_formats(texts: pa.Array, formats: tuple[str, ...]) -> Instants:
    strings, values = pd.Series(texts, dtype="str"), np.full(len(texts), NO_DATE)
    for form in formats:
        if (left := np.isnat(values)).any():
            values[left] = instants(pd.to_datetime(strings[left], format=form, errors="coerce", utc=True))
    return values
