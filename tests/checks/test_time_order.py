import pandas as pd

from data_quality_project.checks.time_order import time_order
from tests.tables import customers, finding_of


def dated(rows=400):
    return customers(rows).assign(at=pd.date_range("2024-01-01", periods=rows))


def test_time_order():
    rows = dated()
    assert finding_of(time_order, rows).status == "skipped"
    assert finding_of(time_order, rows, time="at").status == "pass"
    assert finding_of(time_order, rows[:300], rows[300:], time="at").status == "pass"
    assert finding_of(time_order, rows[:300], rows[299:], time="at").status == "warn"


def test_a_broken_order_fails_and_names_only_the_misplaced_rows():
    rows = dated()
    finding = finding_of(time_order, pd.concat([rows[:300], rows[-2:]]), rows[300:-2], time="at")
    assert (finding.status, finding.offending) == ("fail", {"train": [300, 301], "test": []})


def test_rows_with_no_time_warn():
    rows = dated()
    rows.loc[5, "at"] = pd.NaT
    finding = finding_of(time_order, rows[:300], rows[300:], time="at")
    assert (finding.status, finding.rows) == ("warn", 1)
