"""CSV and its dialects. Every cell stays the text that was saved.

Arrow parses a regular file. Any other goes through the `csv` module, which is
slower but knows the line of each row.
"""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ...config.errors import InputError
from ...config.reading import ReadOptions
from .cells import Cells, listed
from .grid import table_below
from .header import SAMPLE_ROWS, extent, header_position
from .limits import MAX_CELL_CHARACTERS, MB, cell_too_long, require_few_columns

DELIMITERS = "\t;|,"
"""In order of preference. The comma is last, since it is also common in numbers and names."""
SAMPLE_BYTES = 4 * MB
"""The dialect and the header are found in this much of the file."""
BLOCK_BYTES = 32 * MB
"""Arrow fails on a row that is longer than its block."""
BATCH_CELLS = 1_000_000
"""The slow path holds this many cells as Python strings at a time."""

Dialect = dict[str, Any]


def read_delimited(data: bytes, options: ReadOptions, how: dict[str, str]) -> Cells:
    csv.field_size_limit(max(csv.field_size_limit(), 2 * SAMPLE_BYTES))
    dialect = _dialect(data, options)
    head = _first_rows(data, dialect)
    if not any(map(extent, head)):
        raise InputError("The file is empty: it has no header and no rows.")
    position = header_position(head, options)
    header = head[position]
    if max(map(len, header)) > MAX_CELL_CHARACTERS:
        raise cell_too_long("in the header")
    require_few_columns(len(header))
    how = {"format": "CSV", **how, "delimiter": dialect["delimiter"]}
    if position:
        how["rows above the header"] = str(position)
    body = _regular_body(data, dialect, position, len(header))
    if body is None:
        ragged: list[int] = []
        rows = _fitted_rows(
            islice(_numbered_rows(data, dialect), position + 1, None), header, options, ragged
        )
        body = _table_of(rows, len(header))
        if ragged:
            how[f"ragged lines ({options.ragged_rows})"] = listed(ragged)
    return table_below(header, body.to_pandas(), options, how)


def _lines(data: bytes, errors: str = "strict") -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(data), "utf-8", errors, newline="")


def _first_rows(data: bytes, dialect: Dialect) -> list[list[str]]:
    return list(islice(csv.reader(_lines(data[:SAMPLE_BYTES], "ignore"), **dialect), SAMPLE_ROWS))


def _dialect(data: bytes, options: ReadOptions) -> Dialect:
    """The delimiter is the one that gives the most known names, or cuts the most rows to the same width."""
    sample = data[:SAMPLE_BYTES]

    def dialect(delimiter: str) -> Dialect:
        padded = f'{delimiter} "'.encode() in sample and f'{delimiter}"'.encode() not in sample
        return {"delimiter": delimiter, "skipinitialspace": padded or delimiter == " "}

    def fit(delimiter: str) -> tuple[int, float]:
        rows = _first_rows(sample, dialect(delimiter))
        widths = Counter(len(row) for row in rows if extent(row))
        agreement = max((count / widths.total() for width, count in widths.items() if width > 1), default=0)
        return max(map(options.known_names, rows), default=0), agreement

    held = [mark for mark in (options.delimiter, *DELIMITERS) if mark and mark.encode() in sample]
    if options.delimiter in held and not options.is_later:
        return dialect(held[0])
    return dialect(max([*held, ","], key=fit))


def _regular_body(data: bytes, dialect: Dialect, position: int, width: int) -> pa.Table | None:
    """The rows below the header, if each is one line of `width` cells."""
    reader = csv.reader(_lines(data), **dialect)
    if (
        dialect["skipinitialspace"]
        or not list(islice(reader, position + 1))
        or reader.line_num > position + 1
    ):
        return None
    names = [str(n) for n in range(width)]
    with suppress(pa.ArrowInvalid):
        body = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(column_names=names, skip_rows=position + 1, block_size=BLOCK_BYTES),
            pyarrow.csv.ParseOptions(
                delimiter=dialect["delimiter"], newlines_in_values=b'"' in data, ignore_empty_lines=width > 1
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.large_string()),
                null_values=[""],
                strings_can_be_null=True,
            ),
        )
        lines = max(data.count(b"\n"), data.count(b"\r")) + (not data.endswith((b"\n", b"\r")))
        # A quote that is never closed swallows the following lines and Arrow does not complain.
        if b'"' not in data or lines == position + 1 + len(body) or not any(map(_spans_lines, body.columns)):
            return body
    return None


def _spans_lines(column: pa.ChunkedArray) -> bool:
    return any(pc.any(pc.match_substring(column, end)).as_py() for end in "\n\r")


def _numbered_rows(data: bytes, dialect: Dialect) -> Iterator[tuple[int, list[str]]]:
    """Each row, with the line that it starts on."""
    pending: list[str] = []

    def remembered() -> Iterator[str]:
        for text in _lines(data):
            pending.append(text)
            yield text

    line = 1
    try:
        for row in csv.reader(remembered(), **dialect):
            if len(pending) > 1:
                list(csv.reader(pending, strict=True, **dialect))
            yield line, row
            line += len(pending)
            pending.clear()
    except csv.Error as error:
        if "field limit" in str(error):
            raise cell_too_long(f"on line {line}") from None
        raise InputError(f"A quote on line {line} is never closed. Close it or remove it.") from None


def _fitted_rows(
    rows: Iterator[tuple[int, list[str]]], header: list[str], options: ReadOptions, ragged: list[int]
) -> Iterator[list[str]]:
    """Rows as wide as the header. The lines of those that were skipped or padded are added to `ragged`."""
    width, named = len(header), extent(header)
    for line, row in rows:
        if len(row) != width and extent(row) and (len(row) < named or extent(row) > width):
            ragged.append(line)
            if options.ragged_rows == "skip":
                continue
            if options.ragged_rows == "refuse" or len(row) > width:
                pad = ", or `pad` to count the absent cells as missing" if len(row) < width else ""
                cells = "cells" if len(row) > 1 else "cell"
                raise InputError(
                    f"The row on line {line} has {len(row)} {cells} and the header has "
                    f"{named}. Mend it, or set `read: {{ragged_rows: skip}}` to leave such rows out{pad}."
                )
        if len(row) > 1 or extent(row) or width == 1:  # Otherwise it is an empty line, and not a row.
            yield row if len(row) == width else (row + [""] * width)[:width]


def _table_of(rows: Iterator[list[str]], width: int) -> pa.Table:
    schema = pa.schema((str(n), pa.large_string()) for n in range(width))
    batches = []
    while batch := list(islice(rows, BATCH_CELLS // width)):
        columns = [[cell or None for cell in column] for column in zip(*batch, strict=True)]
        batches.append(pa.record_batch(columns, schema=schema))
    return pa.Table.from_batches(batches, schema)
