import pytest

from data_quality_project.checks.catalog import checks_at
from tests.evaluation.scoring import scored_of, verdict
from tests.tables import customers


@pytest.mark.slow
@pytest.mark.parametrize("task", ["binary", "multiclass", "regression"])
def test_every_score_check_is_silent_on_an_honest_model(task):
    scored = scored_of(customers(1500, task=task))
    statuses = {check.name: verdict(check, scored).status for check in checks_at("score")}
    assert len(statuses) == 7
    assert set(statuses.values()) <= {"pass", "skipped"}, statuses
