"""Learning the task, and the target's classes."""

import numpy as np
import pandas as pd

from ..errors import InputError
from ..study import Study
from .column import Column
from .kinds import FEW_VALUES, named
from .options import Kind, Task
from .typed import words_of
from .values.column import Values
from .values.labels import class_labels
from .values.words import Floats, sample, whole

MAX_CLASSES = 1000
STRAY_ROWS = 2
"""A third label on so few rows can be neither learned nor scored."""
STRAY_SHARE = 0.1
"""Such labels are mistakes if all together have less than this share of the rarer class's rows."""
THIN_TAIL = 0.02
"""Counts peter out: the largest has at most this share of the rows. Codes and ratings have more."""

_CLASS_NAME = r"(.* )?(class|label|category|type|cluster|code)( id)?"


def learn_target(
    values: Values, as_words: Column, found: Kind, kind: Kind, study: Study
) -> tuple[Column, Task]:
    """`found` is what the values look like, and `kind` what they would be as a feature."""
    declared = study.kinds.get(study.target)
    task = study.task or ("regression" if declared == "number" else None)
    if not task and not declared and found == "number" and _are_measures(values):
        task = "regression"
    if task != "regression":
        column = _with_classes(values, as_words, may_be_binary=task != "multiclass")
        classes = len(column.labels) - len(column.strays)
        task = task or _inferred_task(values, kind, classes)
        if task != "regression":
            _require_few_classes(values.name, task, classes)
            return column, "binary" if classes == 2 else task
    if values.floats is None and found not in ("number", "boolean"):
        readable = values.numbers.readable
        if 2 * readable.sum() < len(readable):
            raise InputError(
                f"task: regression needs numbers, and the target {values.name!r} does not hold them."
            )
    return Column(kind="number", missing=as_words.missing, notation=values.number_notation), "regression"


def _are_measures(values: Values) -> bool:
    """What can be told without spelling out every value."""
    numbers = values.as_floats()
    if len(np.unique(sample(numbers, 5 * MAX_CLASSES))) > MAX_CLASSES:
        return True
    return not named(values.name, _CLASS_NAME) and _are_counts(numbers[np.isfinite(numbers)])


def _are_counts(numbers: Floats) -> bool:
    """Whether they run 0, 1, 2 and on, growing rarer as counts of events do and codes for classes do not."""
    held, rows = np.unique(numbers, return_counts=True)
    if held[:3].tolist() != [0, 1, 2] or not whole(held):
        return False
    shares = rows / rows.sum()
    if len(held) == 3:
        return bool(shares[2] <= THIN_TAIL and shares[1] < shares[0] / 2)
    peters_out = shares[-1] <= THIN_TAIL and shares[-2] < shares.max() / 2 and shares.argmax() < len(held) / 2
    return bool(peters_out or (shares[0] > 1 / 2 and (np.diff(shares) < 0).all()))


def _with_classes(values: Values, column: Column, may_be_binary: bool) -> Column:
    column = column.model_copy(update={"labels": class_labels(words_of(values, column), column.coded)})
    if len(column.labels) > 2 and may_be_binary and not values.census:  # A sample cannot show how rare.
        rows = pd.Series(words_of(values, column).categorical()).value_counts()
        if rows.iloc[2] <= STRAY_ROWS and rows.iloc[2:].sum() < STRAY_SHARE * rows.iloc[1]:
            column.strays = sorted(rows.index[2:])
    return column


def _inferred_task(values: Values, kind: Kind, classes: int) -> Task:
    if kind == "date":
        raise InputError(f"The target {values.name!r} holds dates. Predict a number, such as days to go.")
    scattered = kind == "category" and classes > max(FEW_VALUES, values.words.counts.sum() / 2)
    if scattered or kind in ("identifier", "text"):
        raise InputError(
            f"The target {values.name!r} looks like {'free text' if kind == 'text' else 'an identifier'}: "
            f"its values hardly repeat, so there is nothing to predict. Choose another `target`, or if it "
            f"is a measure set `task: regression`."
        )
    if classes <= 2:
        return "binary"
    if kind != "number":
        return "multiclass"
    numbers = values.as_floats()
    numbers = numbers[np.isfinite(numbers)]
    few = classes <= FEW_VALUES or named(values.name, _CLASS_NAME)
    return "multiclass" if few and whole(numbers) and len(numbers) >= 3 * classes else "regression"


def _require_few_classes(name: str, task: Task, classes: int) -> None:
    if classes > (2 if task == "binary" else MAX_CLASSES):
        limit = "`task: binary` needs two" if task == "binary" else f"the limit is {MAX_CLASSES:,}"
        raise InputError(
            f"The target {name!r} has {classes:,} classes, and {limit}. Set another `task` or `target`."
        )
