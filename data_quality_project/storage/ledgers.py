"""Keeping a study's split ledger in its journal."""

import json
import sqlite3

import numpy as np
import pandas as pd

from ..config.study import Study
from ..data.splitting.ledger import Ledger, ledger_name

KEYS_A_ROW = 10_000_000
"""A longer ledger goes on in further rows, since SQLite holds at most 1 GB in one."""
_OF_STUDY = "(name = ?1 OR name GLOB ?1 || '/*')"


def read_ledger(journal: sqlite3.Connection, study: Study) -> Ledger:
    rows = journal.execute(
        f"SELECT * FROM ledgers WHERE {_OF_STUDY} ORDER BY name", [ledger_name(study)]
    ).fetchall()
    if not rows:
        return Ledger()
    keys, in_test = (b"".join(row[column] for row in rows) for column in ("keys", "in_test"))
    index = pd.Index(np.frombuffer(keys, "<u8"), copy=False)
    return Ledger(
        json.loads(rows[0]["columns"]), pd.Series(np.frombuffer(in_test, bool), index), rows[0]["boundary"]
    )


def write_ledger(journal: sqlite3.Connection, study: Study, ledger: Ledger) -> None:
    name = ledger_name(study)
    journal.execute(f"DELETE FROM ledgers WHERE {_OF_STUDY}", [name])
    for start in range(0, max(len(ledger.in_test), 1), KEYS_A_ROW):
        some = ledger.in_test.iloc[start : start + KEYS_A_ROW]
        keys, in_test = some.index.to_numpy("<u8").tobytes(), some.to_numpy(bool).tobytes()
        values = [f"{name}/{start:012}" if start else name, json.dumps(ledger.columns), ledger.boundary]
        journal.execute("INSERT INTO ledgers VALUES (?, ?, ?, ?, ?)", [*values, keys, in_test])
