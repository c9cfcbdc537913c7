"""Predictions that were made elsewhere, put in the terms of the study's target."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from ..config.errors import InputError
from ..config.settings import renamer
from ..data.splitting.sides import Split
from ..io.schema import Schema
from ..io.values.labels import in_own_type
from .predictions import Floats, Predictions, positions_in

PREFIX = "probability_"
"""As `dq predict` writes it before a class's name."""
ROUNDING = 0.02
"""A row's probabilities may miss 1 by this much."""


@dataclass(frozen=True)
class Stated:
    """What a model said of every row of the test table, in that table's order."""

    decided: np.ndarray | None = None
    """Numbers, or classes as the schema spells them."""
    proba: pd.DataFrame | None = None
    """A column for each class, named likewise."""
    reading: str = ""
    """What was assumed in reading them."""

    @classmethod
    def of(cls, given: Any, split: Split) -> Self:
        """`given` holds numbers, classes, one class's probabilities, or a column for each class."""
        table, schema = pd.DataFrame(given).reset_index(drop=True), split.schema
        if table.isna().any(axis=None):
            raise InputError(f"predictions: {table.isna().any(axis='columns').sum():,} rows have none.")
        numbers = table.apply(pd.to_numeric, errors="coerce").astype(float)
        if schema.task == "regression":
            if table.shape[1] > 1 or not np.isfinite(numbers).all(axis=None):
                raise InputError(f"predictions: {schema.target} is a number, so give one number a row.")
            return cls(numbers.iloc[:, 0].to_numpy())
        if table.shape[1] == 1 and not (numbers % 1 > 0).any(axis=None):
            return cls(schema.as_classes(table.iloc[:, 0]))
        if not ((numbers >= 0) & (numbers <= 1)).all(axis=None):
            raise InputError("predictions: give classes, or probabilities from 0 to 1.")
        return cls._of_probabilities(numbers, split)

    @classmethod
    def _of_probabilities(cls, numbers: pd.DataFrame, split: Split) -> Self:
        """Columns that do not name their classes are in scikit-learn's order."""
        schema, known = split.schema, np.array(split.train.y.cat.categories, object)
        ordered = known[
            np.argsort(known if schema.columns[schema.target].strings else in_own_type(list(known)))
        ]
        names = [str(name).removeprefix(PREFIX) for name in numbers]
        is_named = not isinstance(numbers.columns, pd.RangeIndex) and set(names) <= set(known)
        if numbers.shape[1] == 1 and len(known) == 2:
            of = (
                names[0]
                if is_named
                else ordered[-1]
                if split.study.positive is None
                else split.train.positive
            )
            proba = pd.DataFrame({of: numbers.iloc[:, 0], known[known != of][0]: 1 - numbers.iloc[:, 0]})
            return cls(proba=proba, reading=f"The predictions were read as probabilities of {of!r}.")
        if numbers.shape[1] != len(known) or (numbers.sum(axis="columns") - 1).abs().max() > ROUNDING:
            raise InputError(
                f"predictions: give a probability for each of the {len(known)} classes, summing to 1."
            )
        return cls(proba=numbers.set_axis(names if is_named else ordered, axis="columns"))

    @classmethod
    def by(cls, pipeline: Any, rows: pd.DataFrame, schema: Schema) -> Self:
        """Those of a fitted estimator. It gets the columns that it was fitted on, if it knows them."""
        if not hasattr(pipeline, "predict"):
            raise InputError(f"pipeline: a {type(pipeline).__name__} has no `predict`.")
        rename = renamer(list(map(str, rows)))
        wanted = [rename(name, "pipeline") for name in getattr(pipeline, "feature_names_in_", [])]
        X = rows[wanted] if wanted else rows.drop(columns=schema.target, errors="ignore")
        try:
            decided = pipeline.predict(X)
            proba = pipeline.predict_proba(X) if hasattr(pipeline, "predict_proba") else None
        except Exception as error:
            raise InputError(
                f"pipeline: it could not predict the test rows. {type(error).__name__}: {error}"
            ) from error
        if schema.task == "regression":
            return cls(np.ravel(decided).astype(float))
        named = None if proba is None else pd.DataFrame(proba, columns=schema.as_classes(pipeline.classes_))
        return cls(schema.as_classes(np.ravel(decided)), named)

    def __len__(self) -> int:
        return len(self.decided if self.proba is None else self.proba)  # type: ignore[arg-type]

    def lined_up(self, split: Split) -> tuple[Predictions, float | None]:
        """For the split's test rows; and the threshold, if the classes had to be decided here."""
        at, y = np.asarray(split.test.frame.index), split.test.y
        decided = None if self.decided is None else self.decided[at]
        if split.schema.task == "regression":
            return Predictions.of_numbers(y, decided), None
        classes = tuple(dict.fromkeys([*split.train.y.cat.categories, *y.cat.categories]))
        if unknown := sorted(
            {*([] if decided is None else decided), *([] if self.proba is None else self.proba)} - {*classes}
        ):
            raise InputError(f"predictions: {split.schema.target} has no class {unknown[0]!r}.")
        place = classes.index(split.train.positive) if split.train.positive else None
        if self.proba is None:
            proba: Floats = np.eye(len(classes))[positions_in(classes, decided)]
        else:
            proba = self.proba.reindex(columns=classes, fill_value=0).to_numpy(float)[at]
        chosen = proba.argmax(axis=1) if decided is None else positions_in(classes, decided)
        predictions = Predictions(positions_in(classes, y), chosen, proba, classes, place)
        if decided is not None or place is None:
            return predictions, None
        usual = 0.5 if split.study.metric == "accuracy" else float((split.train.y == classes[place]).mean())
        return predictions.cut_at(threshold := split.study.fixed_threshold or usual), threshold
