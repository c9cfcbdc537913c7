"""The words of a text column that are most correlated with the target."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .target import Mask, Target

MOST_CHARACTERS = 2000
"""Only the start of a long text is read, which bounds the time."""
WORDS_PER_EVENT = 2
"""The best word may be a common one, which hides a rarer word that is always right."""


def telling_words(texts: pd.Series, target: Target) -> tuple[dict[str, Mask], int]:
    """For a few words, which rows hold them; and how many words they were chosen from."""
    cells = pa.array(texts.astype("str").fillna("").str.slice(0, MOST_CHARACTERS).str.lower())
    pieces = pc.split_pattern_regex(cells, r"[^\pL\pN]+")
    codes, words = pd.factorize(pc.list_flatten(pieces).to_pandas())
    uses = np.unique(pc.list_parent_indices(pieces).to_numpy() * len(words) + codes)  # once a row
    rows, codes = np.divmod(uses, len(words))
    counts, found = np.bincount(codes), {}
    for held in target.events.values():
        covariance = np.bincount(codes, held[rows] - held.mean())
        correlation = np.where(words == "", 0, covariance / np.sqrt(counts * (len(texts) - counts) + 1))
        for code in np.argsort(-correlation, kind="stable")[:WORDS_PER_EVENT]:
            if correlation[code] > 0:
                found[words[code]] = np.isin(np.arange(len(texts)), rows[codes == code])
    return found, len(words)
