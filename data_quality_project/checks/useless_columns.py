from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..tables.profile import ColumnProfile, Profile
from .check import Fault, Outcome, check

GLANCED_ROWS = 256


@check(
    "table",
    measure="training rows that differ from the rest",
    remedy="List the column under `ignore`. If it should hold something, look for a fault in the export.",
)
def useless_columns(profile: Profile, *, min_varying_rows: float = 2) -> Outcome:
    """Guards against columns from which nothing can be learned. They are often the trace of a broken export
    or join, and a repeated column splits its importance in two.

    In the training rows, it looks for columns that are blank, that have one value in all but fewer than
    `min_varying_rows` rows, or that repeat another column, under whatever labels. One value with gaps is a
    yes or no, and passes. Columns read as identifiers are never features, and are listed.
    """
    withheld = profile.study.withheld
    names = [name for name in profile.schema.columns if name not in withheld]
    identifiers = [n for n in names if profile.schema.kind(n) == "identifier" and profile.train[n].present]
    faults, varied = [], []
    for name in (name for name in names if name not in identifiers):
        column = profile.train[name]
        varying = column.rows - max(column.missing, _commonest(column))
        if not column.present:
            faults.append(_fault(name, "is blank in every training row", 0))
        elif varying < min_varying_rows:
            how = (
                f"is the same in all but {varying} of the training rows"
                if varying
                else "is the same in every training row"
            )
            faults.append(_fault(name, how, varying))
        else:
            varied.append(name)
    faults += [_fault(name, f"repeats {first}", None) for name, first in _repeats(profile, varied)]
    summary = f"None of {len(varied):,} features is blank, constant or a repeat of another."
    if identifiers:
        summary += f" Left out as identifiers: {', '.join(identifiers)}."
    return Outcome(faults, summary, details={"identifiers": identifiers})


def _fault(name: str, what: str, varying: int | None) -> Fault:
    return Fault(f"{name} {what}.", [name], varying, fix={"ignore": [name]})


def _commonest(column: ColumnProfile) -> int:
    """How many rows hold the most frequent value, provided that it fills over half of them."""
    if not column.present:
        return 0
    if column.kind in ("category", "text"):
        return int((column.levels if column.kind == "category" else column.series.value_counts()).max())
    middle = column.ordered[column.present // 2]
    return column.count_between(middle, middle)


def _repeats(profile: Profile, names: list[str]) -> Iterator[tuple[str, str]]:
    """Columns that are alike at a glance are then compared in full."""
    alike = defaultdict(list)
    for name in names:
        column = profile.train[name]
        glance = _content(column, max(1, column.rows // GLANCED_ROWS))
        alike[column.kind, glance].append(name)
    for group in (group for group in alike.values() if len(group) > 1):
        firsts: dict[bytes, str] = {}
        for name in group:
            if (first := firsts.setdefault(_content(profile.train[name], 1), name)) != name:
                yield name, first


def _content(column: ColumnProfile, step: int) -> bytes:
    if column.kind in ("category", "text"):
        return pd.factorize(column.series.array[::step])[0].tobytes()
    return np.where(column.gaps[::step], np.inf, column.values[::step] + 0.0).tobytes()
