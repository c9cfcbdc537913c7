"""Writing a released model's predictions for a table, whole or a part at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from ..config import progress
from ..config.cleaning import Cleaning
from ..data.cleaning import cleaned
from ..data.reference import Reference
from ..evaluation.error_bands import PredictionInterval
from ..io.engine import LazyCells
from ..io.raw import Typing, typing_for
from ..io.reading import Cells
from ..io.schema import Notes, Table
from ..io.writing import write_table
from ..modeling.chain import Chain
from .reasons import Reasons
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
    rows: int
    """Those with a prediction."""
    blank: int
    """The rows that hold no data, and so have none."""
    unlike: list[str]
    """How the inputs are unlike those of training; of a table in parts, those of the first part that is."""

    def remarks(self, inputs: list[str]) -> Iterator[str]:
        """What the user should know of how the input was read. `inputs` are the model's columns."""
        notes = self.notes
        if notes.extra:
            yield f"Not used, as the training table lacks them: {', '.join(notes.extra)}."
        yield from notes.sentences(inputs)
        yield from self.unlike
        if self.blank:
            yield f"{self.blank:,} rows are empty, or hold names or totals, and have no prediction."
        if skipped := notes.how.get("ragged lines (skip)"):
            yield f"Lines with the wrong number of cells were skipped: {skipped}."
        if "Windows-1252" in (encoding := notes.how.get("encoding", "")):
            yield f"The file was read as {encoding}."


@dataclass(frozen=True)
class Answers:
    """What a model adds to a table."""

    chain: Chain
    labels: np.ndarray
    """How each of the chain's classes is written."""
    rules: Cleaning
    reference: Reference
    interval: PredictionInterval | None
    reasons: Reasons | None

    def added_to(self, cells: pd.DataFrame, table: Table) -> tuple[pd.DataFrame, list[str]]:
        """The cells with the answers, and what is unlike training in them."""
        inputs, blank = cleaned(table.frame, self.rules)[self.chain.inputs], cells.isna().all(axis="columns")
        output, classes = self.chain.output(inputs), self.chain.classes_
        decided = self.chain.decide(output)
        if len(classes):
            nullable = pd.array(self.labels, "str" if self.labels.dtype == object else None)
            decided = nullable[pd.Index(classes).get_indexer(decided)]
        added = {"prediction": decided} | {f"probability_{c}": output[:, at] for at, c in enumerate(classes)}
        if self.interval:
            added |= dict(
                zip(("prediction_low", "prediction_high"), self.interval.bands.around(output), strict=True)
            )
        if self.reasons:
            added |= self.reasons.columns(self.chain, inputs, output)
        answers = pd.DataFrame(added, cells.index).mask(blank, axis="index")
        renamed = {name: _free_name(name, cells) for name in added if name in cells}
        unlike = self.reference.remarks(inputs[~blank.to_numpy()], table.notes)
        return cells.rename(columns=renamed).join(answers), unlike


@progress.doing("predicting")
def write_predictions(
    released: Released,
    cells: Cells | LazyCells,
    out: Path,
    reference: Reference,
    reasons: Reasons | None = None,
) -> Predicted:
    """The input's own cells in their order, then `prediction` and the probability of each class."""
    has_types = out.suffix.lower() == ".parquet"
    labels = released.labels if has_types else released.chain.classes_
    answers = Answers(
        released.chain,
        labels,
        released.study.clean,
        reference,
        released.evaluation.prediction_interval,
        reasons,
    )
    if isinstance(cells, Cells):
        table = released.schema.apply(cells.frame, released.optional, cells.declared)
        frame, unlike = answers.added_to(cells.frame, table)
        write_table(frame := cells.with_layout(frame), out)
        return _summary(table.notes.model_copy(update={"how": cells.how}), frame, FIRST_ROWS, unlike)
    typing = typing_for(cells, released.schema, released.optional)
    parts = cells.write(partial(_predict_part, answers, typing), out, PREDICTING_BYTES)
    rows, blank = sum(part.rows for part in parts), sum(part.blank for part in parts)
    unlike = next((part.unlike for part in parts if part.unlike), [])
    return Predicted(Notes.summed([part.notes for part in parts]), parts[0].head, rows, blank, unlike)


def _predict_part(answers: Answers, typing: Typing, cells: pd.DataFrame) -> tuple[pd.DataFrame, Predicted]:
    table = typing(cells)
    frame, unlike = answers.added_to(cells, table)
    return frame, _summary(table.notes, frame, FIRST_ROWS if cells.index[0] == 0 else 0, unlike)


def _summary(notes: Notes, written: pd.DataFrame, shown: int, unlike: list[str]) -> Predicted:
    rows = written["prediction"].count()
    return Predicted(notes, written.head(shown).copy(), rows, len(written) - rows, unlike)


def _free_name(name: str, frame: pd.DataFrame) -> str:
    while name in frame:
        name = f"input_{name}"
    return name
