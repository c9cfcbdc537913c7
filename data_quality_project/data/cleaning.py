"""Applying a study's `clean:` rules to typed rows."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ..config.cleaning import Cleaning, Lookup, Rescale
from ..config.errors import InputError
from ..io.frames import Frame, LazyFrame, by_parts
from ..io.values.numbers import shifted
from ..io.values.words import spell


def cleaned(frame: Frame, rules: Cleaning) -> Frame:
    """Rules for columns that `frame` lacks are passed over."""
    if not rules.columns:
        return frame
    if isinstance(frame, LazyFrame):
        return frame.transform(partial(_cleaned_part, rules), frame.dtypes)[0]
    return _cleaned_part(rules, frame)[0]


def changes(frame: pd.DataFrame, rules: Cleaning) -> Iterator[tuple[str, str, pd.Series]]:
    """For each rule in turn: its section, its column, and the new values of the cells that it changes."""
    for section, old, new in _steps(frame.copy(deep=False), rules):
        differs = old.to_numpy(object) != new.to_numpy(object)
        yield section, str(old.name), new[differs & (old.notna() | new.notna())]


def tally(frame: Frame, rules: Cleaning) -> list[dict[str, Any]]:
    """A row for each rule, with the number of cells that it changes."""
    cells = Counter[tuple[str, str]]()
    for part in by_parts(
        frame, lambda part: {(rule, name): len(new) for rule, name, new in changes(part, rules)}
    ):
        cells.update(part)
    return [{"rule": rule, "column": name, "cells": count} for (rule, name), count in cells.items()]


def _cleaned_part(rules: Cleaning, frame: pd.DataFrame) -> tuple[pd.DataFrame, None]:
    frame = frame.copy(deep=False)
    for _ in _steps(frame, rules):
        pass
    return frame, None


def _steps(frame: pd.DataFrame, rules: Cleaning) -> Iterator[tuple[str, pd.Series, pd.Series]]:
    """Changes `frame` in place, and yields each column before and after each of its rules."""
    sections = {
        "missing": _without,
        "spellings": _respelled,
        "rescale": _rescaled,
        "lookup": partial(_looked_up, frame),
    }
    for section, apply in sections.items():
        for name, rule in getattr(rules, section).items():
            if name in frame:
                old = frame[name]
                try:
                    frame[name] = apply(old, rule)  # type: ignore[operator]
                except ValueError as error:
                    raise InputError(f"clean.{section}: the rule does not suit {name!r}: {error}.") from None
                yield section, old, frame[name]


def _without(column: pd.Series, codes: list[str]) -> pd.Series:
    if column.dtype.kind == "f":
        return column.mask(column.isin([float(code) for code in codes]))
    if column.dtype.kind == "M":
        return column.mask(column.dt.floor("D").isin(np.array(codes, "M8[us]")))
    return _respelled(column, dict.fromkeys(codes))


def _respelled(column: pd.Series, spellings: dict[str, str] | dict[str, None]) -> pd.Series:
    words = _words(column)
    return _like(column, words.mask(words.isin(list(spellings)), words.map(spellings)))


def _rescaled(column: pd.Series, rules: list[Rescale]) -> pd.Series:
    if column.dtype.kind != "f":
        raise ValueError("it holds no numbers")
    mended = column.copy()
    for rule in rules:
        slipped = column > rule.above if rule.below is None else column.between(0, rule.below, "neither")
        values, power = column[slipped].to_numpy(), np.log10(rule.times)
        mended[slipped] = shifted(values, round(power)) if power.is_integer() else values * rule.times
    return mended


def _looked_up(frame: pd.DataFrame, column: pd.Series, rule: Lookup) -> pd.Series:
    """A missing value stays missing."""
    keys, words = frame[rule.by], _words(column)
    due = keys.map({key: rule.values.get(spell(key)) for key in keys.dropna().unique()}).astype("str")
    return _like(column, words.mask(due.notna() & words.notna(), due))


def _words(column: pd.Series) -> pd.Series:
    if column.dtype.kind in "fM":
        raise ValueError("it holds numbers or dates, and no words")
    return column.astype("str")


def _like(column: pd.Series, words: pd.Series) -> pd.Series:
    return words.astype("category" if column.dtype == "category" else "str")
