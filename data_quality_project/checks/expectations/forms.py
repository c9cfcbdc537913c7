"""Handing a typed column to an expectation in the form that the expectation assumes."""

import re
from collections.abc import Collection
from typing import Literal

import numpy as np
import pandas as pd

from ...io.schema import Schema
from .rule import Rule, Trait, Verdict

Form = Literal["number", "date", "text"]

FAMILIES = {
    "integer": "u?int|bigint|smallint",
    "number": "float|double|number|numeric|decimal|real",
    "boolean": "bool",
    "date": "date|timestamp",
    "text": "str|object|text|varchar|categor",
}
"""For each family of types, how its names start in NumPy, pandas, Python and SQL."""


def form_of(rule: Rule, name: str, schema: Schema) -> Form:
    """Raises `ValueError` where the rule concerns spelling that typing has done away with."""
    kind = schema.kind(name)
    if rule.has(Trait.ON_TEXT):
        if kind in ("date", "boolean"):
            raise ValueError(
                f"{rule.type} needs text, but {name} is read as a {kind}; set `kinds: {{{name}: text}}`"
            )
        return "text"
    if kind == "date":
        return "date"
    bounds = [rule.arguments.get(key) for key in ("min_value", "max_value")]
    by_size = rule.has(Trait.BOUNDS_ARE_VALUES) and any(isinstance(b, int | float) for b in bounds)
    return "number" if kind in ("number", "boolean") or by_size or rule.has(Trait.ON_NUMBERS) else "text"


def presented(rule: Rule, frame: pd.DataFrame, schema: Schema) -> pd.DataFrame:
    """The rule's columns alone, since the library hashes all that it is given."""
    return pd.DataFrame({name: _in_form(frame[name], form_of(rule, name, schema)) for name in rule.columns})


def _in_form(column: pd.Series, form: Form) -> pd.Series:
    if form == "date":
        return column.dt.tz_localize("UTC")
    if column.dtype.kind == "f":
        return column if form == "number" else column.astype("str").str.removesuffix(".0").astype(object)
    try:
        return column.astype(object) if form == "text" else column.astype("str").astype("float64")
    except ValueError:
        raise ValueError(f"{column.name} does not hold numbers") from None


def family_of(rule: Rule) -> set[str]:
    """The families of the types that a type rule allows."""
    found = set()
    for name in rule.arguments.get("type_list") or [rule.arguments.get("type_", "date")]:
        matching = {
            family for family, starts in FAMILIES.items() if re.match(starts, str(name), re.IGNORECASE)
        }
        if not matching:
            raise ValueError(f"{name!r} is not a type. Choose from: int, float, bool, datetime, str")
        found |= matching
    return found


def type_verdict(rule: Rule, column: pd.Series, schema: Schema, unreadable: Collection[int]) -> Verdict:
    """Judged here, since the library would see only how the column is stored: every number as a float."""
    kind, allowed = schema.kind(str(column.name)), family_of(rule)
    if kind in allowed or ("text" in allowed and kind not in FAMILIES):
        fits = np.ones(len(column), bool)
    elif allowed & {"integer", "number"} and kind != "date":
        numbers = pd.to_numeric(column if column.dtype.kind == "f" else column.astype("str"), errors="coerce")
        fits = numbers.notna() if "number" in allowed else numbers % 1 == 0
    elif "date" in allowed and column.dtype.kind != "f":
        fits = pd.to_datetime(column.astype("str"), errors="coerce", format="mixed", utc=True).notna()
    else:
        fits = column.astype("str").str.lower().isin(["true", "false"] if "boolean" in allowed else [])
    is_unreadable = column.index.isin(list(unreadable))
    rows = column.index[(column.notna() & ~fits) | is_unreadable]
    judged = int(column.count() + is_unreadable.sum())
    return Verdict(
        len(rows) <= round(1 - rule.arguments.get("mostly", 1), 9) * judged, list(rows), judged=judged
    )
