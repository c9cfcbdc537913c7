"""Learning each column's kind and spelling, and the task."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ..config.reading import WORD_KINDS, Kind, Task
from ..config.settings import renamer
from ..config.study import Study
from .column import Column
from .kinds import infer_kind, word_kind
from .sources.cells import SAVED_INDEX
from .target import learn_target
from .typed import words_of
from .values.column import Census, Values
from .values.labels import lossy_codes
from .values.words import MARKERS, Words, among, matching, sample, whole


def values_of(
    cells: Mapping[str, pd.Series], study: Study, census: Mapping[str, Census]
) -> dict[str, Values]:
    """Each column of a source. They keep what is parsed, so that typing the table does not repeat it."""
    missing = declared_missing(study, list(cells))
    return {
        name: Values(name, column, missing.get(name, []), census.get(name)) for name, column in cells.items()
    }


def learn(values: Mapping[str, Values], study: Study, share: float) -> tuple[dict[str, Column], Task]:
    """The `values` are this `share` of their table's rows."""
    found = {name: infer_kind(held, share, is_time=name == study.time) for name, held in values.items()}
    kinds = {name: declared_kind(name, study) or _refined(values[name], kind) for name, kind in found.items()}
    not_words = (values[name] for name, kind in kinds.items() if kind not in WORD_KINDS)
    markers = set().union(*(held.markers_held() for held in not_words))
    target = study.target
    columns = {
        name: _column(
            values[name], found[name], "category" if name == target else kind, markers, name == target
        )
        for name, kind in kinds.items()
    }
    task: Task = "none"
    if target:
        columns[target], task = learn_target(
            values[target], columns[target], found[target], kinds[target], study
        )
    return {name: _with_codes(values[name], column) for name, column in columns.items()}, task


def declared_kind(name: str, study: Study) -> Kind | None:
    """The `id` and the `group` are always words, since floats would round long ones."""
    declared = study.kinds.get(name)
    if name == study.time or declared in WORD_KINDS or name not in (study.id, study.group):
        return declared
    return "category" if name == study.group else "identifier"


def declared_missing(study: Study, names: list[str]) -> dict[str, list[str]]:
    """The split reads the target, time and group before any cleaning, so their codes are missing as read."""
    missing = study.read.missing
    if isinstance(missing, list):
        declared = dict.fromkeys(names, missing)
    else:
        rename = renamer(names)
        declared = {rename(name, "read.missing"): values for name, values in missing.items()}
    early = study.clean.missing.keys() & {study.target, study.time, study.group}
    return declared | {name: [*declared.get(name, []), *study.clean.missing[name]] for name in early}


def is_saved_index(values: Values, study: Study) -> bool:
    """Whole numbers in a leading column without a name, which the study does not mention."""
    if not values.name.startswith(SAVED_INDEX) or values.name in {*study.withheld, *study.kinds, study.time}:
        return False
    return whole(values.as_floats())


def _refined(values: Values, found: Kind) -> Kind:
    return word_kind(values) if found == "category" else found


def _column(values: Values, found: Kind, kind: Kind, table_markers: set[str], is_target: bool) -> Column:
    """`found` is what the values look like, and `kind` what they are to be."""
    missing = list(values.missing)
    if kind in ("number", "date"):
        notation = values.number_notation if kind == "number" else values.date_notation
        return Column(kind=kind, missing=missing, notation=notation)
    if kind == "boolean":
        return Column(kind=kind, missing=missing)
    if found in ("number", "boolean", "identifier") or (
        values.floats is not None and len(values.filled.levels)
    ):
        return Column(kind=kind, missing=missing, coded=True)
    markers = _markers(values, table_markers, is_target)
    return Column(
        kind=kind, missing=missing, markers=markers, width=_padded_width(values.filled), normalized=True
    )


def _markers(values: Values, table_markers: set[str], is_target: bool) -> dict[str, bool]:
    """A marker among words is missing if the table writes missing numbers so, unless it is a code."""
    held, others, words = values.markers_held(), values.filled.levels, values.words
    if not len(others) or (is_target and len(others) > 1):
        missing = held
    else:
        # A column that often leaves cells empty means something else by its markers.
        often_empty = 10 * np.count_nonzero(words.codes < 0) > words.counts[among(words.levels, held)].sum()
        missing = set() if often_empty else table_markers
    markers = {marker: marker in missing for marker in sorted(held)}
    if len(others) and matching(sample(others), r"[A-Z]{2}|APAC|EMEA|LATAM").mean() >= 0.5:
        markers["NA"] = False  # Namibia, or North America
    return markers


def _padded_width(words: Words) -> int | None:
    levels = words.levels
    if not matching(sample(levels), r"\d+").all() or not matching(levels, r"0\d+").any():
        return None
    shortest, longest = pc.min_max(pc.utf8_length(levels)).as_py().values()
    return longest if shortest == longest else None


def _with_codes(values: Values, column: Column) -> Column:
    """With the categories that pandas or a spreadsheet would change."""
    if column.kind != "category" or column.width or not values.is_text or (column.labels and column.coded):
        return column
    levels = words_of(values, column).levels
    lookalikes = sorted(set(levels.filter(among(levels, (*MARKERS, "None"))).to_pylist()))
    return column.model_copy(update={"codes": lossy_codes(levels), "lookalikes": lookalikes})
