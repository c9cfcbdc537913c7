import pandas as pd
import pytest

from data_quality_project.checks.category_variants import category_variants
from data_quality_project.checks.stats.anomalies.spelling import variants
from tests.checks.helpers import verdict
from tests.tables import customers, finding_of


def test_a_clean_table_passes():
    assert finding_of(category_variants, customers()).status == "pass"


@pytest.mark.parametrize(
    "pair", [("New York", "new_york"), ("Zürich", "Zurich"), ("U.S.", "US"), ("California", "Califronia")]
)
def test_spellings_of_one_thing(pair):
    assert variants(pd.Series([100, 2], pair), 20) == [list(pair)]


@pytest.mark.parametrize(
    "pair",
    [
        ("A+", "A-"),
        ("C", "C++"),
        ("1.5", "15"),
        ("<5", ">5"),
        ("Ireland", "Iceland"),
        ("Class II", "Class I"),
    ],
)
def test_different_things(pair):
    assert variants(pd.Series([100, 2], pair), 20) == []


def test_the_rarer_spelling_offends():
    frame = customers()
    frame.loc[:6, "region"] = "NORTH"
    finding = finding_of(category_variants, frame)
    assert (*verdict(finding), finding.rows) == ("warn", ["region"], 7)
