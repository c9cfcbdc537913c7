import subprocess
import sys
from dataclasses import replace
from datetime import UTC, datetime
from io import StringIO

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from rich.console import Console

from data_quality_project import audit
from data_quality_project.reporting.terminal import show
from data_quality_project.reporting.text import figure, percent, plain, score
from data_quality_project.reporting.wording import study_lines
from tests.reporting.results import faulty_result, marked_up
from tests.tables import customers

SCORE = {"metric": "roc_auc", "score": 0.8123, "interval": [0.76, 0.86], "baseline": 0.5}


def shown(result):
    console = Console(file=StringIO(), width=80)
    show(result, console)
    return console.file.getvalue()


def test_findings_come_worst_first_with_lines_to_paste_within_80_columns():
    output = shown(replace(faulty_result(), ran_at=datetime.now(UTC)))
    assert output.index("FAIL   target_leakage") < output.index("WARN") < output.index("PASS")
    assert "\nunavailable: [refund]\n" in output
    assert "No score: a failed check" in output
    assert max(map(len, output.splitlines())) <= 80


def test_the_test_score_is_preferred_to_the_cross_validated_one():
    validated = replace(audit(customers(), "y"), extras={"cross_validation": SCORE | {"score": 0.7}})
    assert "Cross-validated score: roc_auc 0.700" in shown(validated)
    expected = "Test score: roc_auc 0.812 (95% interval 0.760 to 0.860, baseline 0.500)"
    assert expected in shown(replace(validated, evaluation=SCORE))


def test_markup_in_names_and_cells_is_printed_as_text():
    output = shown(audit(marked_up(), "y"))
    assert "[blink]d[/nope]\\x1b]0;e\\x07\\u202e" in output
    assert not {"\x1b", "\x07", "\u202e"} & set(output)


@pytest.mark.slow
@given(st.lists(st.text(), min_size=1))
def test_lines_to_paste_load_as_the_settings_whatever_the_names(names):
    fix = {"ignore": names, "group": names[0], "waivers": [{"column": name} for name in names]}
    lines = study_lines(fix)
    assert yaml.safe_load(lines) == fix
    assert plain(lines) == lines


@pytest.mark.parametrize(("share", "text"), [(0, "0%"), (1e-6, "<0.1%"), (0.99999, ">99.9%"), (1, "100%")])
def test_a_share_is_never_rounded_to_none_or_all(share, text):
    assert percent(share) == text


def test_numbers_are_written_without_exponents():
    assert [figure(value) for value in (13_600.2, -4.06e-05, 99.99)] == ["13,600", "-0.0000406", "100"]
    assert (score(-4.06e-05, "r2"), score(4.06e-05, "mae")) == ("0.000", "0.0000406")


def test_plain_text_needs_no_heavy_library():
    probe = "import sys, data_quality_project.reporting.text; assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", probe], check=True)
