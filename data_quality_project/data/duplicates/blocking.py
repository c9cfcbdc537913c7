"""Finding the few pairs of rows worth comparing, without looking at all pairs."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np

from ..arrays import Positions, run_lengths
from ..fingerprints import Hashes
from .fields import Fields
from .matching import Field

FIRST_FIELDS = 4
"""So many fields tell most rows apart, and the rest need be hashed only for the other rows."""
LARGEST_BLOCK = 10
"""Rows that share a key are paired once there are no more of them than this."""
ROWS_PER_SEARCH = 400_000
"""A search makes as many passes over the table as fit in this many rows."""
PASSES = (4, 16)
"""The fewest and the most passes. Each is another try at finding an edited copy."""
SPARE_BITS = 2
"""A key has this many bits more than it takes to number the rows."""


def identical_rows(table: Fields, count: int) -> Positions:
    """For each row, the position of the first row that is equal to it in every field."""
    rows, keys, used = np.arange(count), np.zeros(count, np.uint64), 0
    while len(rows) and used < len(table.all):  # now and then, drop the rows that are already alone
        more = table.all[used : max(FIRST_FIELDS, 2 * used)]
        keys, used = _extended(keys, table.keys(more, rows)), used + len(more)
        tied = _blocks(keys)[0]
        rows, keys = rows[tied], keys[tied]
    first = np.arange(count)
    _, leaders, block = np.unique(keys, return_index=True, return_inverse=True)
    first[rows] = rows[leaders][block]
    return first


def candidate_pairs(table: Fields, rows: Positions) -> Iterator[Positions]:
    """Batches of pairs, each of shape (2, pairs), among `rows` that are alike in several fields.

    Every field is left out of some pass, so that no single edit can hide a copy.
    """
    fields, needed = table.all, np.log2(len(rows)) + SPARE_BITS
    if len(rows) > ROWS_PER_SEARCH and not any(
        bits > needed for bits in accumulate(f.entropy for f in fields)
    ):
        return  # in so coarse a table most rows have a near match by chance, and the search would be long
    passes = int(np.clip(ROWS_PER_SEARCH // len(rows), *PASSES))
    rng = np.random.default_rng(0)
    shares = max(2, min(passes, len(fields)))
    for number in range(passes):
        kept = [fields[n] for n in rng.permutation(len(fields)) if n % shares != number % shares]
        yield from _one_pass(table, kept, rows, offset=rng.uniform(0.1, 0.9))


def _one_pass(table: Fields, fields: Sequence[Field], rows: Positions, offset: float) -> Iterator[Positions]:
    """Add fields to the key until the blocks are small; pair the rows of those, and go on with the rest."""
    keys, wanted, used = np.zeros(len(rows), np.uint64), np.log2(len(rows)) + SPARE_BITS, 0
    for count, field in enumerate(fields, 1):
        wanted -= field.bin_bits
        if wanted > 0 and count < len(fields):
            continue
        keys, used = _extended(keys, table.keys(fields[used:count], rows, offset)), count
        order, sizes = _blocks(keys)
        yield _pairs_within(rows[order], sizes)
        crowded = order[np.repeat(sizes > LARGEST_BLOCK, sizes)]
        if not len(crowded):
            return
        rows, keys, wanted = rows[crowded], keys[crowded], np.log2(sizes.max())
    order, sizes = _blocks(table.keys(fields, rows))  # the grid was too coarse, so go by exact values
    yield _pairs_within(rows[order], sizes)


def _extended(keys: Hashes, more: Hashes) -> Hashes:
    """Keys that are equal where both are. It overwrites its arguments, to save memory."""
    keys *= np.uint64(0x9E3779B97F4A7C15)
    more += keys
    return more


def _blocks(keys: Hashes) -> tuple[Positions, Positions]:
    """The positions of the keys that repeat, with equal keys together, and the size of each run of them.

    Each position is packed into the low bits of its key, as sorting is several times faster than `argsort`.
    """
    low = np.uint64(2 ** len(keys).bit_length() - 1)
    packed = keys & ~low
    packed |= np.arange(len(keys), dtype=np.uint64)
    packed.sort()
    as_next = packed[1:] ^ packed[:-1] <= low
    packed = packed[np.append(as_next, False) | np.append(False, as_next)]
    return (packed & low).view(np.intp), run_lengths(packed | low) if len(packed) else np.zeros(0, np.intp)


def _pairs_within(rows: Positions, sizes: Positions) -> Positions:
    small = sizes <= LARGEST_BLOCK
    starts, sizes = (sizes.cumsum() - sizes)[small], sizes[small]
    pairs = [np.empty((2, 0), np.intp)]
    for size in np.unique(sizes):
        places = np.array(np.triu_indices(size, 1))
        pairs.append((places[:, :, None] + starts[sizes == size]).reshape(2, -1))
    return rows[np.hstack(pairs)]
