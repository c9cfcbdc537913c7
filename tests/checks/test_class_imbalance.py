import numpy as np
import pytest

from data_quality_project.checks.class_imbalance import class_imbalance
from tests.checks.helpers import verdict
from tests.tables import customers, finding_of


def test_a_clean_table_passes():
    assert finding_of(class_imbalance, customers()).status == "pass"


def test_a_rare_class():
    finding = finding_of(class_imbalance, customers().assign(y=np.arange(1000) < 10))
    assert verdict(finding) == ("note", ["y"])
    assert finding.observed == pytest.approx(10 / 990)


def test_a_class_that_one_side_lacks():
    whole = customers(task="multiclass")
    lacking = whole.query("y != 'low'")
    assert "No test row has y 'low'" in finding_of(class_imbalance, whole, lacking).message
    assert "No training row has y 'low'" in finding_of(class_imbalance, lacking, whole).message
