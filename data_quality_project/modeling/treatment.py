"""What every step of the chain does."""

import json
from collections.abc import Collection
from typing import Any, Self

import pandas as pd

from ..config.errors import InputError
from ..config.treatments import PerColumn
from .rows import TrainingRows

SUMMARY_ROWS = 50
"""The longest table in a step's summary."""


class Compact:
    """Stores its plain attributes as one JSON text: skops is slow over thousands of small objects."""

    def __getstate__(self) -> dict[str, Any]:
        plain = {key: value for key, value in vars(self).items() if _is_plain(value)}
        return {key: value for key, value in vars(self).items() if key not in plain} | {"": json.dumps(plain)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({key: value for key, value in state.items() if key}, **json.loads(state[""]))


def _is_plain(value: Any) -> bool:
    if isinstance(value, dict):
        return all(isinstance(key, str) and _is_plain(item) for key, item in value.items())
    if isinstance(value, list):
        return all(map(_is_plain, value))
    return value is None or type(value) in (str, int, float, bool)


class Treatment(Compact):
    """`fit` learns from training rows and the study that they carry. No other method keeps anything."""

    def fit(self, rows: TrainingRows) -> Self:
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        """Treat new rows. It keeps every row, and no row's result depends on another row."""
        return X

    def treat(self, rows: TrainingRows) -> TrainingRows:
        """Treat the rows that it was fitted on. Only here are rows dropped, added or cross-fitted."""
        return rows.with_(X=self.transform(rows.X))

    def fit_treat(self, rows: TrainingRows) -> tuple[Self, TrainingRows]:
        """`fit`, then `treat`. A step may override it to share work between the two."""
        return self.fit(rows), self.treat(rows)

    def made_from(self) -> dict[str, list[str]]:
        """The input columns behind each column that this step adds."""
        return {}

    def summary(self, before: TrainingRows, after: TrainingRows) -> dict[str, Any]:
        return {}


def seeded(estimator: Any, seed: int) -> Any:
    """An unfitted copy, with `seed` wherever the estimator's randomness was left open."""
    from sklearn.base import clone  # Here, so that listing the checks does not import scikit-learn.

    open_ended = [k for k, v in estimator.get_params().items() if k.endswith("random_state") and v is None]
    return clone(estimator).set_params(**dict.fromkeys(open_ended, seed))


def require_overrides_among(section: PerColumn, names: Collection[str], setting: str, wanted: str) -> None:
    """Refuse a per-column setting that would silently do nothing."""
    for name in section.columns.keys() - set(names):
        raise InputError(f"{setting}: {name!r} is not {wanted}. Remove it from `{setting}.columns`.")
