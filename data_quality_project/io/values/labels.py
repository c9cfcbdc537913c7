"""One class or code in several spellings: `1`, `1.00` and `TRUE`; `good` and `Good`; `042.0` and `42`."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Hashable

import numpy as np
import pandas as pd
import pyarrow as pa

from .numbers import read_numbers
from .words import EXACT_INTEGERS, TRUTHS, Floats, Words, matching, truths

SYMBOL_LENGTH = 2
"""In labels this short, letter case may be the meaning: `a` and `A`, or the genotypes `Aa` and `AA`."""
RIVAL_SHARE = 0.25
"""Two such labels are separate classes if the rarer has this share of the other's rows."""
_PARSED_BY_PANDAS = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|(?i:true|false)"


def meanings(texts: pa.Array) -> Floats:
    numbers = read_numbers(texts)
    return np.where(numbers.readable, numbers.either(), truths(texts))


def are_truths(texts: list[str]) -> bool:
    """Whether all spell booleans or bits. `T`, `F` and `N` together do not: they are three answers."""
    spelled = {text.lower() for text in texts}
    letters = {text for text in spelled if len(text) == 1 and text.isalpha()}
    in_pairs = letters <= {"t", "f"} or letters <= {"y", "n"} or len(letters) == 4
    return in_pairs and spelled <= {*TRUTHS, "0", "1", "0.0", "1.0"}


def class_labels(words: Words, coded: bool) -> list[str]:
    """One label for each class, in its commonest spelling. `coded` classes are numbers or booleans."""
    rows = Counter[str]()
    for text, count in zip(words.levels.to_pylist(), words.counts, strict=True):
        rows[text] += count
    texts = sorted(rows, key=lambda text: (-rows[text], text))
    spellings: dict[Hashable, list[str]] = defaultdict(list)
    for text, key in zip(texts, _classes(texts, coded), strict=True):
        spellings[key].append(text)
    labels = []
    for first, *rest in spellings.values():
        labels.append(first)
        if not coded and len(first) <= SYMBOL_LENGTH and len(spellings) != 2:
            labels += [text for text in rest if rows[text] >= RIVAL_SHARE * rows[first]]
    return sorted(labels)


def as_labels(texts: pa.Array, labels: list[str], coded: bool) -> pa.Array:
    """Each text that means one of `labels` becomes that label."""
    known, exact = dict(zip(_classes(labels, coded), labels, strict=True)), set(labels)
    pairs = zip(_classes(spelled := texts.to_pylist(), coded), spelled, strict=True)
    return pa.array(
        [text if text in exact else known.get(key, text) for key, text in pairs], pa.large_string()
    )


def in_own_type(labels: list[str]) -> np.ndarray:
    """Classes as pandas reads them from a file: booleans, integers, floats or else strings."""
    lowered = {label.lower() for label in labels}
    if lowered & {"true", "false"} and lowered <= {"true", "false", "0", "1"}:
        return np.array([label.lower() in ("true", "1") for label in labels])
    numbers = pd.to_numeric(np.array(labels, object), errors="coerce")
    return np.array(labels, object) if pd.isna(numbers).any() or len(set(numbers)) < len(labels) else numbers


def lossy_codes(levels: pa.Array) -> list[str]:
    """The codes that lose their spelling when pandas or a spreadsheet parses them, and their doubles."""
    codes = sorted(set(levels.filter(matching(levels, _PARSED_BY_PANDAS)).to_pylist()))
    changed = {parsed(code) for code in codes if parsed(code) != code}
    return [code for code in codes if parsed(code) in changed]


def as_codes(texts: pa.Array, codes: list[str]) -> pa.Array:
    """Each text that is what just one of `codes` becomes when parsed is that code again."""
    strings, by_value = pd.Series(texts, dtype="str"), codes_by_value(codes)
    open_ = strings[matching(texts, _PARSED_BY_PANDAS) & ~strings.isin(codes)]
    for position, text in open_.items():
        if len(same := by_value.get(parsed(text), [])) == 1:
            strings[position] = same[0]
    return pa.array(strings.tolist(), pa.large_string())


def codes_by_value(codes: list[str]) -> dict[str, list[str]]:
    by_value = defaultdict(list)
    for code in codes:
        by_value[parsed(code)].append(code)
    return by_value


def parsed(code: str) -> str:
    """A number or boolean as `spell` gives it."""
    if code.isalpha():
        return code.title()
    if code.lstrip("-+").isdigit():
        return ("-" if code[0] == "-" else "") + (code.lstrip("-+0") or "0")
    return str(float(code)).removesuffix(".0")


def _classes(texts: list[str], coded: bool) -> list[Hashable]:
    """Equal for the spellings of one class."""
    values = meanings(pa.array(texts, pa.large_string())).tolist() if coded else [np.nan] * len(texts)
    return [
        value if abs(value) < EXACT_INTEGERS else _folded(text)
        for value, text in zip(values, texts, strict=True)
    ]


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).casefold().split()).removesuffix(".")
