import hashlib
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..data.arrays import run_lengths
from ..data.column_profile import ColumnProfile
from ..data.fingerprints import MISSING, Hashes, cell_hashes
from ..data.profile import Profile, sampled_columns
from .check import Fault, Outcome, check
from .finding import Status

SCREENING_ROWS = 256
"""Columns are first compared in so many rows, which spares reading most of them in full."""


@check(
    "table",
    measure="training rows that differ from the rest",
    remedy="List the column under `ignore`. If it should hold something, look for a fault in the export.",
)
def useless_columns(profile: Profile, *, min_varying_rows: float = 2) -> Outcome:
    """A blank, constant or repeated column teaches nothing, and often points to a broken export or join.

    In the training rows, it looks for columns that are blank, that have one value in all but fewer than
    `min_varying_rows` rows, or that repeat another column, even under other labels. A blank one warns; the
    others do the model no harm, and are notes. A column that holds one value or is missing acts as a yes or
    no, and passes. Identifiers are never features; the summary lists them.
    """
    withheld = profile.study.withheld
    names = [name for name in profile.schema.columns if name not in withheld]
    identifiers = [n for n in names if profile.schema.kind(n) == "identifier" and profile.train[n].present]
    faults, varied = [], []
    for name in (name for name in names if name not in identifiers):
        column = profile.train[name]
        varying = column.rows - max(column.missing, _commonest(column))
        if not column.present:
            faults.append(_fault(name, "is blank in every training row", 0, "warn"))
        elif varying < min_varying_rows:
            where = f"all but {varying} of the training rows" if varying else "every training row"
            faults.append(_fault(name, f"is the same in {where}", varying))
        else:
            varied.append(name)
    faults += [_fault(name, f"repeats {first}", None) for name, first in _repeats(profile, varied)]
    summary = f"None of {len(varied):,} features is blank, constant or a repeat of another."
    if identifiers:
        summary += f" Left out as identifiers: {', '.join(identifiers)}."
    return Outcome(faults, summary, details={"identifiers": identifiers})


def _fault(name: str, what: str, varying: int | None, status: Status = "note") -> Fault:
    return Fault(f"{name} {what}.", [name], varying, None, status, safe=True, fix={"ignore": [name]})


def _commonest(column: ColumnProfile) -> int:
    """How many rows hold the most frequent value, provided that it fills over half of them."""
    if not column.present:
        return 0
    if column.kind == "category":
        return int(column.levels.max())
    middle = column.ordered[column.present // 2]
    count = column.count_between(middle, middle)
    if column.kind == "text" and 2 * count > column.present:
        # The profile orders texts by length, so `count` is only of texts that are equally long.
        hashes = column.by_rows(_hashes)
        return int(run_lengths(np.sort(hashes[hashes != MISSING])).max())
    return count


def _repeats(profile: Profile, names: list[str]) -> Iterator[tuple[str, str]]:
    """Each column that repeats an earlier one, with that one."""
    train, alike = profile.split.train, defaultdict(list)
    rows = np.arange(0, len(train), max(1, len(train) // SCREENING_ROWS))
    for name, column in sampled_columns(train, rows, names).items():
        alike[column.kind, _content(column)].append(name)
    for group in (group for group in alike.values() if len(group) > 1):
        firsts: dict[bytes, str] = {}
        for name in group:
            if (first := firsts.setdefault(_content(profile.train[name]), name)) != name:
                yield name, first


def _content(column: ColumnProfile) -> bytes:
    """A digest of the cells. Only categories ignore their labels: any two unique texts would then match."""
    cells = pd.factorize(column.series)[0] if column.kind == "category" else column.by_rows(_hashes)
    return hashlib.sha256(cells.data).digest()


def _hashes(column: ColumnProfile) -> Hashes:
    return cell_hashes(column.series)
