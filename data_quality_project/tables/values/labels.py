"""Classes that are numbers or booleans: `1`, `1.00` and `TRUE` are one class, spelled as the user does."""

import numpy as np
import pyarrow as pa

from .numbers import read_numbers
from .words import EXACT_INTEGERS, Floats, Words, truths


def meanings(texts: pa.Array) -> Floats:
    numbers = read_numbers(texts)
    return np.where(numbers.readable, numbers.read(other=False), truths(texts))


def commonest_spellings(words: Words) -> list[str]:
    """One label for each class."""
    spellings = zip(-words.counts, words.levels.to_pylist(), _classes(words.levels), strict=True)
    chosen: dict[float | str, str] = {}
    for _, text, meaning in sorted(spellings, key=lambda spelling: spelling[:2]):
        chosen.setdefault(meaning, text)
    return sorted(chosen.values())


def as_labels(texts: pa.Array, labels: list[str]) -> pa.Array:
    """Each text that means one of `labels` becomes that label."""
    known = dict(zip(_classes(pa.array(labels)), labels, strict=True))
    pairs = zip(_classes(texts), texts.to_pylist(), strict=True)
    return pa.array([known.get(meaning, text) for meaning, text in pairs], pa.large_string())


def _classes(texts: pa.Array) -> list[float | str]:
    pairs = zip(meanings(texts).tolist(), texts.to_pylist(), strict=True)
    return [meaning if abs(meaning) < EXACT_INTEGERS else text for meaning, text in pairs]
