"""Parquet files that workers read a few rows at a time, so that no process holds the table."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TypeVar

import pandas as pd

from ..config.reading import ReadOptions
from ..io.conventions import Conventions
from ..io.sources.files import concatenated_cells, reading, require_same_columns, with_partition
from ..io.sources.parquet import RowGroup, read_row_group, row_groups
from .partitioned import batched
from .parts import rows_at_a_time
from .workers import Cluster

T = TypeVar("T")


@dataclass(frozen=True)
class Piece:
    """One large row group, or several small ones."""

    source: Path
    start: int
    """The position of its first row in the table."""
    groups: list[RowGroup]

    def cells(self, columns: list[str], options: ReadOptions) -> Iterator[pd.DataFrame]:
        """As `Cells` holds them, but indexed by position in the whole table."""
        frames, start = self._frames(options), self.start
        for frame in frames if len(self.groups) == 1 else [concatenated_cells(list(frames))]:
            yield frame[columns].set_axis(pd.RangeIndex(start, start := start + len(frame)))

    def _frames(self, options: ReadOptions) -> Iterator[pd.DataFrame]:
        for group in self.groups:
            group.path.stat()  # A file that only the worker lacks is no fault of the file's.
            with reading(group.path):
                size = rows_at_a_time(group.rows, group.columns, group.size)
                for frame in read_row_group(group, size, options):
                    yield with_partition(frame, group.path, self.source)


@dataclass(frozen=True)
class Pieces:
    cluster: Cluster
    pieces: list[Piece]
    columns: list[str]
    rows: int
    options: ReadOptions
    how: dict[str, str]
    declared: Conventions = field(default_factory=Conventions)

    def map(self, work: Callable[[Iterator[pd.DataFrame]], T], needs: int = 0) -> Iterator[T]:
        """`work` on the cells of each piece, in the table's order."""
        return self.cluster.map(partial(_worked, work, self.columns, self.options), self.pieces, needs)


def in_pieces(files: list[Path], source: Path, options: ReadOptions, cluster: Cluster) -> Pieces:
    """Only the files' footers are read."""
    groups, headers = [], {}
    for path in files:
        with reading(path):
            header, own = row_groups(path, options)
        if own:
            groups += own
            headers[path] = list(with_partition(header, path, source))
    require_same_columns(headers)
    columns = next(iter(headers.values()), [])
    rows, pieces, start = sum(group.rows for group in groups), [], 0
    most = rows_at_a_time(rows, len(columns), sum(group.size for group in groups))
    for run in batched(groups, lambda group: group.rows, most):
        pieces.append(Piece(source, start, run))
        start += sum(group.rows for group in run)
    how = {"format": "Parquet"} | ({} if files == [source] else {"files": str(len(files))})
    return Pieces(cluster, pieces, columns, rows, options, how, Conventions.declared(options, how))


def _worked(
    work: Callable[[Iterator[pd.DataFrame]], T], columns: list[str], options: ReadOptions, piece: Piece
) -> T:
    return work(piece.cells(columns, options))
