import pytest

from data_quality_project.checks.label_shift import label_shift
from tests.checks.helpers import verdict
from tests.tables import customers, finding_of


@pytest.mark.parametrize(
    ("task", "kept"), [("binary", "y == 'left'"), ("multiclass", "y != 'high'"), ("regression", "y > 105")]
)
def test_label_shift(task, kept):
    train, test = customers(task=task), customers(seed=1, task=task)
    assert finding_of(label_shift, train, test).status == "pass"
    assert verdict(finding_of(label_shift, train, test[test.eval(kept) | (test.index < 300)])) == (
        "warn",
        ["y"],
    )
