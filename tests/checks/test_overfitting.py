import pytest
from sklearn.tree import DecisionTreeClassifier

from data_quality_project.checks.calibration import calibration
from data_quality_project.checks.overfitting import overfitting
from tests.evaluation.scoring import scored_of, verdict
from tests.tables import customers


@pytest.mark.parametrize("task", ["binary", "multiclass"])
def test_a_memorising_tree_overfits_and_is_overconfident(task):
    scored = scored_of(customers(task=task), model=DecisionTreeClassifier())
    assert [verdict(check, scored).status for check in (overfitting, calibration)] == ["note", "warn"]
