"""The random and group splits: stratified, blind to row order, and stable as the table grows."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...config.study import Study
from ...io.frames import Frame, is_missing
from ...io.schema import Schema
from ..arrays import least
from ..duplicates.copies import identifiers
from ..fingerprints import MISSING, Hashes, column_hashes, mix, numbered_ties, repeated, row_hashes
from .ledger import Earlier, Ledger
from .recognition import sides_in
from .sides import Positions, Split
from .strata import NEW, TEST, Marks, assigned, strata
from .units import joined

RENUMBERED = 0.05
"""If the ledger has the wrong side for more than this share of the rows, its keys now name other rows."""


def split_at_random(
    frame: Frame,
    schema: Schema,
    study: Study,
    ledger: Ledger,
    records: Positions | None,
    earlier: Earlier,
) -> tuple[NDArray[np.bool_], Ledger]:
    """Which rows are test rows. A unit is assigned whole: the rows of one key, such as a group, and the
    copies that `records` numbers. A row of the `earlier` splits keeps its side even if its key changed."""
    columns = _key_columns(frame, study, ledger)
    keys = _keys(frame, columns, study)
    known: Marks = np.full(len(frame), NEW, np.int8)
    if ledger.columns and set(ledger.columns) <= set(frame):
        known = _recalled(ledger, keys if ledger.columns == columns else _keys(frame, ledger.columns, study))
    kept = ledger.in_test if ledger.columns == columns else Ledger().in_test
    unseen = (known == NEW) | (ledger.columns != columns)
    by_name = ledger.columns == [study.group or study.id]
    all_still_here = not by_name and 0 < len(ledger.in_test) == np.count_nonzero(known != NEW)
    if not all_still_here and (splits := earlier()):
        found = _recognised(frame, keys, splits)
        wrong = (found != NEW) & (known != NEW) & (found != known)
        if wrong.mean() > RENUMBERED:
            known[:], unseen[:], kept = NEW, True, kept.iloc[:0]
        elif wrong.any():
            unseen, kept = unseen | wrong, kept[~kept.index.isin(keys[wrong])]
        known = np.where(found == NEW, known, found)

    units = _units(keys, records, study)
    stratum = strata(frame[schema.target], units)
    draws = mix(_without_identifiers(keys, frame[columns], schema, study) ^ _seed(study))
    # Mixed again, or big units, whose least draw is small, would come first.
    order = mix(least(draws, units)).argsort()
    # A new row that links both sides joins training, which is the least mark.
    marks = assigned(order, stratum, np.bincount(units), least(known, units), study.split.test_size)
    in_test = np.where(known == NEW, marks[units], known) == TEST

    # Rows that share a key go where the first of them goes.
    shared = repeated(keys)
    codes = pd.factorize(keys[shared])[0]
    first = least(shared, codes)[codes]
    in_test[shared] = in_test[first]
    unseen[shared[shared != first]] = False
    seen = pd.Series(in_test[unseen], pd.Index(keys[unseen], copy=False))
    return in_test, Ledger(columns, pd.concat([kept, seen]))


def _units(keys: Hashes, records: Positions | None, study: Study) -> Positions:
    if records is None:
        return pd.factorize(keys)[0]
    return joined(pd.factorize(keys)[0], records) if study.group else records


def _seed(study: Study) -> Hashes:
    return mix(np.array([study.split.seed], np.uint64))


def _without_identifiers(keys: Hashes, frame: Frame, schema: Schema, study: Study) -> Hashes:
    """So that even a first split does not depend on a row counter. A key of identifiers alone stays."""
    labels = [name for name in identifiers(schema, study) if name in frame]
    if not labels or len(labels) == len(list(frame)):
        return keys
    content = keys - row_hashes(frame[labels], across_kinds=True)  # A row's hash is a sum over its cells.
    return numbered_ties(content)


def _recognised(frame: Frame, keys: Hashes, earlier: list[Split]) -> Marks:
    """Each row's side in the last split that has it. A key with a row that was trained on is for training."""
    found: Marks = np.full(len(frame), NEW, np.int8)
    for split in earlier:
        sides = sides_in(split, frame)
        found = np.where(sides == NEW, found, sides)
    codes = pd.factorize(keys)[0]
    return least(found, codes)[codes]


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
        nameless = is_missing(frame, columns[0])
        keys[nameless] = _keys(frame[nameless], list(frame), study.with_(group=None, id=None))
        return keys
    tied = repeated(keys)
    tied = tied[np.argsort(row_hashes(frame.take(tied)), kind="stable")]
    keys[tied] = numbered_ties(keys[tied])
    return keys
