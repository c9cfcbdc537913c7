"""The report as one HTML page."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

from ..result import Result
from .wording import verdict


def render_summary(result: Result) -> str:
    return f"<p>{escape(verdict(result).headline)}</p>"


def render_report(result: Result, history: Sequence[Mapping[str, Any]] = (), values: bool = True) -> str:
    return f"<!doctype html><meta charset=utf-8>{render_summary(result)}"
