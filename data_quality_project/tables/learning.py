"""Learning each column's kind and spelling, and the task, from a study's first table."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ..errors import InputError
from ..settings import renamer
from ..study import Study
from .conventions import Conventions
from .kinds import infer_kind, infer_task, word_kind
from .options import WORD_KINDS, Kind, Task
from .sources.cells import SAVED_INDEX
from .typed import Column, Typist
from .values.column import Census, Values
from .values.labels import commonest_spellings
from .values.words import Words, matching, sample, whole

MAX_CLASSES = 1000


def learn(
    cells: Mapping[str, pd.Series], study: Study, declared: Conventions, census: Mapping[str, Census]
) -> tuple[dict[str, Column], Task, Typist]:
    """The typist has the parsing done so far, so that typing the same table does not repeat it."""
    missing = declared_gaps(study, list(cells))
    values = {
        name: Values(name, column, missing.get(name, []), census.get(name)) for name, column in cells.items()
    }
    values = {name: held for name, held in values.items() if not _is_saved_index(held, study)}
    found = {name: infer_kind(held, is_time=name == study.time) for name, held in values.items()}
    kinds = {name: declared_kind(name, study) or _refined(values[name], kind) for name, kind in found.items()}
    typist = Typist(values, kinds, study.target, declared, is_source=True)
    target, task = _target(typist, found[study.target], study)
    kinds[study.target] = target.kind
    columns = {n: target if n == study.target else _column(typist, n, found[n], kinds[n]) for n in values}
    return columns, task, typist


def declared_kind(name: str, study: Study) -> Kind | None:
    """The `id` and the `group` are always words, since floats would round long ones."""
    declared = study.kinds.get(name)
    if name == study.time or declared in WORD_KINDS or name not in (study.id, study.group):
        return declared
    return "category" if name == study.group else "identifier"


def _refined(values: Values, found: Kind) -> Kind:
    return word_kind(values) if found == "category" else found


def declared_gaps(study: Study, names: list[str]) -> dict[str, list[str]]:
    missing = study.read.missing
    if isinstance(missing, list):
        return dict.fromkeys(names, missing)
    rename = renamer(names)
    return {rename(name, "read.missing"): gaps for name, gaps in missing.items()}


def _is_saved_index(values: Values, study: Study) -> bool:
    """Whole numbers in a leading column without a name, which the study does not mention."""
    if not values.name.startswith(SAVED_INDEX) or values.name in {*study.withheld, *study.kinds, study.time}:
        return False
    return whole(values.as_floats())


def _column(typist: Typist, name: str, found: Kind, kind: Kind) -> Column:
    """`found` is what the values look like, and `kind` what they are to be."""
    values = typist.values[name]
    missing = list(values.missing)
    if kind not in WORD_KINDS:
        return Column(kind=kind, missing=missing)
    if found in ("number", "boolean", "identifier") or (
        values.floats is not None and len(values.filled.levels)
    ):
        return Column(kind=kind, missing=missing, coded=True)
    return Column(
        kind=kind, missing=missing, markers=typist.markers(name), width=_padded_width(values.filled)
    )


def _padded_width(words: Words) -> int | None:
    levels = words.levels
    if not matching(sample(levels), r"\d+").all() or not matching(levels, r"0\d+").any():
        return None
    shortest, longest = pc.min_max(pc.utf8_length(levels)).as_py().values()
    return longest if shortest == longest else None


def _target(typist: Typist, found: Kind, study: Study) -> tuple[Column, Task]:
    name, values = study.target, typist.values[study.target]
    declared = study.kinds.get(name)
    task = study.task or ("regression" if declared == "number" else None)
    if not task and not declared and found == "number" and _has_many_values(values):
        task = "regression"  # known without spelling out every value
    if task != "regression":
        column = _column(typist, name, found, "category")
        words = typist.words(name, column)
        column.labels = commonest_spellings(words) if column.coded else []
        classes = len(column.labels or words.levels.unique())
        task = task or infer_task(values, typist.kinds[name], classes)
        if task != "regression":
            _require_few_classes(name, task, classes)
            return column, "binary" if classes == 2 else task
    if values.floats is None and found not in ("number", "boolean"):
        readable = values.numbers.readable
        if 2 * readable.sum() < len(readable):
            raise InputError(f"task: regression needs numbers, and the target {name!r} does not hold them.")
    return _column(typist, name, found, "number"), "regression"


def _has_many_values(values: Values) -> bool:
    return len(np.unique(sample(values.as_floats(), 5 * MAX_CLASSES))) > MAX_CLASSES


def _require_few_classes(name: str, task: Task, classes: int) -> None:
    if classes > (2 if task == "binary" else MAX_CLASSES):
        limit = "`task: binary` needs two" if task == "binary" else f"the limit is {MAX_CLASSES:,}"
        raise InputError(
            f"The target {name!r} has {classes:,} classes, and {limit}. Set another `task` or `target`."
        )
