"""The random and group splits: stratified, blind to row order, and stable as the table grows."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..study import Study
from ..tables.copies import find_copies
from ..tables.fingerprints import Hashes, mix, row_hashes
from ..tables.schema import Schema
from .ledger import Ledger

UNITS_PER_STRATUM = 25
"""A numeric target is cut into at most ten strata, each with at least this many units."""


def split_by_chance(
    frame: pd.DataFrame, schema: Schema, study: Study, ledger: Ledger
) -> tuple[NDArray[np.bool_], Ledger]:
    """Which rows are test rows. A unit, which is a group or a record with its copies, is dealt whole."""
    columns = _key_columns(frame, study, ledger)
    keys = _keys(frame, columns, study)
    known = ledger.in_test.astype("float64").reindex(keys).to_numpy()
    by_key = study.group or study.repeats_are_real
    rows = pd.DataFrame(
        {
            "unit": pd.factorize(keys)[0] if by_key else find_copies(frame, schema, study).record,
            "draw": mix(keys ^ mix(np.array([study.split.seed], np.uint64))),
            "known": known,
            "outcome": _outcomes(frame[schema.target]),
        }
    )
    # A new row that links both sides joins training, since `min` prefers 0.
    units = rows.groupby("unit").agg(
        size=("draw", "size"),
        draw=("draw", "min"),
        known=("known", "min"),
        stratum=("outcome", "median" if schema.task == "regression" else "min"),
    )
    units["draw"] = mix(
        units["draw"].to_numpy()
    )  # Or big units, whose least draw is small, would come first.
    if schema.task == "regression":
        count = min(10, max(1, len(units) // UNITS_PER_STRATUM))
        units["stratum"] = np.ceil(units["stratum"].rank(pct=True) * count)
    strata = units.sort_values("draw").groupby("stratum")
    dealt = pd.concat([_deal(stratum, study.split.test_size) for _, stratum in strata])
    in_test = np.where(np.isnan(known), dealt.reindex(rows["unit"]).to_numpy(), known == 1)
    seen = pd.concat([ledger.in_test, pd.Series(in_test, keys)])
    return in_test, Ledger(columns, seen[~seen.index.duplicated()])


def _key_columns(frame: pd.DataFrame, study: Study, ledger: Ledger) -> list[str]:
    if study.group:
        return [study.group]
    if ledger.columns and set(ledger.columns) <= set(frame):
        return ledger.columns
    if study.id and frame[study.id].is_unique:
        return [study.id]
    return list(frame)


def _keys(frame: pd.DataFrame, columns: list[str], study: Study) -> Hashes:
    """One key a group, or else one a row: rows with equal values are numbered in an order of their own."""
    keys = row_hashes(frame[columns], across_kinds=True)
    if study.group:
        alone = frame[study.group].isna().to_numpy()
        keys[alone] = _keys(frame[alone], list(frame), study.with_(group=None))
        return keys
    tied = np.flatnonzero(pd.Series(keys).duplicated(keep=False))
    tied = tied[np.argsort(row_hashes(frame.iloc[tied]), kind="stable")]
    keys[tied] += mix(pd.Series(tied).groupby(keys[tied]).cumcount().to_numpy(np.uint64))
    return keys


def _outcomes(y: pd.Series) -> NDArray[np.float64]:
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
