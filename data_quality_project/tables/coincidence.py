"""How unlikely it is that two rows match by chance."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .fingerprints import Hashes
from .matching import GAP, Field, Floats, Rows

CHANCE_SHARE = 0.02
"""Of the matches taken for copies, chance may account for at most this share."""
MOST_WITNESSES = 60
"""Evidence is taken from this many of the most telling fields."""
SAMPLE_ROWS, SAMPLE_PAIRS = 20_000, 600
"""The sample on which fields are tested for saying the same thing twice."""
STRAY_MATCHES = 2


def evidence(fields: Sequence[Field], pairs: Rows, keys: Hashes) -> Floats:
    """For each pair, minus the binary logarithm of the chance that unrelated rows match so well."""
    witnesses = sorted(fields, key=lambda field: -field.bits)[:MOST_WITNESSES]
    bits, edited = np.zeros(pairs.shape[1]), np.zeros(pairs.shape[1], bool)
    for field, weight in zip(witnesses, _novelty(witnesses, keys), strict=True):
        a, b = field.values[pairs]
        agree = field.agree(a, b)
        telling = agree & (a != GAP)  # gaps come in blocks, so shared gaps prove little
        bits[telling] -= weight * np.log2(field.chance(a[telling], b[telling]))
        edited |= ~agree
    return bits - edited * np.log2(len(fields))  # any one of the fields might have been the edited one


def beyond_chance(bits: Floats, matches: Rows, rows: int) -> NDArray[np.bool_]:
    """Which pairs are copies: the strongest, down to where chance would give `CHANCE_SHARE` of them.

    This is the Benjamini-Hochberg rule over all pairs of rows. Each pair stands for `matches` rows.
    """
    order = np.argsort(-bits)
    by_chance = rows * (rows - 1) / 2 * np.exp2(-bits[order])
    sound = bits[order][by_chance <= CHANCE_SHARE * matches[order].cumsum()]
    return bits >= sound.min(initial=np.inf)


def _novelty(fields: Sequence[Field], keys: Hashes) -> Floats:
    """For each field, the share of its evidence that no earlier field has already given.

    Rows that share a postcode share a town, and that is one coincidence, not two. It is measured
    on neighbours in each field's order, leaving out those that may be copies.
    """
    _, sample = np.unique(keys, return_index=True)
    sample = sample[:SAMPLE_ROWS]
    if len(sample) < 2:
        return np.ones(len(fields))
    steps = np.unique(np.linspace(0, len(sample) - 2, SAMPLE_PAIRS).astype(np.intp))
    orders = np.array([sample, *(sample[f.values[sample].argsort(kind="stable")] for f in fields)])
    left, right = orders[:, steps].ravel(), orders[:, steps + 1].ravel()
    agree = np.array([f.agree(f.values[left], f.values[right]) for f in fields])
    agree = agree.reshape(len(fields), len(orders), len(steps))  # field compared, field sorted by, pair
    unrelated = (~agree).sum(axis=0) > 1
    unrelated |= unrelated.mean(axis=1, keepdims=True) < 0.5  # most rows cannot be each other's copies
    hits, trials = (agree & unrelated).sum(axis=2), unrelated.sum(axis=1)
    alone = np.maximum((hits[:, 0] + 1) / (trials[0] + 2), [2**-field.bits for field in fields])
    given = np.tril((hits[:, 1:] - STRAY_MATCHES) / trials[1:], -1).max(axis=1)
    return np.log(np.maximum(given, alone)) / np.log(np.minimum(alone, 0.999))
