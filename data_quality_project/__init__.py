"""Point it at a table; get a model and a score you can believe."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .auditing import audit
    from .errors import InputError
    from .study import Study

__all__ = ["InputError", "Study", "audit"]

# Imported on first use, so that `dq --help` does not wait for pandas or Dagster.
_HOMES = {"InputError": "errors", "Study": "study", "audit": "auditing"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
