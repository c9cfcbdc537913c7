"""How a fitted step lies on disk: skops and JSON. Nothing is pickled."""

from pathlib import Path
from typing import Any

from sklearn.base import BaseEstimator

from ..config.errors import InputError
from ..modeling.step import FittedStep
from .files import read_json, write_json

TRUSTED_PACKAGES = {"data_quality_project", "imblearn", "numpy", "scipy", "sklearn"}


def read_summary(folder: Path) -> dict[str, Any] | None:
    """A step's `rows`, `summary` and `columns`, without loading its estimator. None for other assets."""
    return read_json(folder / "part.json") if (folder / "part.json").exists() else None


def write_step(part: FittedStep, folder: Path) -> None:
    import skops.io  # Slow to import, and only runs that fit or predict need it.

    skops.io.dump(part, folder / "part.skops")
    write_json(
        {"rows": part.provenance.count, "summary": part.summary, "columns": part.columns},
        folder / "part.json",
    )


def read_step(folder: Path) -> FittedStep:
    import skops.io

    unknown = skops.io.get_untrusted_types(file=folder / "part.skops")
    if foreign := [name for name in unknown if not _trusted(name)]:
        raise InputError(
            f"The stored model uses {', '.join(foreign)}. Loading never imports code by itself: "
            "import that, then call `load_model` from Python."
        )
    return skops.io.load(folder / "part.skops", trusted=unknown)


def _trusted(type_name: str) -> bool:
    """Types of our own libraries, and of any package whose estimators this process has imported."""
    packages, kinds = set(TRUSTED_PACKAGES), [BaseEstimator]
    while kinds:
        kind = kinds.pop()
        packages.add(kind.__module__.partition(".")[0])
        kinds += kind.__subclasses__()
    return type_name.partition(".")[0] in packages
