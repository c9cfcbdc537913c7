"""Sizes past which a source is refused before it can exhaust memory."""

from ...config.errors import InputError
from ...config.reading import ReadOptions

MB = 2**20
MAX_COLUMNS = 20_000
MAX_CELL_CHARACTERS = 1_000_000
MAX_UNPACKED = 8192 * MB
MAX_PACKING_RATIO = 200
"""Real tables pack about 5 to 50 times."""
ALWAYS_UNPACKED = 256 * MB
"""A file may unpack to this much whatever its ratio."""


def require_few_columns(count: int) -> None:
    if count > MAX_COLUMNS:
        raise InputError(f"The table has {count:,} columns, and the limit is {MAX_COLUMNS:,}.")


def cell_too_long(where: str) -> InputError:
    return InputError(
        f"A cell {where} is longer than the limit of {MAX_CELL_CHARACTERS:,} characters. "
        f"Look for a quote that is never closed."
    )


def require_room(size: int, options: ReadOptions, packed: int | None = None) -> None:
    """Refuse `size` bytes, which came out of `packed` bytes if the file is compressed."""
    limit = MAX_UNPACKED
    if options.max_unpacked_mb:
        limit = options.max_unpacked_mb * MB
    elif packed is not None:
        limit = min(limit, max(ALWAYS_UNPACKED, MAX_PACKING_RATIO * packed))
    if size > limit:
        raise InputError(
            f"Unpacked, the table is larger than the limit of {limit // MB:,} MB. "
            f"If it really is that large, raise `read: {{max_unpacked_mb: ...}}`."
        )
