"""Scikit-learn estimators given from Python, and a stable text that names each one."""

import inspect
import sys
from functools import partial
from pathlib import Path
from types import CodeType
from typing import Any

from pydantic import GetPydanticSchema
from pydantic_core.core_schema import no_info_plain_validator_function, plain_serializer_function_ser_schema

from ..settings import digest


def is_estimator(value: Any) -> bool:
    return hasattr(value, "fit") and hasattr(value, "get_params") and not isinstance(value, type)


def spelled(value: Any, within: tuple[int, ...] = ()) -> str:
    """Text that changes with an estimator's class, parameters or code, and holds no memory address.

    `within` holds the objects being spelled further up, since code can refer to itself.
    """
    if id(value) in within:
        return "..."
    inner = partial(spelled, within=(*within, id(value)))
    if isinstance(value, dict):
        return "{" + ", ".join(sorted(f"{inner(k)}: {inner(v)}" for k, v in value.items())) + "}"
    if isinstance(value, set | frozenset):
        return inner(sorted(map(inner, value)))
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(inner, value)) + "]"
    if isinstance(value, partial):
        return inner([value.func, value.args, value.keywords])
    if isinstance(value, CodeType):
        return inner([value.co_code, value.co_consts, value.co_names])
    if hasattr(value, "__qualname__"):
        module = getattr(value, "__module__", None) or "builtins"
        edition = _installed_version(module) or digest(inner(_definition(value)))
        return f"{module}.{value.__qualname__}@{edition}"
    if hasattr(value, "get_params"):
        return inner(type(value)) + inner(value.get_params(deep=False))
    if hasattr(value, "tolist"):
        return inner(value.tolist())
    if " at 0x" in repr(value):
        return inner(type(value)) + inner(value.__getstate__())
    return repr(value)


def _installed_version(module: str) -> str | None:
    """None for the user's own code, which can change with no change of version."""
    name = module.partition(".")[0]
    if name in sys.stdlib_module_names:
        return "python"
    package = sys.modules.get(name)
    installed = {"site-packages", "dist-packages"} & set(Path(getattr(package, "__file__", None) or "").parts)
    return getattr(package, "__version__", None) if installed else None


def _definition(value: Any) -> list[Any]:
    """A class's bases, methods and constants; a function's code, defaults and the names that it uses."""
    if isinstance(value, type):
        members = {name: getattr(member, "fget", member) for name, member in vars(value).items()}
        return [value.__bases__, _code_and_constants(members)]
    value = inspect.unwrap(getattr(value, "__func__", value))
    if not inspect.isfunction(value):
        return []
    used = inspect.getclosurevars(value)
    names = _code_and_constants({**used.globals, **used.nonlocals})
    return [value.__code__, value.__defaults__, value.__kwdefaults__, names]


def _code_and_constants(named: dict[str, Any]) -> dict[str, Any]:
    return {
        name: value
        for name, value in named.items()
        if hasattr(value, "__qualname__")
        or (isinstance(value, int | float | str | tuple) and name[:2] != "__")
    }


def label(choice: Any) -> str:
    """A short name for a setting that is either a word or an estimator."""
    return choice if isinstance(choice, str) else type(choice).__name__


_AS_TEXT = plain_serializer_function_ser_schema(
    lambda value: value if isinstance(value, str) else spelled(value), when_used="json-unless-none"
)


def word_or_estimator(*words: str, needs: str) -> GetPydanticSchema:
    """The annotation of a setting that takes one of `words`, or an estimator with the method `needs`."""

    def validate(given: Any) -> Any:
        if given in words if isinstance(given, str) else is_estimator(given) and hasattr(given, needs):
            return given
        choices = f"choose from {', '.join(words)}, or " if words else ""
        raise ValueError(
            f"{given!r} cannot be used: {choices}from Python, give a scikit-learn estimator with `{needs}`."
        )

    return GetPydanticSchema(lambda *_: no_info_plain_validator_function(validate, serialization=_AS_TEXT))
