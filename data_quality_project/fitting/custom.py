"""Scikit-learn estimators given from Python, and a stable text that names each one."""

import hashlib
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator, WithJsonSchema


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
        state = value.__getstate__()
        return spelled(type(value)) + spelled(state)
    return repr(value)


def label(choice: Any) -> str:
    """A short name for a setting that is either a word or an estimator."""
    return choice if isinstance(choice, str) else type(choice).__name__


def word_or_estimator(*words: str, needs: str) -> tuple[Any, ...]:
    """Annotations for a setting that takes one of `words`, or an estimator with the method `needs`."""

    def validate(given: Any) -> Any:
        if given in words if isinstance(given, str) else is_estimator(given) and hasattr(given, needs):
            return given
        choices = f"choose from {', '.join(words)}, or " if words else ""
        raise ValueError(
            f"{given!r} cannot be used: {choices}from Python, give a scikit-learn estimator with `{needs}`."
        )

    return (
        PlainValidator(validate),
        PlainSerializer(lambda v: v if isinstance(v, str) else spelled(v), when_used="json-unless-none"),
        WithJsonSchema({"type": "string", "enum": list(words)}),
    )


MODELS = ("auto", "linear", "boosting", "blend", "neighbours", "forest")
Model = Annotated[Any, *word_or_estimator(*MODELS, needs="predict")]
Scale = Annotated[Any, *word_or_estimator("standard", "minmax", "robust", "none", needs="transform")]
Transform = Annotated[Any, *word_or_estimator(needs="transform")]
