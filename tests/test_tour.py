"""docs/tour.md as a test: its `sh` blocks are run, and each `text` block must be in the last output."""

import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).parents[1]
DQ = f'dq() {{ {shlex.quote(sys.executable)} -m data_quality_project "$@"; }}'


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("sh"), reason="The tour's commands need a POSIX shell.")
def test_the_tour_goes_as_written(tmp_path):
    blocks = re.findall(r"```(sh|text)\n(.*?)```", (ROOT / "docs" / "tour.md").read_text("utf-8"), re.DOTALL)
    output, failures = "", []
    for kind, block in blocks:
        if kind == "text":
            assert [line for line in block.replace("…", "").splitlines() if line not in output] == [], output
            continue
        done = subprocess.run(["sh", "-ec", f"{DQ}\n{block}"], cwd=tmp_path, capture_output=True, text=True)
        output = done.stdout or output
        if done.returncode:
            failures.append((block, done.returncode))
    assert failures == [("dq run tour\n", 1)], output
    assert "Leakage sheet" in (tmp_path / "tour.html").read_text("utf-8")


def test_the_table_is_what_its_script_writes():
    folder = ROOT / "data" / "tour"
    drawn = runpy.run_path(str(folder / "make_loans.py"))["loans"]()
    pd.testing.assert_frame_equal(pd.read_csv(folder / "loans.csv"), drawn.reset_index(drop=True))
