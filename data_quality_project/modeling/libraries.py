"""What a user's LightGBM, XGBoost or CatBoost model needs beyond scikit-learn's contract."""

import re
from functools import cache
from typing import Any

import pandas as pd

from ..config.errors import InputError
from .columns import unused

LIBRARIES = {"catboost", "lightgbm", "xgboost"}
_VERBOSITY = {"logging_level", "silent", "verbose", "verbose_eval", "verbosity"}
NEEDS_OPENMP = "It cannot be loaded without OpenMP: install libgomp1, or on macOS libomp."
_SILENT = {"catboost": False, "lightgbm": -1}
_REFUSED_IN_NAMES = {"lightgbm": r'[\s\[\]{}",:]', "xgboost": r"[\[\]<]"}


def silenced(estimator: Any) -> Any:
    """`estimator`, in which no model prints or writes files unless it was asked to."""
    for model in (estimator, *estimator.get_params().values()):
        if (library := _library(model)) in _SILENT and hasattr(model, "get_params"):
            given = model.get_params().keys()
            if not given & _VERBOSITY:
                model.set_params(verbose=_SILENT[library])
            if library == "catboost" and not given & {"allow_writing_files", "train_dir"}:
                model.set_params(allow_writing_files=False)
    return estimator


def named_for(model: Any, X: pd.DataFrame) -> pd.DataFrame:
    """`X` with `_` for each character that `model` refuses in the name of a column."""
    if not (refused := _REFUSED_IN_NAMES.get(_library(model))):
        return X
    return X.set_axis(unused([re.sub(refused, "_", name) for name in X], ()), axis=1)


def _library(model: Any) -> str:
    packages = (kind.__module__.partition(".")[0] for kind in type(model).__mro__)
    return next((package for package in packages if package in LIBRARIES), "")


@cache
def has_lightgbm() -> bool:
    """Its wheels need the system's OpenMP library, which a machine with only Python lacks."""
    try:
        import lightgbm  # noqa: F401
    except OSError:
        return False
    return True


def load_lightgbm() -> Any:
    if not has_lightgbm():
        raise InputError(f"This model needs LightGBM. {NEEDS_OPENMP}")
    import lightgbm

    return lightgbm
