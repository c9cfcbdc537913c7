"""Keeping a study's split ledger in its journal."""

import json
import sqlite3

import numpy as np
import pandas as pd

from ..splitting.ledger import Ledger, ledger_name
from ..study import Study


def read_ledger(journal: sqlite3.Connection, study: Study) -> Ledger:
    row = journal.execute("SELECT * FROM ledgers WHERE name = ?", [ledger_name(study)]).fetchone()
    if row is None:
        return Ledger()
    in_test = pd.Series(np.frombuffer(row["in_test"], bool), np.frombuffer(row["keys"], "<u8"))
    return Ledger(json.loads(row["columns"]), in_test, row["boundary"])


def write_ledger(journal: sqlite3.Connection, study: Study, ledger: Ledger) -> None:
    keys, in_test = ledger.in_test.index.to_numpy("<u8").tobytes(), ledger.in_test.to_numpy(bool).tobytes()
    values = [ledger_name(study), json.dumps(ledger.columns), ledger.boundary, keys, in_test]
    journal.execute("REPLACE INTO ledgers VALUES (?, ?, ?, ?, ?)", values)
