"""The random and group splits: stratified, blind to row order, and stable as the table grows."""

from collections.abc import Collection

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..cluster.frames import Frame, gaps_in, stacked
from ..study import Study
from ..tables.fingerprints import MISSING, Hashes, column_hashes, mix, repeated, row_hashes
from ..tables.matching import least
from ..tables.schema import Schema
from .ledger import Ledger
from .sides import Positions, Split
from .strata import NEW, TEST, Marks, dealt, strata


def split_by_chance(
    frame: Frame, schema: Schema, study: Study, ledger: Ledger, records: Positions | None
) -> tuple[NDArray[np.bool_], Ledger]:
    """Which rows are test rows. A unit is dealt whole: a record with its copies if `records` numbers those,
    and otherwise the rows of one key, such as a group."""
    columns = _key_columns(frame, study, ledger)
    keys = _keys(frame, columns, study)
    known: Marks = np.full(len(frame), NEW, np.int8)
    if ledger.columns and set(ledger.columns) <= set(frame):
        known = _recalled(ledger, keys if ledger.columns == columns else _keys(frame, ledger.columns, study))
    units = pd.factorize(keys)[0] if records is None else records
    stratum = strata(frame[schema.target], units)
    # Mixed again, or big units, whose least draw is small, would come first.
    turn = mix(least(mix(keys ^ mix(np.array([study.split.seed], np.uint64))), units)).argsort()
    # A new row that links both sides joins training, which is the least mark.
    marks = dealt(turn, stratum, np.bincount(units), least(known, units), study.split.test_size)
    in_test = np.where(known == NEW, marks[units], known) == TEST

    # Rows that share a key go where the first of them goes.
    shared, unseen = repeated(keys), (known == NEW) | (ledger.columns != columns)
    codes = pd.factorize(keys[shared])[0]
    first = least(shared, codes)[codes]
    in_test[shared] = in_test[first]
    unseen[shared[shared != first]] = False
    seen = pd.Series(in_test[unseen], pd.Index(keys[unseen], copy=False))
    return in_test, Ledger(columns, pd.concat([ledger.in_test, seen]) if ledger.columns == columns else seen)


def carried_over(ledger: Ledger, last: Split, present: Collection[str]) -> Ledger:
    """The ledger for a table that has lost a key column: the rows of the `last` split, known by the rest."""
    shared = [name for name in last.train.frame if name in present]
    if not (columns := [name for name in ledger.columns if name in shared] or shared):
        return Ledger()
    keys = _keys(stacked(last.train.frame[shared], last.test.frame[shared]), columns, last.study)
    in_test = pd.Series(np.arange(len(keys)) >= len(last.train), keys)
    return Ledger(columns, in_test[~in_test.index.duplicated()])


def _recalled(ledger: Ledger, keys: Hashes) -> Marks:
    """A fresh index, so that its hash table does not outlast the lookup."""
    found = pd.Index(ledger.in_test.index.to_numpy(), copy=False).get_indexer(keys)
    return np.append(ledger.in_test.to_numpy(np.int8), np.int8(NEW))[found]


def _key_columns(frame: Frame, study: Study, ledger: Ledger) -> list[str]:
    if study.group:
        return [study.group]
    if study.id and (ledger.columns == [study.id] or _is_unique(column_hashes(frame, study.id))):
        return [study.id]
    return ledger.columns if ledger.columns and set(ledger.columns) <= set(frame) else list(frame)


def _is_unique(hashes: Hashes) -> bool:
    return not len(repeated(hashes[hashes != MISSING]))


def _keys(frame: Frame, columns: list[str], study: Study) -> Hashes:
    """One key a group or id, or else one a row: equal rows are numbered in an order of their own."""
    keys = row_hashes(frame[columns], across_kinds=True)
    if columns == [study.group or study.id]:
        nameless = gaps_in(frame, columns[0])
        keys[nameless] = _keys(frame[nameless], list(frame), study.with_(group=None, id=None))
        return keys
    tied = repeated(keys)
    tied = tied[np.argsort(row_hashes(frame.take(tied)), kind="stable")]
    keys[tied] += mix(pd.Series(tied).groupby(keys[tied]).cumcount().to_numpy(np.uint64))
    return keys
