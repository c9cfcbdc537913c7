"""Writing a released model's predictions for a table, whole or piece by piece."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pandas as pd

from .. import progress
from ..cluster.scratch import whole_file
from ..fitting.chain import Chain
from ..tables.loading import Typing, summed, typing_of
from ..tables.reading import Cells, Pieces
from ..tables.schema import Notes
from ..tables.writing import join_pieces, piece_writer, write_table
from .released import Released

FIRST_ROWS = 5
PREDICTING_BYTES = 350 * 2**20
"""What a worker needs for scikit-learn, and for a part at each step of the chain."""


@dataclass(frozen=True)
class Predicted:
    notes: Notes
    """What reading the input found."""
    head: pd.DataFrame
    """The first rows written."""


@progress.doing("predicting")
def write_predictions(released: Released, cells: Cells | Pieces, out: Path) -> Predicted:
    """The input's own cells in their order, then `prediction` and the probability of each class."""
    if isinstance(cells, Cells):
        table = released.schema.apply(cells.frame, released.optional, cells.declared)
        frame = _with_predictions(released.chain, cells.frame, table.frame)
        write_table(frame, out)
        return Predicted(table.notes, frame.head(FIRST_ROWS))
    piece_writer(out, cells.rows)  # What cannot be written is refused before the work.
    scratch, typing = cells.cluster.scratch(), typing_of(cells, released.schema, released.optional)
    task = partial(_predict_pieces, released.chain, typing, out, scratch.path)
    written = [pair for some in cells.map(task, PREDICTING_BYTES) for pair in some]
    join_pieces([path for path, _ in written], out)
    return Predicted(summed([predicted.notes for _, predicted in written]), written[0][1].head)


def _predict_pieces(
    chain: Chain, typing: Typing, out: Path, folder: Path, pieces: Iterator[pd.DataFrame]
) -> list[tuple[Path, Predicted]]:
    written = []
    for cells in pieces:
        table, start = typing(cells), cells.index[0]
        frame, path = _with_predictions(chain, cells, table.frame), folder / str(start)
        with whole_file(path) as unfinished:
            piece_writer(out, first=start == 0)(frame, unfinished)
        written.append((path, Predicted(table.notes, frame.head(0 if start else FIRST_ROWS).copy())))
    return written


def _with_predictions(chain: Chain, cells: pd.DataFrame, typed: pd.DataFrame) -> pd.DataFrame:
    output = chain.output(typed)
    added = {"prediction": chain.decide(output)}
    added |= {f"probability_{label}": output[:, at] for at, label in enumerate(chain.classes_)}
    clashing = {name: _free_name(name, cells) for name in added if name in cells}
    return cells.rename(columns=clashing).assign(**added)


def _free_name(name: str, frame: pd.DataFrame) -> str:
    while name in frame:
        name = f"input_{name}"
    return name
