"""Inferring a column's kind, and the task, from the values."""

import re

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ..errors import InputError
from .options import Kind, Task
from .values.column import Values
from .values.dates import COMPACT, read_dates
from .values.numbers import ZERO_PADDED, read_numbers
from .values.words import EXACT_INTEGERS, MARKERS, Floats, Mask, Words, matching, sample, truths, whole

FEW_VALUES = 10
"""Up to this many whole numbers may be classes or codes; more make a scale."""
MOSTLY = 0.9
NEARLY_ALL = 0.98
FEW_STRAYS = 5
"""Up to this many different words may stand in for any share of a column's numbers or dates."""
PROSE_WORDS = 3
MANY_PHRASES = 200
MANY_ROWS = 100
LONG_CODE = 10**8
UNIX_SECONDS = (10**9, 2.2 * 10**9)

_PLACEHOLDER = r"(?i)unknown|missing|not (available|applicable|known)|#[a-z/0]+[!?]"
_CODE = r"[A-Za-z]+[-_]?\d[\w.]*|\d+[A-Z]\w*"
_ID_NAME = (
    r"(.* )?(id|key|pk|uid|no|nr|num|number|code|serial)|id .*"
    r"|(row ?)?(index|idx)|row( ?(id|names?|num))?|(customer|user|order|record|patient|item|account)id"
)
_MEASURE_NAME = (
    r"(.* )?(year|yr|month|week|day|date|time|timestamp|age|price|amount|cost|income|salary|revenue|sales"
    r"|value|total|count|score|rank|size|area|weight|height|distance|population|balance)s?( .*)?"
)
_CLASS_NAME = r"(.* )?(class|label|category|type|cluster|code)( id)?"


def infer_kind(values: Values, *, is_time: bool = False) -> Kind:
    """Categories, text and identifiers that are not numbers all come back as `category`: see `word_kind`."""
    if values.cells.dtype.kind in "Mb":
        return "date" if values.cells.dtype.kind == "M" else "boolean"
    if values.floats is not None:
        return _number_kind(values, is_time)
    filled = values.filled
    if not len(filled.levels):
        return "category"
    if _are_booleans(values):
        return "boolean"
    if values.hints_at(read_dates) and not matching(filled.levels[:1], COMPACT)[0]:
        readable = values.dates.readable
        if _enough(values, readable, many=bool(readable.any())):
            return "date"
    if values.hints_at(read_numbers) and _are_numbers(values, is_time):
        return _number_kind(values, is_time)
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


def infer_task(values: Values, kind: Kind, classes: int) -> Task:
    """`kind` is what the target would be as a feature, and `classes` how many values it has."""
    if kind == "date":
        raise InputError(f"The target {values.name!r} holds dates. Predict a number, such as days to go.")
    scattered = kind == "category" and classes > max(FEW_VALUES, values.words.counts.sum() / 2)
    if scattered or kind in ("identifier", "text"):
        raise InputError(
            f"The target {values.name!r} looks like {'free text' if kind == 'text' else 'an identifier'}: "
            f"its values hardly repeat, so there is nothing to predict. Choose another `target`, or if it "
            f"is a measure set `task: regression`."
        )
    if classes <= 2:
        return "binary"
    if kind != "number":
        return "multiclass"
    numbers = values.as_floats()
    numbers = numbers[np.isfinite(numbers)]
    few = classes <= FEW_VALUES or _named(values.name, _CLASS_NAME)
    return "multiclass" if few and whole(numbers) and len(numbers) >= 3 * classes else "regression"


def _are_booleans(values: Values) -> bool:
    words, filled = values.words, values.filled
    read = truths(sample(filled.levels))
    if np.isnan(read).any():
        return False
    if len(set(read)) == 2:
        return True
    # A lone `F` need not mean false, and `None` beside `Yes` is an answer.
    answers = set(words.levels.to_pylist()) - set(MARKERS)
    return len(answers) == len(filled.levels) and min(map(len, answers)) > 1


def _are_numbers(values: Values, may_be_padded: bool) -> bool:
    filled, readable = values.filled, values.numbers.readable
    padded = matching(filled.levels, ZERO_PADDED) & (not may_be_padded)
    if values.weights[padded].sum() > (1 - NEARLY_ALL) * values.weights.sum() or _one_width(filled, padded):
        return False
    strays = filled.levels.filter(~readable)
    if len(strays) > FEW_STRAYS and matching(strays, _CODE).mean() > 0.5:
        return False
    return _enough(values, readable, many=readable.sum() > FEW_VALUES)


def _one_width(filled: Words, padded: Mask) -> bool:
    """A few leading zeros make codes if they fill the column's usual width, as in postcodes."""
    widths = pc.utf8_length(filled.levels).to_numpy()
    return bool(padded.any() and np.isin(widths, widths[padded]).mean() >= MOSTLY)


def _enough(values: Values, readable: Mask, many: bool) -> bool:
    """Whether the unreadable levels are faults in the column, and not part of what it holds."""
    strays = ~readable & ~matching(values.filled.levels, _PLACEHOLDER)
    good, bad = values.weights[readable].sum(), values.weights[strays].sum()
    if not many:
        return bool(good and good >= NEARLY_ALL * (good + bad))
    return bool(
        good >= MOSTLY * (good + bad) or (strays.sum() <= FEW_STRAYS and readable.sum() > 3 * strays.sum())
    )


def _number_kind(values: Values, is_time: bool) -> Kind:
    numbers = values.as_floats()
    few = sample(numbers, 1000)
    few = few[~np.isnan(few)]
    if not len(few):
        return "number" if not np.isnan(numbers).all() else "category"
    if not whole(few):
        return "number"
    if few.min() > 19e6 and few.max() < 21e6 and matching(values.filled.levels, COMPACT).mean() >= NEARLY_ALL:
        return "date"
    if is_time:
        return "number"
    if np.median(np.abs(few)) >= EXACT_INTEGERS and values.cells.dtype.kind != "f":
        return "category" if matching(sample(values.filled.levels), r"[-+]?[\d ]+").all() else "number"
    if len(np.unique(few)) < len(few) / 2:
        return "number"
    return "identifier" if _are_serial(values, numbers[np.isfinite(numbers)]) else "number"


def _are_serial(values: Values, numbers: Floats) -> bool:
    """Whether whole numbers were handed out, one to a row, and not measured."""
    if len(numbers) < FEW_VALUES or not whole(numbers):
        return False
    name, census = values.name, values.census
    count = census.numbers if census else len(numbers)
    suspect = _named(name, _ID_NAME) or (not _named(name, _MEASURE_NAME) and _look_handed_out(numbers, count))
    return suspect and (census.distinct if census else len(pd.unique(numbers))) >= MOSTLY * count


def _look_handed_out(numbers: Floats, count: int) -> bool:
    low, high = numbers.min(), numbers.max()
    if count < MANY_ROWS:
        return count >= 2 * FEW_VALUES and low in (0, 1) and high - low < count
    crowded = low >= 0 and high - low < 2 * count  # measurements this close together would tie
    one_width = low >= LONG_CODE and len(str(int(low))) == len(str(int(high)))
    return crowded or (one_width and not UNIX_SECONDS[0] < low < high < UNIX_SECONDS[1])


def _named(name: str, pattern: str) -> bool:
    parts = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)
    return re.fullmatch(pattern, " ".join(parts).lower()) is not None


def _word_count(text: str) -> float:
    """Chinese, Japanese and Thai are written without spaces, at about two characters a word."""
    return len(text.split()) + len(re.findall(r"[\u0e00-\u0e7f\u3040-\u9fff]", text)) // 3
