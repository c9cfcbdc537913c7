"""Learning the task, and the target's classes."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ..config.errors import InputError
from ..config.reading import Kind, Task
from ..config.study import Study
from .column import Column
from .kinds import FEW_VALUES, MOSTLY, named
from .typed import words_of
from .values.column import Values
from .values.labels import are_truths, class_labels
from .values.words import EXACT_INTEGERS, TRUTHS, Floats, among, sample, whole

MAX_CLASSES = 1000
"""More are surely measurements or identifiers."""
RARE_ROWS = 2
"""A third label on so few rows can be neither learned nor scored."""
RARE_SHARE = 0.1
"""Such labels are mistakes if all together have less than this share of the rarer class's rows."""
THIN_TAIL = 0.05
"""Counts have a thin tail: the largest has at most this share of the rows. Codes and ratings have more."""
RATINGS = 5
"""Up to this many values that start at 1 are a rating scale, and not counts."""

_CLASS_NAME = r"(.* )?(class|label|category|type|cluster|code|diagnosis|outcome|status|stage)( id)?"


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
        classes = len(column.labels) - len(column.rare_labels)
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
    """Whether the numbers are plainly no classes. It spares a long column the search for labels."""
    numbers = values.as_floats()
    if len(np.unique(sample(numbers, 5 * MAX_CLASSES))) > MAX_CLASSES:
        return True
    return not named(values.name, _CLASS_NAME) and _are_counts(numbers[np.isfinite(numbers)])


def _are_counts(numbers: Floats) -> bool:
    """Whether they run 0, 1, 2 and on, or multiples of those, and grow rare as codes for classes do not."""
    held, rows = np.unique(numbers, return_counts=True)
    if rows[held < 0].sum() <= RARE_ROWS:
        held, rows = held[held >= 0], rows[held >= 0]
    if rows[2:].sum() <= RARE_ROWS or not whole(held) or held[-1] > EXACT_INTEGERS:
        return False
    held, shares = held / np.gcd.reduce(held.astype(int)), rows / rows.sum()
    falling, thin = (np.diff(shares) <= 0).all(), shares[-1] <= THIN_TAIL and shares[-2] < shares.max() / 2
    if len(held) == 3:
        return bool(held.tolist() == [0, 1, 2] and falling and thin)
    if held[0] == 1:  # Ratings start there too.
        return bool(falling and thin and len(held) > RATINGS)
    early_peak = shares.argmax() < len(held) / 2
    return bool(held[:2].tolist() == [0, 1] and ((thin and early_peak) or (falling and shares[0] > 1 / 2)))


def _with_classes(values: Values, column: Column, may_be_binary: bool) -> Column:
    words = values.words
    true_or_false = among(pc.ascii_lower(words.levels), [*TRUTHS, "0", "1"])
    if words.counts[true_or_false].sum() >= MOSTLY * words.counts.sum():
        spellings = words.levels.filter(true_or_false).to_pylist()
        column = column.model_copy(update={"coded": column.coded or are_truths(spellings)})
    column = column.model_copy(update={"labels": class_labels(words_of(values, column), column.coded)})
    if len(column.labels) > 2 and may_be_binary and not values.census:  # A sample cannot show how rare.
        rows = pd.Series(words_of(values, column).categorical()).value_counts()
        if rows.iloc[2] <= RARE_ROWS and rows.iloc[2:].sum() < RARE_SHARE * rows.iloc[1]:
            column.rare_labels = sorted(rows.index[2:])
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
