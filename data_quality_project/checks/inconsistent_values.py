from typing import Any

import numpy as np
import pandas as pd
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from ..data.column_profile import ColumnProfile
from ..data.profile import Profile
from ..data.splitting.sides import stack
from ..io.values.words import spell
from .category_variants import category_variants
from .check import Fault, NotApplicable, Outcome, check
from .stats.anomalies.dependencies import likely_dependencies, usual_values
from .stats.anomalies.spelling import level_counts, mistyped, variants
from .wording import MOST_QUOTED, counted

SLIP = 2
"""A value within so many edits of the right one is mistyped."""
MOSTLY = 0.8


@check(
    "table",
    measure="share of rows",
    remedy="Mend the cells under `clean`. If the exceptions are real, waive the column.",
    without_codes=True,
)
def inconsistent_values(profile: Profile) -> Outcome:
    """Guards against cells that contradict the rest of the table: a mistyped level, or a city that does not
    go with its postcode. It gives the value that each should have.

    A rare level is a typo if it is one letter from a single common level, and so are many other rare ones.
    A column depends on another if 95% of the training rows keep to one value for each key. A cell breaks
    that if four times as many training rows with its key have another value.
    """
    names = profile.features("category")
    if not names:
        raise NotApplicable("No feature is a category.")
    faults, told = list[Fault](), set[str]()
    for name in names:
        counts = level_counts(profile.train[name], profile.test[name])
        # What `category_variants` reports by default is not reported again.
        respelt = [
            level for levels in variants(counts, **category_variants.thresholds) for level in levels[1:]
        ]
        if typos := mistyped(counts.drop(respelt)):
            faults.append(_typo_fault(profile, name, typos))
        if typos or respelt:
            told.add(name)
    codes = [name for name in profile.features("number") if _is_whole(profile.train[name])]
    keys = [name for name in (*names, *codes) if name not in told]
    pairs = list(likely_dependencies(profile.split.train, keys, [name for name in names if name not in told]))
    for key, name in sorted(pairs, key=lambda pair: -sum(other == pair[1] for _, other in pairs)):
        if told.isdisjoint((key, name)) and (fault := _broken(profile, key, name, (name, key) in pairs)):
            faults.append(fault)
            told.add(name)
    return Outcome(faults, f"No cell of {len(names):,} category columns is mistyped or breaks a dependency.")


def _is_whole(column: ColumnProfile) -> bool:
    return bool(column.present) and not (column.ordered[:: 1 + column.present // 100] % 1).any()


def _typo_fault(profile: Profile, name: str, typos: dict[str, str]) -> Fault:
    marked = np.concatenate([side[name].holds(list(typos)) for side in (profile.train, profile.test)])
    examples = "; ".join(f"{typo!r} for {typos[typo]!r}" for typo in list(typos)[:MOST_QUOTED])
    message = f"{name} is mistyped in {counted(int(marked.sum()), 'row')}: {examples}."
    return _fault(profile, name, message, marked, {"spellings": {name: typos}}, safe=len(typos) > 1)


def _broken(profile: Profile, key: str, name: str, is_mutual: bool) -> Fault | None:
    """Where each column determines the other, only a person can say which of the two cells is wrong."""
    split = profile.split
    frame = stack([split.train, split.test], [key, name]).fetch()
    keys, values = frame[key].astype(object), frame[name].astype(object)
    usual = usual_values(keys[: len(split.train)], values[: len(split.train)])
    due: pd.Series = keys.map(usual)
    marked = (due.notna() & values.notna() & (due != values)).to_numpy()
    if not marked.any() or not _look_wrong(values[marked], due[marked], usual):
        return None
    at = marked.argmax()
    message = (
        f"{key} determines {name} in all but {counted(int(marked.sum()), 'row')}: where it is "
        f"{spell(keys.iloc[at])!r}, {name} is {values.iloc[at]!r} and should be {due.iloc[at]!r}."
    )
    rule = {"by": key, "values": {spell(each): usual[each] for each in sorted(keys[marked].unique())}}
    return _fault(profile, name, message, marked, {"lookup": {name: rule}}, safe=not is_mutual)


def _look_wrong(values: pd.Series, due: pd.Series, usual: pd.Series) -> bool:
    """A value that no key usually has, and that is no slip of the pen, is a small place of its own."""
    mistyped = cpdist(list(values), list(due), scorer=OSA.distance) <= SLIP
    return bool((values.isin(usual) | mistyped).mean() >= MOSTLY)


def _fault(
    profile: Profile, name: str, message: str, marked: np.ndarray, rule: dict[str, Any], safe: bool
) -> Fault:
    rows = profile.offending(marked)
    return Fault(
        message, [name], marked.mean(), None, "warn", *rows, {"clean": rule}, kind=next(iter(rule)), safe=safe
    )
