"""Levels of a category that are one thing spelt several ways."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd
from rapidfuzz.distance import OSA, Prefix
from rapidfuzz.process import cdist

from ....data.column_profile import ColumnProfile

SHORTEST_MISSPELT = 6
"""In shorter words, one letter more or less is usually another word."""
MOST_LEVELS_FOR_TYPOS = 1000
"""Among more levels, such as surnames, near twins are usually real, and slow to search."""
ONLY_IN_TEST = 0.9
"""What a level counts for that no training row has."""
RARER = 5
"""A mistyped level is at least this many times rarer than the right one."""
USUAL_TYPOS = 0.3
"""Rare levels are typos if this share of them are one letter from a common one. Few real ones are."""
LONE_TYPO = 3
"""A column's only near miss is another word if more rows than this have it."""
RIFE = 10
"""So many different typos show that a column is typed by hand."""
SHORTEST_WORD = 4
"""Shorter words, and digits, are codes: those are meant to differ by one character."""

_SEPARATORS = re.compile(r"(?<=[^\W\d_])[\s_.\-]+(?=[^\W_])|(?<=\d)[\s_]+(?=[^\W\d_])|(?<=[^\W\d_])\.$")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*")
_LATIN_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")


def _normalized(level: str) -> str:
    """Without case, accents, and spacing around words. Signs stay, since `A+` is not `A-`."""
    folded = _LATIN_ACCENTS.sub("", unicodedata.normalize("NFKD", level).casefold())
    return _SEPARATORS.sub("", " ".join(folded.split()))


def level_counts(train: ColumnProfile, test: ColumnProfile) -> pd.Series:
    """Each level's training rows. Test rows name the levels that training lacks, and outvote none."""
    return train.levels.add(0 * test.levels, fill_value=0).clip(lower=ONLY_IN_TEST)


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


def mistyped(counts: pd.Series) -> dict[str, str]:
    """The rare levels that are one wrong, lost, extra or swapped letter from just one common level."""
    common = counts[counts >= RARER].nlargest(MOST_LEVELS_FOR_TYPOS)
    rare = counts[counts * RARER <= counts.max()].nsmallest(10 * MOST_LEVELS_FOR_TYPOS)
    edits = cdist(list(rare.index), list(common.index), scorer=OSA.distance, score_cutoff=1, dtype=np.uint8)
    near = (edits == 1) & (rare.to_numpy()[:, None] * RARER <= common.to_numpy())
    pairs = {rare.index[n]: common.index[near[n].argmax()] for n in np.flatnonzero(near.sum(axis=1) == 1)}
    found = {typo: right for typo, right in pairs.items() if _is_in_a_word(typo, right)}
    as_rare = (counts <= counts[list(found)].median()).sum()
    is_a_word = len(found) == 1 and counts[list(found)].max() > LONE_TYPO
    if is_a_word or len(found) < USUAL_TYPOS * as_rare:
        return {}
    # Where typos are rife, a slip in a digit or a space is one too.
    return found | {
        typo: right
        for typo, right in pairs.items()
        if len(found) >= RIFE and counts[typo] <= counts[list(found)].max()
    }


def _is_in_a_word(typo: str, right: str) -> bool:
    """Whether the two differ in letters alone, within a word of some length: `Type B` is no `Type A`."""
    at = min(Prefix.similarity(typo, right), len(right) - 1)
    is_long = any(
        word.start() <= at < word.end() and len(word[0]) >= SHORTEST_WORD for word in _WORD.finditer(right)
    )
    return is_long and re.sub(r"[^\W\d_]", "", typo) == re.sub(r"[^\W\d_]", "", right)
