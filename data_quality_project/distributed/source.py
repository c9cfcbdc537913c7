"""Parquet files that workers read a part at a time, so that no process holds the table.

Not `dask.dataframe.read_parquet`, which loads a row group whole and may round long integers.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from ..config.errors import InputError
from ..config.reading import ReadOptions
from ..io.conventions import Conventions
from ..io.engine import LazyCells
from ..io.frames import Dtypes, MissingValues, Surveyed
from ..io.reading import NO_ROWS
from ..io.sources.files import concatenated_cells, reading, require_same_columns, with_partition
from ..io.sources.parquet import RowGroup, read_row_group, row_groups
from ..io.writing import join_parts, part_writer
from .partitioned import Partitioned, Selection
from .parts import batched, rows_at_a_time, transformed
from .scratch import whole_file
from .survey import Survey, sample_step

if TYPE_CHECKING:
    from .engine import PartitionedEngine


@dataclass(frozen=True)
class Slice:
    """What one task reads: a large row group, or several small ones."""

    source: Path
    start: int
    """The position of its first row in the table."""
    groups: list[RowGroup]

    def cells(self, columns: list[str], options: ReadOptions) -> Iterator[pd.DataFrame]:
        """As `Cells` holds them, but indexed by position in the whole table."""
        frames, start = self._frames(options), self.start
        for frame in frames if len(self.groups) == 1 else [concatenated_cells(list(frames))]:
            yield frame[columns].set_axis(pd.RangeIndex(start, start + len(frame)))
            start += len(frame)

    def _frames(self, options: ReadOptions) -> Iterator[pd.DataFrame]:
        for group in self.groups:
            group.path.stat()  # Outside `reading`, which would blame the file if the worker cannot see it.
            with reading(group.path):
                size = rows_at_a_time(group.rows, group.columns, group.size)
                for frame in read_row_group(group, size, options):
                    yield with_partition(frame, group.path, self.source)


@dataclass(frozen=True)
class ParquetSource(LazyCells):
    engine: PartitionedEngine
    slices: list[Slice]
    columns: list[str]
    rows: int
    options: ReadOptions
    how: dict[str, str]
    declared: Conventions

    def survey(self, target: str, missing: MissingValues) -> Surveyed:
        step = sample_step(self.rows, len(self.columns))
        of = partial(Survey.of, step=step, target=target, missing=missing)
        survey = Survey.merged(self._map(lambda parts: Survey.merged(map(of, parts))))
        return survey.cells(), survey.census()

    def transform[T](
        self, work: Callable[[pd.DataFrame], tuple[pd.DataFrame, T]], dtypes: Dtypes
    ) -> tuple[Partitioned, list[T]]:
        scratch = self.engine.scratch()
        written, summaries = zip(*self._by_parts(partial(transformed, work, scratch.path)), strict=True)
        return Partitioned(self.engine, Selection.whole(list(written), scratch), dtypes), list(summaries)

    def write[T](
        self, work: Callable[[pd.DataFrame], tuple[pd.DataFrame, T]], out: Path, needs: int
    ) -> list[T]:
        part_writer(out, self.rows)  # What cannot be written is refused before the work.
        scratch = self.engine.scratch()
        written = self._by_parts(partial(_written, work, out, scratch.path), needs)
        paths, summaries = zip(*written, strict=True)
        join_parts(list(paths), out)
        return list(summaries)

    def _by_parts[T](self, work: Callable[[pd.DataFrame], T], needs: int = 0) -> Iterator[T]:
        for answers in self._map(lambda parts: list(map(work, parts)), needs):
            yield from answers

    def _map[T](self, work: Callable[[Iterator[pd.DataFrame]], T], needs: int = 0) -> Iterator[T]:
        """`work` on the cells of each slice, in the table's order."""
        return self.engine.map(partial(_worked, work, self.columns, self.options), self.slices, needs)


def open_parquet(
    files: list[Path], source: Path, options: ReadOptions, engine: PartitionedEngine
) -> ParquetSource:
    """Only the files' footers are read."""
    groups, headers = [], {}
    for path in files:
        with reading(path):
            header, own = row_groups(path, options)
        if own:
            groups += own
            headers[path] = list(with_partition(header, path, source))
    if not groups:
        raise InputError(NO_ROWS)
    require_same_columns(headers)
    columns = next(iter(headers.values()))
    rows, slices, start = sum(group.rows for group in groups), [], 0
    most = rows_at_a_time(rows, len(columns), sum(group.size for group in groups))
    for run in batched(groups, lambda group: group.rows, most):
        slices.append(Slice(source, start, run))
        start += sum(group.rows for group in run)
    how = {"format": "Parquet"} | ({} if files == [source] else {"files": str(len(files))})
    return ParquetSource(engine, slices, columns, rows, options, how, Conventions.declared(options, how))


def _written[T](
    work: Callable[[pd.DataFrame], tuple[pd.DataFrame, T]], out: Path, folder: Path, cells: pd.DataFrame
) -> tuple[Path, T]:
    frame, summary = work(cells)
    start = cells.index[0]
    with whole_file(folder / str(start)) as unfinished:
        part_writer(out, first=start == 0)(frame, unfinished)
    return folder / str(start), summary


def _worked[T](
    work: Callable[[Iterator[pd.DataFrame]], T], columns: list[str], options: ReadOptions, rows: Slice
) -> T:
    return work(rows.cells(columns, options))
