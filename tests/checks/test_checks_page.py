import inspect

import pytest

from data_quality_project.checks.catalog import CHECKS
from docs.write_checks import PAGE, page


def test_the_page_of_checks_is_up_to_date():
    is_current = PAGE.read_text("utf-8") == page()
    assert is_current, "docs/checks.md is out of date. Run `python docs/write_checks.py`."


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.name)
def test_each_check_says_why_it_matters_and_how_it_detects(check):
    assert "\n\n" in inspect.getdoc(check.judge)
