"""Learning each column's kind and spelling, and the task, from a study's first table."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ..errors import InputError
from ..settings import renamer
from ..study import Study
from .kinds import infer_kind, infer_task, word_kind
from .options import Kind, Task
from .sources.cells import UNNAMED
from .typed import Column, Typist, label_meanings
from .values.column import Values
from .values.words import Words, matching, sample

WORD_KINDS = ("category", "text", "identifier")
MAX_CLASSES = 1000


def learn(
    cells: pd.DataFrame, study: Study, semicolons: bool = False
) -> tuple[dict[str, Column], Task, Typist]:
    """The typist has the parsing done so far, so that typing the same table does not repeat it."""
    missing = _declared_gaps(study, list(cells))
    values = {name: Values(name, column, missing.get(name, [])) for name, column in cells.items()}
    values = {name: held for name, held in values.items() if not _is_saved_index(held, study)}
    found = {name: infer_kind(held, is_time=name == study.time) for name, held in values.items()}
    kinds = {
        name: declared_kind(name, study) or _with_words(held, found[name]) for name, held in values.items()
    }
    typist = Typist(values, kinds, semicolons)
    target, task = _target(typist, found[study.target], study)
    kinds[study.target] = target.kind
    columns = {
        name: target if name == study.target else _column(typist, name, found[name], study) for name in values
    }
    return columns, task, typist


def declared_kind(name: str, study: Study) -> Kind | None:
    """The `id` and the `group` are always words, since floats would round long ones."""
    declared = study.kinds.get(name)
    if name == study.time or (declared in WORD_KINDS or name not in (study.id, study.group)):
        return declared
    return "category" if name == study.group else "identifier"


def _with_words(values: Values, found: Kind) -> Kind:
    return word_kind(values.words) if found == "category" else found


def _declared_gaps(study: Study, names: list[str]) -> dict[str, list[str]]:
    missing = study.read.missing
    if isinstance(missing, list):
        return dict.fromkeys(names, missing)
    rename = renamer(names)
    return {rename(name, "read.missing"): gaps for name, gaps in missing.items()}


def _is_saved_index(values: Values, study: Study) -> bool:
    """Whole numbers in a leading column without a name, which the study does not mention."""
    if not values.name.startswith((f"{UNNAMED}0", "__index_level_")) or values.floats is None:
        return False
    return values.name not in {*study.withheld, *study.kinds, study.time} and not (values.floats % 1).any()


def _column(typist: Typist, name: str, found: Kind, study: Study, kind: Kind | None = None) -> Column:
    values, kind = typist.values[name], kind or typist.kinds[name]
    column = Column(kind=kind, missing=list(values.missing))
    if kind == "date" and values.cells.dtype.kind != "M":
        column.other_way = _first_known(values.dates.shows_other, study.read.day_first)
    elif kind == "number":
        comma = None if study.read.decimal is None else study.read.decimal == ","
        column.other_way = _first_known(values.numbers.shows_other if values.floats is None else False, comma)
    elif kind in WORD_KINDS:
        levels = values.filled.levels
        column.coded = found in ("number", "boolean", "identifier") or (
            values.floats is not None and len(levels) > 0
        )
        if not column.coded:
            column.markers = typist.markers(name, is_target=name == study.target)
            if len(levels) and matching(sample(levels), r"\d+").all() and matching(levels, r"0\d+").any():
                shortest, longest = pc.min_max(pc.utf8_length(levels)).as_py().values()
                column.width = longest if shortest == longest else None
    return column


def _first_known(*choices: bool | None) -> bool | None:
    return next((choice for choice in choices if choice is not None), None)


def _target(typist: Typist, found: Kind, study: Study) -> tuple[Column, Task]:
    name, values = study.target, typist.values[study.target]
    declared, task = study.kinds.get(name), study.task
    if task is None and declared == "number":
        task = "regression"
    many = values.floats is not None and len(np.unique(sample(values.floats, 5 * MAX_CLASSES))) > MAX_CLASSES
    if task is None and declared is None and found == "number" and many:
        task = "regression"  # known without spelling out every value
    if task != "regression":
        column = _column(typist, name, found, study, "category")
        words = typist.words(name, column)
        if column.coded:
            column.labels = _commonest_spellings(words)
        classes = len(column.labels or words.levels.unique())
        task = task or infer_task(values, typist.kinds[name], classes)
    if task == "regression":
        if (
            values.floats is None
            and found != "boolean"
            and values.numbers.readable.sum() <= len(values.filled.levels) / 2
        ):
            raise InputError(f"task: regression needs numbers, and the target {name!r} does not hold them.")
        return _column(typist, name, found, study, "number"), task
    if classes > (2 if task == "binary" else MAX_CLASSES):
        limit = "`task: binary` needs two" if task == "binary" else f"the limit is {MAX_CLASSES:,}"
        raise InputError(
            f"The target {name!r} has {classes:,} classes, and {limit}. Set another `task` or `target`."
        )
    return column, "binary" if classes == 2 else task


def _commonest_spellings(words: Words) -> list[str]:
    spellings = zip(-words.counts, words.levels.to_pylist(), label_meanings(words.levels), strict=True)
    chosen: dict[float | str, str] = {}
    for _, text, meaning in sorted(spellings, key=lambda spelling: spelling[:2]):
        chosen.setdefault(meaning, text)
    return sorted(chosen.values())
