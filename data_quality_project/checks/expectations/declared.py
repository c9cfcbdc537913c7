"""The study file's expectations: vetted, then put in the terms of the typed table."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from typing import Any

import pandas as pd

from ...config.errors import InputError, suggestion
from ...config.settings import renamer
from ...config.study import Expectation, Study
from ...io.schema import Schema
from .forms import family_of, form_of
from .rule import COLUMN_ARGUMENTS, Rule, Trait

RUNS_CODE = ("row_condition", "condition_parser")
"""Arguments that are refused, since a study file must never run code."""
INTERNAL = (
    "id",
    "batch_id",
    "result_format",
    "catch_exceptions",
    "rendered_content",
    "windows",
    "library_metadata",
)
"""Arguments that Great Expectations sets itself."""


def declared_rules(study: Study, schema: Schema) -> list[Rule]:
    """Raises `InputError` for an entry that is unknown, malformed or unsafe."""
    rules = []
    for number, entry in enumerate(study.expectations, 1):
        try:
            rules.append(replace(_rule(entry, schema), only=entry.only))
        except ValueError as error:
            raise InputError(
                f"expectations, entry {number}: {str(error).rstrip('.')}.".replace("?.", "?")
            ) from None
    return rules


def _rule(entry: Expectation, schema: Schema) -> Rule:
    from . import library

    usable = [name for name in library.known_types() if not Rule(name, {}).has(Trait.NEEDS_DATABASE)]
    if entry.type not in usable:
        why = "needs a database" if entry.type in library.known_types() else "is not an expectation"
        raise ValueError(f"{entry.type!r} {why}.{suggestion(entry.type, usable)}")
    arguments = dict(entry.model_extra or {})
    allowed = [name for name in library.arguments_of(entry.type) if name not in (*RUNS_CODE, *INTERNAL)]
    for key, value in arguments.items():
        if key in RUNS_CODE:
            raise ValueError(f"{key} is not allowed, since it would be run as code")
        if key not in allowed:
            raise ValueError(f"{entry.type} has no argument {key!r}.{suggestion(key, allowed)}")
        if _points_elsewhere(value):
            raise ValueError(
                f"{key} must be written out: `$PARAMETER` and an outside `$ref` are not followed"
            )
    rule = _with_typed_values(_with_real_columns(Rule(entry.type, arguments), schema), schema)
    library.built(rule)
    if rule.has(Trait.ON_TYPE):
        family_of(rule)
    return rule


def _points_elsewhere(value: Any) -> bool:
    """A JSON schema would fetch an outside reference, and `$id` can turn an inside one into that."""
    if isinstance(value, dict):
        links = [value[key] for key in ("$ref", "$dynamicRef", "$recursiveRef", "$id") if key in value]
        outside = "$PARAMETER" in value or any(not str(link).startswith("#") for link in links)
        return outside or _points_elsewhere(list(value.values()))
    return isinstance(value, list | tuple) and any(map(_points_elsewhere, value))


def _with_real_columns(rule: Rule, schema: Schema) -> Rule:
    """A rule on the table's layout may name an absent column: that is what it is there to report."""
    rename = renamer(schema.columns)

    def real(name: Any) -> str:
        return str(name) if rule.concerns_table else rename(str(name), "column")

    named = {key: _each(value, real) for key, value in rule.arguments.items() if key in COLUMN_ARGUMENTS}
    return Rule(rule.type, {**rule.arguments, **named})


def _with_typed_values(rule: Rule, schema: Schema) -> Rule:
    """Write `1`, `true` or `2024-01-31` as the column holds it."""
    arguments = dict(rule.arguments)
    if rule.concerns_table or not rule.columns:
        return rule
    read = [_reader(rule, name, schema) for name in rule.columns]
    keys = ["value_set", *(("min_value", "max_value") if rule.has(Trait.BOUNDS_ARE_VALUES) else ())]
    for key in keys & arguments.keys():
        arguments[key] = _each(arguments[key], read[0])
    if isinstance(pairs := arguments.get("value_pairs_set"), list):
        arguments["value_pairs_set"] = [
            (read[0](pair[0]), read[-1](pair[1]))
            if isinstance(pair, list | tuple) and len(pair) == 2
            else pair
            for pair in pairs
        ]
    return Rule(rule.type, arguments)


def _reader(rule: Rule, name: str, schema: Schema) -> Callable[[Any], Any]:
    form = form_of(rule, name, schema)
    alone = schema.model_copy(update={"columns": {name: schema.columns[name]}, "target": name})

    def read(value: Any) -> Any:
        if value is None or (form == "number" and isinstance(value, int | float)):
            return value if value is None else value + 0  # true becomes 1
        if form != "date":
            typed = alone.apply(pd.DataFrame({name: [value]})).frame[name].iloc[0]
        else:
            typed = (
                pd.to_datetime(value, utc=True, errors="coerce") if isinstance(value, str | date) else None
            )
        if not pd.isna(typed):
            return typed.to_pydatetime() if form == "date" else typed
        if form == "text":
            return str(value)
        raise ValueError(f"{value!r} cannot be compared with {name}, which is a {schema.kind(name)} column")

    return read


def _each(value: Any, convert: Callable[[Any], Any]) -> Any:
    return [convert(item) for item in value] if isinstance(value, list | tuple | set) else convert(value)
