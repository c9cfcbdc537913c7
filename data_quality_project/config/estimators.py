"""Scikit-learn estimators given from Python, and a stable text that names each one."""

from functools import partial
from typing import Any

from pydantic import GetPydanticSchema
from pydantic_core.core_schema import no_info_plain_validator_function, plain_serializer_function_ser_schema


def is_estimator(value: Any) -> bool:
    return hasattr(value, "fit") and hasattr(value, "get_params") and not isinstance(value, type)


def as_text(value: Any) -> str:
    """An estimator's class and parameters, as text that is the same in every process.

    It says nothing of the code behind them, which can depend on anything. So no fit is ever reused.
    """
    if isinstance(value, dict):
        return "{" + ", ".join(sorted(f"{as_text(k)}: {as_text(v)}" for k, v in value.items())) + "}"
    if isinstance(value, set | frozenset):
        return as_text(sorted(map(as_text, value)))
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(as_text, value)) + "]"
    if isinstance(value, partial):
        return as_text([value.func, value.args, value.keywords])
    if hasattr(value, "__qualname__"):
        return f"{getattr(value, '__module__', None)}.{value.__qualname__}"
    if hasattr(value, "get_params"):
        return as_text(type(value)) + as_text(value.get_params(deep=False))
    if hasattr(value, "tolist"):
        return as_text(value.tolist())
    return as_text(type(value)) if " at 0x" in repr(value) else repr(value)


def label(choice: Any) -> str:
    """A short name for a setting that is either a word or an estimator."""
    return choice if isinstance(choice, str) else type(choice).__name__


_SERIALIZER = plain_serializer_function_ser_schema(
    lambda value: value if isinstance(value, str) else as_text(value), when_used="json-unless-none"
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

    return GetPydanticSchema(lambda *_: no_info_plain_validator_function(validate, serialization=_SERIALIZER))
