"""What every section of a study file shares."""

import hashlib
import json
from collections.abc import Callable, Collection, Mapping, MutableMapping
from copy import deepcopy
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, model_validator

from .errors import InputError, suggestion

Rename = Callable[[str, str], str]
"""Takes a column name as typed and the setting it stands under; gives the table's own spelling."""

Names = Annotated[
    list[str], BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value])
]
"""A list of columns, where one bare name is a list of one."""


class Settings(BaseModel):
    """Immutable, and an unknown key is an error that names the nearest real one."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        if isinstance(given, dict) and cls.model_config["extra"] == "forbid":
            known = [field.alias or name for name, field in cls.model_fields.items()]
            for key in given:
                if key not in known:
                    raise ValueError(f"{key!r} is not a setting.{suggestion(str(key), known)}")
        return given

    def with_(self, **changes: Any) -> Self:
        """A copy with `changes`, which are not validated."""
        return self.model_copy(update=changes)


def renamer(columns: Collection[str]) -> Rename:
    """Match names to `columns`, forgiving letter case and outer spaces where that is unambiguous."""

    def rename(name: str, setting: str) -> str:
        if name in columns:
            return name
        alike = [column for column in columns if column.casefold() == name.strip().casefold()]
        if len(alike) != 1:
            raise InputError(f"{setting}: the table has no column {name!r}.{suggestion(name, columns)}")
        return alike[0]

    return rename


def merge(settings: MutableMapping[str, Any], more: Mapping[str, Any]) -> None:
    """Add `more` in place: sections are merged, lists are extended, and other values replaced."""
    for key, value in more.items():
        held = settings.get(key)
        if isinstance(value, Mapping) and isinstance(held, MutableMapping):
            merge(held, value)
        elif isinstance(value, list) and held is not None:
            held = settings[key] = held if isinstance(held, list) else [held]
            held.extend(item for item in value if item not in held)
        else:
            settings[key] = deepcopy(value)


def digest(*parts: Any) -> str:
    """A short, stable fingerprint of JSON-like values."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:20]
