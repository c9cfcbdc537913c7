"""Applying a rule to a frame: part by part if each row stands alone, and else to its columns whole."""

from collections.abc import Callable
from dataclasses import replace

import pandas as pd

from ...data.splitting.sides import Side
from .rule import Rule, Trait, Verdict

LIBRARY_BYTES = 300 * 2**20
"""What importing Great Expectations, and its work on one part, add to a worker."""


def verdict_on(side: Side, rule: Rule, judge: Callable[[pd.DataFrame], Verdict]) -> Verdict:
    """`judge` is given the rule's columns, in the order of the source."""
    side = side.select(rule.columns)
    if not rule.has(Trait.ROW_BY_ROW):
        return judge(side.fetch().sort_index())
    return combined(rule, list(side.by_parts(lambda part: judge(part.sort_index()), LIBRARY_BYTES)))


def combined(rule: Rule, verdicts: list[Verdict]) -> Verdict:
    """`mostly` is weighed over all the rows, as Great Expectations weighs it."""
    if len(verdicts) == 1 or any(verdict.error for verdict in verdicts):
        return max(verdicts, key=lambda verdict: bool(verdict.error))
    rows, judged = [row for one in verdicts for row in one.rows], sum(one.judged for one in verdicts)
    held = all(one.held for one in verdicts) or (
        bool(rows) and (judged - len(rows)) / judged >= rule.arguments.get("mostly", 1)
    )
    return replace(verdicts[0], held=held, rows=rows, judged=judged)
