"""Finding the few pairs of rows worth comparing, without looking at all pairs."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np

from .fingerprints import Hashes
from .matching import Field, Rows, extended, run_lengths

LARGEST_BLOCK = 10
"""Rows that share a key are paired once there are no more of them than this."""
ROWS_PER_SEARCH = 400_000
FEWEST_PASSES, MOST_PASSES = 4, 16
"""A search makes as many passes as fit in `ROWS_PER_SEARCH`, within these bounds."""
SPARE_BITS = 2
"""A key has this many bits more than it takes to number the rows."""


def identical_rows(fields: Sequence[Field], count: int) -> Rows:
    """For each row, the position of one row that stands for all those equal to it in every field."""
    rows, keys = np.arange(count), np.zeros(count, np.uint64)
    for number, field in enumerate(fields, 1):
        keys = extended(keys, field.values[rows])
        if number.bit_count() == 1 and number > 2:  # now and then, drop the rows that are already alone
            order, sizes = _blocks(keys)
            tied = order[np.repeat(sizes > 1, sizes)]
            rows, keys = rows[tied], keys[tied]
        if not len(rows):
            break
    first = np.arange(count)
    _, leaders, block = np.unique(keys, return_index=True, return_inverse=True)
    first[rows] = rows[leaders][block]
    return first


def candidate_pairs(fields: Sequence[Field], rows: Rows) -> Iterator[Rows]:
    """Batches of pairs, each of shape (2, pairs), among `rows` that are alike in several fields.

    Every field is left out of some pass, so that no single edit can hide a copy.
    """
    needed = np.log2(len(rows)) + SPARE_BITS
    if len(rows) > ROWS_PER_SEARCH and not any(
        bits > needed for bits in accumulate(f.entropy for f in fields)
    ):
        return  # in so coarse a table most rows have a near match by chance, and the search would be long
    passes = int(np.clip(ROWS_PER_SEARCH // len(rows), FEWEST_PASSES, MOST_PASSES))
    rng = np.random.default_rng(0)
    shares = max(2, min(passes, len(fields)))
    for number in range(passes):
        kept = [fields[n] for n in rng.permutation(len(fields)) if n % shares != number % shares]
        yield from _one_pass(kept, rows, offset=rng.uniform(0.1, 0.9))


def _one_pass(fields: Sequence[Field], rows: Rows, offset: float) -> Iterator[Rows]:
    """Add fields to the key until the blocks are small; pair the rows of those, and go on with the rest."""
    keys, wanted = np.zeros(len(rows), np.uint64), np.log2(len(rows)) + SPARE_BITS
    for field in fields:
        keys = extended(keys, field.cells(field.values[rows], offset))
        wanted -= field.cell_bits
        if wanted > 0 and field is not fields[-1]:
            continue
        order, sizes = _blocks(keys)
        yield _pairs_within(rows[order], sizes)
        crowded = order[np.repeat(sizes > LARGEST_BLOCK, sizes)]
        if not len(crowded):
            return
        rows, keys, wanted = rows[crowded], keys[crowded], np.log2(sizes.max())
    for field in fields:  # the grid was too coarse for these rows, so go by exact values
        keys = extended(keys, field.values[rows])
    order, sizes = _blocks(keys)
    yield _pairs_within(rows[order], sizes)


def _blocks(keys: Hashes) -> tuple[Rows, Rows]:
    """An order that brings equal keys together, and the size of each run of them.

    Each position rides in the low bits of its key, as sorting is several times faster than `argsort`.
    """
    shift = np.uint64(len(keys).bit_length())
    packed = np.sort(keys >> shift << shift | np.arange(len(keys), dtype=np.uint64))
    high = packed >> shift
    return (packed - (high << shift)).astype(np.intp), run_lengths(high)


def _pairs_within(rows: Rows, sizes: Rows) -> Rows:
    small = (sizes > 1) & (sizes <= LARGEST_BLOCK)
    starts, sizes = (sizes.cumsum() - sizes)[small], sizes[small]
    pairs = [np.empty((2, 0), np.intp)]
    for size in np.unique(sizes):
        places = np.array(np.triu_indices(size, 1))
        pairs.append((places[:, :, None] + starts[sizes == size]).reshape(2, -1))
    return rows[np.hstack(pairs)]
