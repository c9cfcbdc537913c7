"""Inferring a column's kind from the values."""

import re

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ..config.reading import Kind
from .values.column import Values
from .values.dates import COMPACT, SERIAL_DAYS
from .values.labels import are_truths
from .values.numbers import ZERO_PADDED
from .values.words import (
    EXACT_INTEGERS,
    MARKERS,
    PLACEHOLDER,
    Floats,
    Mask,
    Words,
    matching,
    sample,
    truths,
    with_points,
)

FEW_VALUES = 10
"""Up to this many whole numbers may be classes or codes; more make a scale."""
MOSTLY = 0.9
"""The share of cells that decides a kind, which allows for a messy column."""
NEARLY_ALL = 0.98
"""The share that it takes where the values are few, or could as well be codes."""
FEW_STAND_INS = 5
"""Up to this many different words may stand in for any share of a column's numbers or dates."""
SPELLINGS = 50
"""More than there are ways to spell true and false."""
PROSE_WORDS = 3
"""Shorter phrases are names or labels, and not free text."""
MANY_PHRASES = 200
"""With this many distinct values a column may be free text, even if they repeat."""
MANY_ROWS = 100
"""In fewer rows, measurements may well all differ, as identifiers do."""
LONG_CODE = 10**8
"""Whole numbers that all have the same nine or more digits are account or phone numbers."""
UNIX_SECONDS = (10**9, 2.2 * 10**9)
"""The exception: timestamps from 2001 to 2039."""

_CODE = r"[A-Za-z]+[-_]?\d[\w.]*|\d+[A-Z]\w*"
_ID_NAME = (
    r"(.* )?(id|key|pk|uid|no|nr|num|number|code|serial)|id .*"
    r"|(row ?)?(index|idx)|row( ?(id|names?|num))?|(customer|user|order|record|patient|item|account)id"
)
_MEASURE_NAME = (
    r"(.* )?(year|yr|month|week|day|date|time|timestamp|age|price|amount|cost|income|salary|revenue|sales"
    r"|value|total|count|score|rank|size|area|weight|height|distance|population|balance)s?( .*)?"
)
_DATE_NAME = r"date( .*)?|.* date"
_DATE_OR_CODE = r"\d\d?[-.]\d\d?[-.]\d\d"


def infer_kind(values: Values, share: float, *, is_time: bool) -> Kind:
    """Categories, text and identifiers that are not numbers all come back as `category`: see `word_kind`.

    The `values` are this `share` of their table's rows.
    """
    if values.cells.dtype.kind in "Mb":
        return "date" if values.cells.dtype.kind == "M" else "boolean"
    if values.floats is not None:
        return _number_kind(values, share, is_time)
    filled = values.filled
    if not len(filled.levels):
        return "category"
    if _are_booleans(values):
        return "boolean"
    if values.hints_at_dates() and _are_dates(values, is_time):
        return "date"
    if values.hints_at_numbers() and _are_numbers(values, is_time):
        return _number_kind(values, share, is_time)
    return "category"


def word_kind(values: Values) -> Kind:
    """Whether words are labels that repeat, prose, or a different code on each row."""
    words, census = values.words, values.census
    count, distinct = (census.words, census.distinct) if census else (words.counts.sum(), len(words.levels))
    if count < FEW_VALUES or distinct < min(count / 2, MANY_PHRASES):
        return "category"
    texts = sample(words.levels).to_pylist()
    length = np.mean([_word_count(text) for text in texts])
    if length >= (PROSE_WORDS if distinct >= count / 2 else 2 * PROSE_WORDS):
        return "text"
    return "identifier" if distinct >= MOSTLY * count else "category"


def _are_booleans(values: Values) -> bool:
    words, filled = values.words, values.filled
    if len(filled.levels) > SPELLINGS or not are_truths(with_points(filled.levels).to_pylist()):
        return False
    read = truths(filled.levels)
    if np.isnan(read).any():  # Some are digits. If all are, the column is a number.
        return not np.isnan(read).all()
    if len(set(read)) == 2:
        return True
    # A lone `F` need not mean false, and `None` beside `Yes` is an answer.
    answers = set(words.levels.to_pylist()) - set(MARKERS)
    return len(answers) == len(filled.levels) and min(map(len, answers)) > 1


def _are_dates(values: Values, is_time: bool) -> bool:
    levels, readable = values.filled.levels, values.dates.readable
    if matching(levels, COMPACT).mean() > 1 / 2:
        return False  # These are judged as numbers.
    if matching(levels, _DATE_OR_CODE).mean() > 1 / 2 and not is_time:
        # Bank and product codes look so too. Dates are all valid, and either many or close together.
        years = np.unique(values.dates.either()[readable].astype("M8[Y]"))
        return bool(_share(values, readable) >= MOSTLY and (readable.sum() > FEW_VALUES or len(years) <= 2))
    return _enough(values, readable, many=bool(readable.any()))


