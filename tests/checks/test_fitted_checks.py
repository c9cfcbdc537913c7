import pytest

from data_quality_project.checks.catalog import checks_at
from data_quality_project.checks.imputation_distortion import imputation_distortion
from data_quality_project.checks.selection_stability import selection_stability
from tests.modeling.helpers import KINDS, finding, mixed
from tests.tables import customers

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.slow
@pytest.mark.parametrize(
    "check", [c for c in checks_at("fitted") if c.name != "label_errors"], ids=lambda check: check.name
)
@pytest.mark.parametrize("impute", ["median", "complete_cases", "multiple"])
def test_a_clean_table_passes(check, impute):
    assert finding(check, mixed(600), kinds=KINDS, select=2, impute=impute).status == "pass"


@pytest.mark.parametrize("check", [imputation_distortion, selection_stability], ids=lambda check: check.name)
def test_nothing_to_judge_is_skipped(check):
    assert finding(check, customers(200)).status == "skipped"
