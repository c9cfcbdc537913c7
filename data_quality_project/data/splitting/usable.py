"""Refusing a split on which no score would mean anything."""

import numpy as np

from ...config.errors import InputError
from .sides import Side, Split, Train

FEWEST_ROWS = 10
"""Fewer leave under two test rows at the default `test_size`."""
LARGEST_TARGET = 1e60
"""An interval needs the variance of squared errors, so fourth powers must neither overflow nor vanish."""


def require_usable(split: Split) -> None:
    _require_rows(split)
    _require_outcomes(split)
    _require_features(split.train)
    _require_positive(split.train)
    _require_weights(split)


def require_scorable(side: Side) -> None:
    """Apart from `require_usable`, so that the checks can first point out the rows."""
    if side.schema.task != "regression":
        return
    if (size := side.y.abs().max()) > LARGEST_TARGET or 0 < size < 1 / LARGEST_TARGET:
        raise InputError(
            f"The target {side.schema.target!r} reaches {size:.3g} in size, and its errors cannot be "
            "squared. Give it in another unit, or list a no-data value under `read.missing`."
        )


def _require_rows(split: Split) -> None:
    train, test = len(split.train), len(split.test)
    reasons = "".join(f" {count} rows were left out: {why}." for why, count in split.left_out.items())
    if train + test < FEWEST_ROWS:
        rows = f"{train + test} usable {'row' if train + test == 1 else 'rows'}"
        raise InputError(
            f"The table has only {rows}: too few. A split needs at least {FEWEST_ROWS}.{reasons}"
        )
    if not train or not test:
        if split.method == "group":
            reasons += f" The `group` column {split.study.group!r} has too few groups."
        elif split.method == "random":
            reasons += " Too few rows differ. If equal rows are separate cases, set `repeats_are_real: true`."
        raise InputError(f"The {split.method} split leaves {train} training and {test} test rows.{reasons}")


def _require_outcomes(split: Split) -> None:
    name, train, test = split.schema.target, split.train.y, split.test.y
    if split.schema.task == "regression":
        if train.min() == train.max():
            raise InputError(
                f"The target {name!r} has one value only in the training rows: nothing to predict."
            )
        return
    learned, scored = set(train.cat.categories), set(test.cat.categories)
    if len(learned | scored) < 2:
        raise InputError(f"The target {name!r} has one class only, {_few(learned)}: nothing to predict.")
    if len(learned) > 1 and not learned & scored:
        raise InputError(
            f"The target {name!r} has the classes {_few(learned)} in the training rows and {_few(scored)} "
            f"in the test rows. Spell them alike, or change the split."
        )
    # Under a given or time split, test rows of one class are a fault for the checks to report.
    if len(learned) < 2 or (len(learned & scored) < 2 and split.method in ("random", "group")):
        rare = learned ^ scored
        count = int(train.isin(rare).sum() + test.isin(rare).sum())
        rows = "1 row" if count == 1 else f"{count} rows"
        raise InputError(
            f"The target {name!r} needs two classes on both sides of the {split.method} split, and "
            f"{_few(rare)} ({rows}) is on one side only: too rare to both learn "
            f"and score. Add rows of that class, or change the split."
        )


def _require_positive(train: Train) -> None:
    if (given := train.study.positive) is None:
        return
    if train.schema.task != "binary":
        raise InputError(f"positive: it names one of two classes, and this is a {train.schema.task} task.")
    if train.positive not in (classes := set(train.y.cat.categories)):
        raise InputError(f"positive: {given!r} is not one of the classes, {_few(classes)}.")


def _require_weights(split: Split) -> None:
    if not (name := split.study.weight):
        return
    if split.schema.kind(name) not in ("number", "boolean"):
        raise InputError(f"weight: {name!r} does not hold numbers.")
    if wrong := sum(int((~(side.frame[name] > 0)).sum()) for side in (split.train, split.test)):
        raise InputError(f"weight: {name!r} must be above 0 in every row, and in {wrong:,} it is not.")


def _require_features(train: Train) -> None:
    first = train.fetch(np.arange(min(len(train), FEWEST_ROWS)), train.features)  # nearly always settles it
    if any(part[name].nunique(dropna=False) > 1 for part in (first, train.frame) for name in train.features):
        return
    withheld, features = train.study.withheld, set(train.features)
    groups = {
        "identifiers": set(train.frame) - withheld - features,
        "constant or blank": features,
        "left out by the study": withheld - {train.schema.target},
    }
    why = "; ".join(f"{reason}: {_few(names)}" for reason, names in groups.items() if names)
    message = f"No column is a usable feature ({why or 'the target is the only column'})."
    if groups["identifiers"]:
        message += " If an identifier is really a feature, give its kind under `kinds`."
    raise InputError(message)


def _few(names: set[str], most: int = 5) -> str:
    shown = ", ".join(map(repr, sorted(names)[:most]))
    return f"{shown}, ..." if len(names) > most else shown