def _are_numbers(values: Values, may_be_padded: bool) -> bool:
    filled, readable = values.filled, values.numbers.readable
    padded = matching(filled.levels, ZERO_PADDED) & (not may_be_padded)
    if _share(values, padded) > 1 - NEARLY_ALL or _one_width(filled, padded):
        return False
    if readable.sum() <= FEW_VALUES and _share(values, matching(filled.levels, r"\d+[A-Za-z]+")) > 1 / 2:
        return False  # A few codes such as `3G` and `4G`.
    unreadable = filled.levels.filter(~readable)
    if len(unreadable) > FEW_STAND_INS and matching(unreadable, _CODE).mean() > 0.5:
        return False
    return _enough(values, readable, many=int(readable.sum()) > FEW_VALUES)


def _share(values: Values, levels: Mask) -> float:
    return float(values.weights[levels].sum() / values.weights.sum())


def _one_width(filled: Words, padded: Mask) -> bool:
    """A few leading zeros make codes if they fill the column's usual width, as in postcodes."""
    widths = pc.utf8_length(filled.levels).to_numpy()
    return bool(
        padded.sum() > 1 and widths[padded].min() > 2 and np.isin(widths, widths[padded]).mean() >= MOSTLY
    )


def _enough(values: Values, readable: Mask, many: bool) -> bool:
    """Whether the unreadable levels are faults in the column, and not part of what it holds."""
    unreadable = ~readable & ~matching(values.filled.levels, PLACEHOLDER)
    good, bad = values.weights[readable].sum(), values.weights[unreadable].sum()
    if not many:
        return bool(good and good >= NEARLY_ALL * (good + bad))
    return bool(
        good >= MOSTLY * (good + bad)
        or (unreadable.sum() <= FEW_STAND_INS and readable.sum() > 3 * unreadable.sum())
    )


def _number_kind(values: Values, share: float, is_time: bool) -> Kind:
    numbers = values.as_floats()
    few = sample(numbers, 1000)
    few = few[~np.isnan(few)]
    if not len(few):
        return "number" if not np.isnan(numbers).all() else "category"
    if named(values.name, _DATE_NAME) and SERIAL_DAYS[0] < few.min() <= few.max() < SERIAL_DAYS[1]:
        return "date"
    if (few == np.floor(few)).mean() < NEARLY_ALL or _has_unit(values):
        return "number"
    if 19e6 < np.median(few) < 21e6 and _share(values, matching(values.filled.levels, COMPACT)) >= NEARLY_ALL:
        return "date"
    if is_time:
        return "number"
    if np.median(np.abs(few)) >= EXACT_INTEGERS and values.cells.dtype.kind != "f":
        return "category" if matching(sample(values.filled.levels), r"[-+]?[\d ]+").all() else "number"
    if len(np.unique(few)) < len(few) / 2:
        return "number"
    return "identifier" if _are_serial(values, numbers[np.isfinite(numbers)], share) else "number"


def _has_unit(values: Values) -> bool:
    return values.floats is None and bool(values.number_notation.unit)


def _are_serial(values: Values, numbers: Floats, share: float) -> bool:
    """Whether whole numbers are serial numbers, one to a row, and not measurements."""
    if len(numbers) < FEW_VALUES * share:
        return False
    name, census = values.name, values.census
    count = census.numbers if census else len(numbers)
    suspect = named(name, _ID_NAME) or (
        not named(name, _MEASURE_NAME) and _look_serial(numbers, count, share)
    )
    return suspect and (census.distinct if census else len(pd.unique(numbers))) >= MOSTLY * count


def _look_serial(numbers: Floats, count: int, share: float) -> bool:
    rows = round(count / share)
    if rows < MANY_ROWS:
        return bool(rows >= 2 * FEW_VALUES and numbers.min() >= 0 and numbers.max() <= rows)
    low, high = np.quantile(numbers, [(1 - NEARLY_ALL) / 2, (1 + NEARLY_ALL) / 2], method="nearest")
    crowded = low >= 0 and high - low < 2 * rows  # measurements this close together would tie
    one_width = low >= LONG_CODE and len(str(int(low))) == len(str(int(high)))
    return bool(crowded or (one_width and not UNIX_SECONDS[0] < low < high < UNIX_SECONDS[1]))


def named(name: str, pattern: str) -> bool:
    parts = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)
    return re.fullmatch(pattern, " ".join(parts).lower()) is not None


def _word_count(text: str) -> float:
    """Chinese, Japanese and Thai are written without spaces, at about two characters a word."""
    return len(text.split()) + len(re.findall(r"[\u0e00-\u0e7f\u3040-\u9fff]", text)) // 3
