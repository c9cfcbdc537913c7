"""What the steps of the chain have in common. Each is a scikit-learn estimator over DataFrames."""

from collections.abc import Collection, Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.utils import Tags, get_tags
from sklearn.utils.validation import check_is_fitted, validate_data

from ..config.errors import InputError
from ..data.splitting.sides import Positions


class TableEstimator(BaseEstimator):
    """Takes a DataFrame of numbers, dates, categories and text, or an array of numbers."""

    def _table(self, X: Any, *, reset: bool = False) -> pd.DataFrame:
        """`X` as a DataFrame. `fit` records its columns with `reset`, and later tables must have the same."""
        if not reset:
            check_is_fitted(self)
        if isinstance(X, pd.DataFrame) and X.columns.inferred_type in ("string", "empty"):
            return validate_data(self, X, reset=reset, skip_check_array=True)
        finite = "allow-nan" if get_tags(self).input_tags.allow_nan else True
        values = validate_data(self, X, reset=reset, dtype=np.float64, ensure_all_finite=finite)
        return pd.DataFrame(values, columns=self._inputs())

    def _inputs(self) -> list[str]:
        if hasattr(self, "feature_names_in_"):
            return list(self.feature_names_in_)
        return [f"x{n}" for n in range(self.n_features_in_)]

    def _outputs(self) -> list[str]:
        return self._inputs()

    def made_from(self) -> dict[str, list[str]]:
        """The input columns behind each column that this step adds."""
        return {}

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        check_is_fitted(self)
        return np.array(self._outputs(), object)


class Treatment(TransformerMixin, TableEstimator):
    """A step whose `transform` keeps every row, and in which no row's result depends on another row."""

    takes_missing_values = False

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self.takes_missing_values
        return tags


class Sampler(TableEstimator):
    """A step that adds or drops training rows. It learns nothing, and new rows pass it by."""

    def fit(self, X: Any, y: Any = None) -> Self:
        self._table(X, reset=True)
        return self

    def resample(self, X: pd.DataFrame, y: Any) -> tuple[pd.DataFrame, Positions]:
        """The rows to fit on, and for each the position in `X` of the row that it was made from."""
        raise NotImplementedError

    def fit_resample(self, X: Any, y: Any) -> tuple[pd.DataFrame, np.ndarray]:
        resampled, positions = self.resample(self._table(X, reset=True), y)
        return resampled, np.asarray(y)[positions]


def seeded(estimator: Any, seed: int) -> Any:
    """An unfitted copy, with `seed` wherever the estimator's randomness was left open."""
    open_ended = [k for k, v in estimator.get_params().items() if k.endswith("random_state") and v is None]
    return clone(estimator).set_params(**dict.fromkeys(open_ended, seed))


def require_among(overrides: Mapping[str, str], names: Collection[str], setting: str, wanted: str) -> None:
    """Refuse a per-column setting that would silently do nothing."""
    for name in overrides.keys() - set(names):
        raise InputError(f"{setting}: {name!r} is not {wanted}. Remove it from `{setting}.columns`.")
