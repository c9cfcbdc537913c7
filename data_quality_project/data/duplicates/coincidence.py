"""How unlikely it is that two rows match by chance."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..arrays import Positions
from ..fingerprints import Hashes
from .fields import Fields
from .matching import MISSING_VALUE, Field, Floats

FALSE_DISCOVERY_RATE = 0.1
"""The share of the copies found that may be coincidences, by a generous bound."""
ALPHA = 0.01
"""The stricter level for a lone copy."""
MOST_FIELDS = 60
"""Evidence is taken from this many of the most telling fields, which bounds the time on wide tables."""
SAMPLE_ROWS = 20_000
"""The rows on which dependence between fields is measured."""
SAMPLE_PAIRS = 600
"""The pairs drawn from them for each field."""
NOISE_MATCHES = 2
"""So many matches among those pairs are put down to sampling noise."""
FEWEST_TO_TELL = 5
"""With fewer fields, a pair that differs in just one is no likelier a copy than not."""


def are_copies(table: Fields, pairs: Positions, matches: Positions, keys: Hashes) -> NDArray[np.bool_]:
    """Which of `pairs` are copies. Each stands for `matches` rows; `keys` are hashes of all the rows.

    Fields are weighed over the whole table, and then again around the rows that seem to be copies,
    since coincidences gather where fields depend on each other most.
    """
    fields = sorted(table.all, key=lambda field: -field.bits)[:MOST_FIELDS]
    bits, edited = _evidence(table, fields, pairs)
    penalty = edited * np.log2(len(table.all))  # any one of the fields might have been the edited one
    sample = _some(np.arange(len(keys)), keys, SAMPLE_ROWS)
    weights = _independent_share(table, fields, sample[::2][:SAMPLE_PAIRS], sample[1::2])
    likely = _significant(weights @ bits - penalty, matches, edited, len(keys))
    if not likely.any():
        return likely
    anchors = _some(pairs[:, likely].ravel(), keys, SAMPLE_PAIRS)
    others = sample[~np.isin(keys[sample], keys[anchors])]
    weights = np.minimum(weights, _independent_share(table, fields, anchors, others))
    return _significant(weights @ bits - penalty, matches, edited, len(keys))


def _evidence(table: Fields, fields: Sequence[Field], pairs: Positions) -> tuple[Floats, NDArray[np.bool_]]:
    """For each field and pair, the bits of surprise in their agreement; and which pairs have an edit."""
    bits, edited = np.zeros((len(fields), pairs.shape[1])), np.zeros(pairs.shape[1], bool)
    for number, (field, (a, b)) in enumerate(table.each_at(fields, pairs)):
        agree = field.agree(a, b)
        telling = agree & (a != MISSING_VALUE)  # Values go missing in blocks, so that proves little.
        bits[number, telling] = -np.log2(field.p_value(a[telling], b[telling]))
        edited |= ~agree
    return bits, edited


def _significant(bits: Floats, matches: Positions, edited: NDArray[np.bool_], rows: int) -> NDArray[np.bool_]:
    """The pairs that pass the Benjamini-Hochberg procedure.

    Edited pairs are ranked apart, so that many exact copies do not lower the bar for them.
    """
    significant = np.zeros(len(bits), bool)
    for alike in (np.flatnonzero(edited), np.flatnonzero(~edited)):
        order = alike[np.argsort(-bits[alike])]
        expected = rows * (rows - 1) / 2 * np.exp2(-bits[order])
        allowed = ALPHA + FALSE_DISCOVERY_RATE * (matches[order].cumsum() - 1)
        significant[alike] = bits[alike] >= bits[order][expected <= allowed].min(initial=np.inf)
    return significant


def _independent_share(
    table: Fields, fields: Sequence[Field], anchors: Positions, others: Positions
) -> Floats:
    """For each field, the share of its evidence that no earlier field has already given.

    Rows that share a postcode share a town, and that is one coincidence, not two. It is measured by
    setting each anchor against the row of `others` that is closest to it in each field in turn.
    """
    if not len(others):
        return np.ones(len(fields))
    draws = np.random.default_rng(0).random(len(anchors))
    own, theirs = np.hsplit(table.at(fields, np.concatenate([anchors, others])), [len(anchors)])
    partners = [(draws * len(others)).astype(np.intp)]
    for mine, values in zip(own, theirs, strict=True):
        ranked = values.argsort(kind="stable")
        low, high = values[ranked].searchsorted(mine), values[ranked].searchsorted(mine, "right")
        partners.append(ranked.take((low + draws * (high - low)).astype(np.intp), mode="clip"))
    right = np.concatenate(partners)
    agree = np.array(
        [f.agree(np.tile(a, len(partners)), b[right]) for f, a, b in zip(fields, own, theirs, strict=True)]
    )
    agree = agree.reshape(len(fields), len(partners), len(anchors))  # field compared, field sorted by, pair
    unrelated = (~agree).sum(axis=0) > 1
    unrelated |= ~unrelated.any(axis=1, keepdims=True) | (len(fields) < FEWEST_TO_TELL)
    hits, trials = (agree & unrelated).sum(axis=2), unrelated.sum(axis=1)
    alone = np.maximum((hits[:, 0] - NOISE_MATCHES) / trials[0], [2**-field.bits for field in fields])
    given = np.tril((hits[:, 1:] - NOISE_MATCHES) / trials[1:], -1).max(axis=1)
    return np.log(np.maximum(given, alone)) / np.log(np.minimum(alone, 0.999))


def _some(rows: Positions, keys: Hashes, count: int) -> Positions:
    """Up to `count` distinct rows, chosen and ordered by their hashes alone."""
    if len(rows) > 4 * count:
        rows = rows[keys[rows] <= np.partition(keys[rows], 4 * count)[4 * count]]
    return rows[np.unique(keys[rows], return_index=True)[1][:count]]
