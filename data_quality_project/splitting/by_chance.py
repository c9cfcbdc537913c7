"""The random and group splits: stratified, blind to row order, and stable as the table grows."""

from collections.abc import Collection

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..study import Study
from ..tables.copies import find_copies
from ..tables.fingerprints import Hashes, mix, row_hashes
from ..tables.schema import Schema
from .ledger import Ledger
from .sides import Split

UNITS_PER_STRATUM = 25
"""A numeric target is cut into at most ten strata, each with at least this many units."""


def split_by_chance(
    frame: pd.DataFrame, schema: Schema, study: Study, ledger: Ledger
) -> tuple[NDArray[np.bool_], Ledger]:
    """Which rows are test rows. A unit, which is a group or a record with its copies, is dealt whole."""
    columns = _key_columns(frame, study, ledger)
    keys = _keys(frame, columns, study)
    known = np.full(len(frame), np.nan)
    if ledger.columns and set(ledger.columns) <= set(frame):
        old_keys = keys if ledger.columns == columns else _keys(frame, ledger.columns, study)
        known = ledger.in_test.astype("float64").reindex(old_keys).to_numpy()
    by_key = study.group or study.repeats_are_real
    rows = pd.DataFrame(
        {
            "unit": pd.factorize(keys)[0] if by_key else find_copies(frame, schema, study).record,
            "draw": mix(keys ^ mix(np.array([study.split.seed], np.uint64))),
            "known": known,
            "outcome": outcomes(frame[schema.target]),
        }
    )
    # A new row that links both sides joins training, since `min` prefers 0.
    units = rows.groupby("unit").agg(
        size=("draw", "size"),
        draw=("draw", "min"),
        known=("known", "min"),
        stratum=("outcome", "median" if schema.task == "regression" else "min"),
    )
    # Mixed again, or big units, whose least draw is small, would come first.
    units["draw"] = mix(units["draw"].to_numpy())
    if schema.task == "regression":
        count = min(10, max(1, len(units) // UNITS_PER_STRATUM))
        units["stratum"] = np.ceil(units["stratum"].rank(pct=True) * count)
    strata = units.sort_values("draw").groupby("stratum")
    dealt = pd.concat([_deal(stratum, study.split.test_size) for _, stratum in strata])
    in_test = pd.Series(np.where(np.isnan(known), dealt.reindex(rows["unit"]).to_numpy(), known == 1), keys)
    seen = pd.concat([ledger.in_test, in_test]) if ledger.columns == columns else in_test
    seen = seen[~seen.index.duplicated()]
    return seen.reindex(keys).to_numpy(), Ledger(columns, seen)


def carried_over(ledger: Ledger, last: Split, present: Collection[str]) -> Ledger:
    """The ledger for a table that has lost a key column: the rows of the `last` split, known by the rest."""
    shared = [name for name in last.train.frame if name in present]
    if not (columns := [name for name in ledger.columns if name in shared] or shared):
        return Ledger()
    keys = _keys(pd.concat([last.train.frame[shared], last.test.frame[shared]]), columns, last.study)
    in_test = pd.Series(np.arange(len(keys)) >= len(last.train), keys)
    return Ledger(columns, in_test[~in_test.index.duplicated()])


def _key_columns(frame: pd.DataFrame, study: Study, ledger: Ledger) -> list[str]:
    if study.group:
        return [study.group]
    if study.id and (ledger.columns == [study.id] or frame[study.id].dropna().is_unique):
        return [study.id]
    return ledger.columns if ledger.columns and set(ledger.columns) <= set(frame) else list(frame)


def _keys(frame: pd.DataFrame, columns: list[str], study: Study) -> Hashes:
    """One key a group or id, or else one a row: equal rows are numbered in an order of their own."""
    keys = row_hashes(frame[columns], across_kinds=True)
    if columns == [study.group or study.id]:
        nameless = frame[columns[0]].isna().to_numpy()
        keys[nameless] = _keys(frame[nameless], list(frame), study.with_(group=None, id=None))
        return keys
    tied = np.flatnonzero(pd.Series(keys).duplicated(keep=False))
    tied = tied[np.argsort(row_hashes(frame.iloc[tied]), kind="stable")]
    keys[tied] += mix(pd.Series(tied).groupby(keys[tied]).cumcount().to_numpy(np.uint64))
    return keys


def outcomes(y: pd.Series) -> NDArray[np.float64]:
    """The target as numbers. Classes count up from the rarest, so that a unit goes by its rarest class."""
    if y.dtype != "category":
        return y.to_numpy()
    return y.value_counts(sort=False).rank(method="first").to_numpy()[y.cat.codes]


def _deal(units: pd.DataFrame, share: float) -> pd.Series:
    """Send new units to test, in the order of their draw, until the stratum has its share there."""
    in_test = units["known"] == 1
    new = units["size"][units["known"].isna()]
    wanted = share * units["size"].sum() - units["size"][in_test].sum()
    chosen = int((new.cumsum() - new / 2 < wanted).sum())
    fewest = 0 if in_test.any() else 1
    most = len(new) - (0 if (units["known"] == 0).any() else 1)
    in_test[new.index[: max(0, min(max(chosen, fewest), most))]] = True
    return in_test
