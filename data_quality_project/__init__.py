"""Point it at a table; get a model and a score you can believe."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .auditing import audit as audit
    from .checks.check import Fault as Fault
    from .checks.check import NotApplicable as NotApplicable
    from .checks.check import Outcome as Outcome
    from .checks.check import check as check
    from .config.errors import ClusterError as ClusterError
    from .config.errors import InputError as InputError
    from .config.errors import LeakageError as LeakageError
    from .config.study import Study as Study
    from .mending import clean as clean
    from .orchestration.component import StudyComponent as StudyComponent
    from .orchestration.launch import run as run
    from .orchestration.lineage import FITS_NOTHING as FITS_NOTHING
    from .orchestration.lineage import check_lineage as check_lineage
    from .orchestration.studies import add_study as add_study
    from .serving.model import load_model as load_model

# Imported on first use, so that `dq --help` does not wait for pandas or Dagster.
_HOMES = {
    "audit": "auditing",
    "clean": "mending",
    "run": "orchestration.launch",
    "check": "checks.check",
    "Fault": "checks.check",
    "Outcome": "checks.check",
    "NotApplicable": "checks.check",
    "load_model": "serving.model",
    "Study": "config.study",
    "add_study": "orchestration.studies",
    "StudyComponent": "orchestration.component",
    "check_lineage": "orchestration.lineage",
    "FITS_NOTHING": "orchestration.lineage",
    "InputError": "config.errors",
    "LeakageError": "config.errors",
    "ClusterError": "config.errors",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
