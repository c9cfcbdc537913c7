"""Levels of a category that are one thing spelt several ways."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator

import pandas as pd

SHORTEST_MISSPELT = 6
"""In shorter words, one letter more or less is usually another word."""
MOST_LEVELS_FOR_TYPOS = 1000
"""Among more levels, such as surnames, near twins are usually real, and slow to search."""

_SEPARATORS = re.compile(r"(?<=[^\W\d_])[\s_.\-]+(?=[^\W_])|(?<=\d)[\s_]+(?=[^\W\d_])|(?<=[^\W\d_])\.$")
_LATIN_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")


def _normalized(level: str) -> str:
    """Without case, accents, and spacing around words. Signs stay, since `A+` is not `A-`."""
    folded = _LATIN_ACCENTS.sub("", unicodedata.normalize("NFKD", level).casefold())
    return _SEPARATORS.sub("", " ".join(folded.split()))


def variants(counts: pd.Series, typo_ratio: float) -> list[list[str]]:
    """Sets of levels that mean the same, each with its most frequent spelling first."""
    spellings, rows = defaultdict(list), defaultdict[str, int](int)
    for level, count in counts.sort_values(ascending=False, kind="stable").items():
        spellings[key := _normalized(str(level))].append(str(level))
        rows[key] += count
    if len(rows) <= MOST_LEVELS_FOR_TYPOS:
        rarest = min(rows.values(), default=0)
        for common in [key for key in rows if rows[key] >= typo_ratio * rarest]:
            for typo in sorted(set(_typos(common)) & spellings.keys() - {common}):
                if common in spellings and rows[common] >= typo_ratio * rows[typo]:
                    spellings[common] += spellings.pop(typo)
    return [levels for levels in spellings.values() if len(levels) > 1]


def _typos(word: str) -> Iterator[str]:
    """`word` with an inner letter dropped, doubled or swapped. A changed letter is too often another word."""
    if len(word) >= SHORTEST_MISSPELT and word.isalpha():
        for at in range(1, len(word) - 2):
            head, letter, tail = word[:at], word[at], word[at + 1 :]
            yield from (head + tail, head + 2 * letter + tail, head + tail[0] + letter + tail[1:])
