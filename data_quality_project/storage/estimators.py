"""How a fitted step lies on disk. Nothing is pickled.

step.json    our own objects, each as {"class": its name in `CLASSES`, "state": its attributes}
step.skops   a list of the arrays and other people's estimators, to which step.json refers by position
part.json    what the UI and the report show, which they read without loading the step

No file names a module of ours, so moving one needs no migration. Renaming an attribute does.
"""

from inspect import signature
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from ..config.errors import InputError
from ..config.estimators import is_estimator, label
from ..modeling.augmenter import Augmenter
from ..modeling.balancer import Balancer
from ..modeling.encoders.categories import OneHot, Ordinal, TargetMean
from ..modeling.encoders.dates import DateParts
from ..modeling.encoders.text import Words
from ..modeling.extremes import Extremes
from ..modeling.features import Features
from ..modeling.fences import Fences
from ..modeling.imputer import Imputer
from ..modeling.learners.boosting import Boosting
from ..modeling.learners.histogram_boosting import HistogramBoosting
from ..modeling.learners.linear import Linear
from ..modeling.libraries import LIBRARIES
from ..modeling.model import Model
from ..modeling.precision import Rebasing
from ..modeling.regression_fill import RegressionFill
from ..modeling.scaler import Scaler
from ..modeling.selector import Selector
from ..modeling.step import FittedStep, Provenance
from ..modeling.transformer import Transformer
from .files import read_json, write_json

CLASSES: dict[str, type] = {
    "Augmenter": Augmenter,
    "Balancer": Balancer,
    "BoostedTrees": Boosting,
    "Boosting": HistogramBoosting,
    "DateParts": DateParts,
    "Extremes": Extremes,
    "Features": Features,
    "Fences": Fences,
    "FittedStep": FittedStep,
    "Imputer": Imputer,
    "Linear": Linear,
    "Model": Model,
    "OneHot": OneHot,
    "Ordinal": Ordinal,
    "Provenance": Provenance,
    "Rebasing": Rebasing,
    "RegressionFill": RegressionFill,
    "Scaler": Scaler,
    "Selector": Selector,
    "TargetMean": TargetMean,
    "Transformer": Transformer,
    "Words": Words,
}
"""The names on the left are in stored models, and must stay when a class is moved or renamed."""
_NAMES = {kind: name for name, kind in CLASSES.items()}

TRUSTED_PACKAGES = {"imblearn", "numpy", "scipy", "sklearn", *LIBRARIES}
TRUSTED_TYPES = {"collections.OrderedDict", "collections.defaultdict"}


def read_summary(folder: Path) -> dict[str, Any] | None:
    """A step's `rows`, `summary` and `columns`, without loading its estimator. None for other assets."""
    return read_json(folder / "part.json") if (folder / "part.json").exists() else None


def write_step(step: FittedStep, folder: Path) -> None:
    """A step that holds a user's estimator is read back at once, and refused if that fails."""
    own = [label(given) for given in step.estimator.get_params(deep=False).values() if is_estimator(given)]
    if not own:
        return _write(step, folder)
    try:
        _write(step, folder)
        read_step(folder)
    except OSError:
        raise
    except Exception as error:  # Storing and restoring run the estimator's own code.
        raise InputError(
            f"The {step.step} cannot be stored, since {own[0]} could not be loaded again: {error}"
        ) from error


def _write(step: FittedStep, folder: Path) -> None:
    import skops.io  # Slow to import, and only runs that fit or predict need it.

    objects: list[Any] = []
    write_json(_packed(step, objects), folder / "step.json")
    skops.io.dump(objects, folder / "step.skops")
    write_json(
        {"rows": step.provenance.count, "summary": step.summary, "columns": step.columns},
        folder / "part.json",
    )


def read_step(folder: Path) -> FittedStep:
    import skops.io

    if not (folder / "step.json").exists():
        raise InputError(f"The stored step in {folder} is damaged. Run the study again.")
    unknown = skops.io.get_untrusted_types(file=folder / "step.skops")
    if foreign := [name for name in unknown if not _trusted(name)]:
        raise InputError(
            f"The stored model uses {', '.join(foreign)}. Loading never imports code by itself: "
            "import that, then call `load_model` from Python."
        )
    try:
        objects = skops.io.load(folder / "step.skops", trusted=unknown)
    except ModuleNotFoundError as error:
        raise InputError(f"The stored model needs {error.name}, which is not installed.") from error
    return _unpacked(read_json(folder / "step.json"), objects)


def _packed(value: Any, objects: list[Any]) -> Any:
    """`value` as JSON. What JSON cannot hold is appended to `objects`, and skops is slow over many."""
    if value is None or type(value) in (str, int, float, bool):
        return value
    if isinstance(value, list | tuple):
        return [_packed(item, objects) for item in value]
    if isinstance(value, dict):
        return {"dict": {key: _packed(item, objects) for key, item in value.items()}}
    if isinstance(value, np.ndarray) and value.dtype == object and all(type(item) is str for item in value):
        return {"strings": value.tolist()}
    if type(value) in _NAMES:
        state = {key: _packed(item, objects) for key, item in _state(value).items()}
        return {"class": _NAMES[type(value)], "state": state}
    objects.append(value)
    return {"object": len(objects) - 1}


def _state(value: Any) -> dict[str, Any]:
    """A user's estimator that is a parameter is stored by name: predictions need only its fitted copy."""
    parameters = value.get_params(deep=False) if isinstance(value, BaseEstimator) else {}
    return vars(value) | {key: label(given) for key, given in parameters.items() if is_estimator(given)}


def _unpacked(value: Any, objects: list[Any]) -> Any:
    match value:
        case list():
            return [_unpacked(item, objects) for item in value]
        case {"dict": items}:
            return {key: _unpacked(item, objects) for key, item in items.items()}
        case {"strings": strings}:
            return np.array(strings, object)
        case {"object": position}:
            return objects[position]
        case {"class": name, "state": state}:
            made: Any = object.__new__(CLASSES[name])
            if isinstance(made, BaseEstimator):  # A parameter that an older model did not store is None.
                vars(made).update(dict.fromkeys(signature(type(made)).parameters))
            vars(made).update({key: _unpacked(item, objects) for key, item in state.items()})
            return made
    return value


def _trusted(type_name: str) -> bool:
    """Types of our own libraries, and of any package whose estimators this process has imported."""
    packages, kinds = set(TRUSTED_PACKAGES), [BaseEstimator]
    while kinds:
        kind = kinds.pop()
        packages.add(kind.__module__.partition(".")[0])
        kinds += kind.__subclasses__()
    return type_name in TRUSTED_TYPES or type_name.partition(".")[0] in packages
