import numpy as np
import pandas as pd
import pytest

from data_quality_project import InputError, audit, load_model
from data_quality_project.reporting.page import render_report
from tests.tables import customers
from tests.workspaces import dq


def dirty():
    frame = customers(400).drop(columns="y")
    frame = frame.assign(
        age=frame.age.mask(frame.index < 20, -999), height=frame.height.mask(frame.index > 390)
    )
    return pd.concat([frame, frame[100:130]], ignore_index=True)


@pytest.mark.parametrize("settings", [{}, {"group": "region", "time": "visits"}])
def test_an_audit_has_the_table_checks_on_every_row(settings):
    result = audit(dirty(), **settings)
    assert {f.name: f.rows for f in result.findings if f.alarms} == {
        "duplicate_rows": 30,
        "disguised_missing": 20,
    }
    assert {f.stage for f in result.findings} == {"table"} and result.to_dict()["target"] is None
    assert "Predicting" not in render_report(result) + result._repr_html_()


@pytest.mark.slow
def test_a_study_is_cleaned_and_watched_and_has_no_model(tmp_path):
    dirty().to_csv(tmp_path / "t.csv", index=False)
    assert dq(tmp_path, "check", "t.csv", "--json").check("duplicate_rows")["status"] == "warn"
    assert dq(tmp_path, "run", "t.csv").status == dq(tmp_path, "fix", "t", "--yes").status == 0
    assert dq(tmp_path, "run", "t", "--strict").status == 0
    assert dq(tmp_path, "clean", "t", "--out", "clean.csv").status == 0
    assert pd.read_csv(tmp_path / "clean.csv").age.min() > -999

    (folder := tmp_path / "data" / "t" / "batches").mkdir()
    customers(200, 1).drop(columns="y").assign(income=np.nan).to_csv(folder / "1.csv", index=False)
    [batch] = dq(tmp_path, "batch", "t", "1.csv", "--json").json
    assert "missingness_shift" in [check["name"] for check in batch["checks"] if check["status"] == "warn"]
    assert batch["release"] is None and "batch 1.csv" in dq(tmp_path, "alerts").out
    assert "batch-notice" in (tmp_path / ".dq/studies/t/report.html").read_text()
    assert "no model  current" in dq(tmp_path, "releases", "t").out
    assert dq(tmp_path, "expectations", "t", "--out", "suite.json").status == 0
    with pytest.raises(InputError, match="has no model"):
        load_model("t", tmp_path)
