"""The words of a text column that are most tied to the target."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .target import Target

MOST_CHARACTERS = 2000
WORDS_PER_EVENT = 2


def telling_words(texts: pd.Series, target: Target) -> tuple[dict[str, NDArray[np.bool_]], int]:
    """For a few words, which rows hold them; and how many words they were chosen from."""
    cells = pa.array(texts.astype("str").fillna("").str.slice(0, MOST_CHARACTERS).str.lower())
    pieces = pc.split_pattern_regex(cells, r"[^\pL\pN]+")
    codes, words = pd.factorize(pc.list_flatten(pieces).to_pandas())
    uses = np.unique(pc.list_parent_indices(pieces).to_numpy() * len(words) + codes)
    rows, codes = np.divmod(uses, len(words))
    counts, found = np.bincount(codes), {}
    for event in target.events.values():
        excess = np.bincount(codes, event[rows] - event.mean())
        tie = excess / np.sqrt(counts * (len(texts) - counts) + 1) * (words != "")
        for code in np.argsort(-tie, kind="stable")[:WORDS_PER_EVENT]:
            if tie[code] > 0:
                found[words[code]] = np.isin(np.arange(len(texts)), rows[codes == code])
    return found, len(words)
