"""Scikit-learn estimators given from Python, and a stable text that names each one."""

import hashlib
from functools import partial
from typing import Any

from pydantic import GetPydanticSchema
from pydantic_core.core_schema import no_info_plain_validator_function, plain_serializer_function_ser_schema


def is_estimator(value: Any) -> bool:
    return hasattr(value, "fit") and hasattr(value, "get_params") and not isinstance(value, type)


def spelled(value: Any) -> str:
    """Text that changes with an estimator's class or parameters, and holds no memory address."""
    if isinstance(value, dict):
        return "{" + ", ".join(sorted(f"{spelled(k)}: {spelled(v)}" for k, v in value.items())) + "}"
    if isinstance(value, set | frozenset):
        return spelled(sorted(map(spelled, value)))
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(spelled, value)) + "]"
    if isinstance(value, partial):
        return spelled([value.func, value.args, value.keywords])
    if hasattr(value, "co_code"):
        body = value.co_code + spelled([value.co_consts, value.co_names]).encode()
        return hashlib.sha256(body).hexdigest()[:8]
    if hasattr(value, "__qualname__"):
        enclosed = [cell.cell_contents for cell in getattr(value, "__closure__", None) or ()]
        plain = [item for item in enclosed if isinstance(item, int | float | str)]
        body = spelled([value.__code__, *plain]) if hasattr(value, "__code__") else ""
        return f"{getattr(value, '__module__', '')}.{value.__qualname__}{body}"
    if hasattr(value, "get_params"):
        return spelled(type(value)) + spelled(value.get_params(deep=False))
    if hasattr(value, "tolist"):
        return spelled(value.tolist())
    if " at 0x" in repr(value):
        return spelled(type(value)) + spelled(value.__getstate__())
    return repr(value)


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
